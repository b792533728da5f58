"""Adds reviews, and matches that start from a turn of another.

No row is rewritten, so this is quick even for a long history.
"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("matches", sa.Column("start", sa.JSON()))
    op.create_table(
        "reviews",
        sa.Column("match_id", sa.String(16), nullable=False),
        sa.Column("estimates", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("match_id", name="pk_reviews"),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_reviews_match_id"),
    )
