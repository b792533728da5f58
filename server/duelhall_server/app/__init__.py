"""Builds a server from its parts and runs it. It may import every other layer.

`application.py` is the one place where services are created and given to each other, and
`server.py` opens the port and the database. Only a server with `--nats` imports `cluster`.
"""
