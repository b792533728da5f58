"""What only SQLite needs: its file's settings and lock, checkpoints, and quick statements.

It may import `db.errors`, `db.urls` and `core`.
"""
