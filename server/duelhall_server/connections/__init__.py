"""Clients' connections, as the rest of the server sees them.

`connection` is one connection and the sending of messages to it. `registry` finds an account's
connections, and `presence` makes those of other nodes look like local ones.

This package may import `rpc`, `db` and `core`.
"""
