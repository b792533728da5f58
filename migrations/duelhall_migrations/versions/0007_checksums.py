"""Adds a checksum of each match as played, by which a later engine can tell that it agrees."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table("matches", recreate="always" if is_sqlite else "never") as changes:
        changes.add_column(sa.Column("checksum", sa.String(16)))
