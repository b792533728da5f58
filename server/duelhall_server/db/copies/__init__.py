"""Copies of a database: making them, recognising them, and making them safe to serve.

`backups` has the operations behind `duelhall db backup`, `restore` and `copy`, and `rows` copies
the data for them. `origins` tells a copy from its original, and `reconciliation` changes whatever
may be out of date in a copy; `db.opening` uses both. This package may import `db` and `core`.
"""
