"""Joins several servers into one service, through NATS and a shared PostgreSQL database.

`node` is the entry point. `lease` keeps the node's row in the database, `broker` its connection to
NATS, and `shared_limits` makes rate limits count across nodes.

It imports `rpc`, `db` and `core`. Only `app.server` imports it, and only when `nats` is set, so a
lone server runs without this package.
"""
