"""The leases of several servers, and which of them runs a match."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "nodes",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("dialect", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("cut_off", sa.Boolean(), nullable=False),
        sa.Column("hosts", sa.Boolean()),
        sa.PrimaryKeyConstraint("id", name="pk_nodes"),
        sa.UniqueConstraint("hosts", name="uq_nodes_hosts"),
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table("matches", recreate="always" if is_sqlite else "never") as changes:
        changes.add_column(sa.Column("node", sa.Integer()))
