"""Calls between nodes, without any I/O: `cluster` carries the packets.

`peers` calls procedures, and `stream` keeps their bytes complete and in order. A standalone server
has a `Peers` with no other nodes, so each of its calls is a local one.

This package may import `db` and `core`.
"""
