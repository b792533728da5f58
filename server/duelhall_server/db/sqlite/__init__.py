"""What only SQLite needs: the settings and lock of its file, and checkpoints of its log.

It may import `db.errors`, `db.urls` and `core`.
"""
