"""Runs servers: the commands `up`, `serve` and `house`, and a private server for other commands.

`server` runs one node, `workers` runs several on one port, and `house` runs the house bots.
`runner_process` and `runner_child` keep the runner of `up` going. `judge_process` and
`judge_child` work out reviews and hints.
`private_server`, `tasks` and `open_files` are shared with the layers above. This package
imports the server, the SDK, the runner and, in a child process, the lab.
"""
