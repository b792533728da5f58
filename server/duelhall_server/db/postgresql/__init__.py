"""What only PostgreSQL needs: connection settings, advisory locks and the leases of nodes.

It may import `db.errors`, `db.urls` and `db.schema`.
"""
