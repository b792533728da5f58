"""Card pools that operators have loaded."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "pools",
        sa.Column("game", sa.String(64), nullable=False),
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("rules_hash", sa.String(64), nullable=False),
        sa.Column("ratios", sa.JSON(none_as_null=True)),
        sa.Column("is_default", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("game", "name", name="pk_pools"),
        sa.ForeignKeyConstraint(["rules_hash"], ["rules.hash"], name="fk_pools_rules_hash"),
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(
        "invitations", recreate="always" if is_sqlite else "never"
    ) as changes:
        changes.add_column(sa.Column("pool", sa.String(64)))
