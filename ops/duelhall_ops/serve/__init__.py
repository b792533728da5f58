"""Runs servers: the commands `up`, `serve` and `house`, and a private server for other commands.

`server` runs one node, `workers` runs several on one port, and `house` runs the house bots. This
package imports the server and the SDK, and nothing else of ops.
"""
