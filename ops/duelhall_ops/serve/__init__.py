"""Runs servers: the commands `up`, `serve` and `house`, and a private server for other commands.

`server` runs one node, `workers` runs several on one port, and `house` runs the house bots.
`private_server`, `tasks` and `open_files` are shared with the layers above. This package
imports the server and the SDK, and nothing else of ops.
"""
