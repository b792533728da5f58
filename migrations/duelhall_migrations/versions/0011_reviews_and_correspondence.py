"""Adds reviews, playing on from a turn, draw offers, rematches and correspondence.

No row is rewritten, so this is quick even for a long history.
"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for name in ("start", "ratings", "series", "draw_offers"):
        op.add_column("matches", sa.Column(name, sa.JSON()))
    op.add_column("matches", sa.Column("turn_began_ms", sa.BigInteger()))
    op.create_table(
        "uptime",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ms", sa.BigInteger(), nullable=False),
        sa.Column("read_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_uptime"),
    )
    op.create_table(
        "reviews",
        sa.Column("match_id", sa.String(16), nullable=False),
        sa.Column("estimates", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("match_id", name="pk_reviews"),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_reviews_match_id"),
    )
    _add_invitees()


def _add_invitees() -> None:
    for name in ("listed", "is_challenge"):
        op.add_column(
            "invitations", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("invitations", sa.Column("rematch", sa.String(16)))
    op.create_table(
        "invitees",
        sa.Column("invitation_id", sa.String(16), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("place", sa.SmallInteger(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("deck", sa.JSON()),
        sa.PrimaryKeyConstraint("invitation_id", "account_id", name="pk_invitees"),
        sa.ForeignKeyConstraint(
            ["invitation_id"],
            ["invitations.id"],
            name="fk_invitees_invitation_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_invitees_account_id"),
    )
    op.create_index("ix_invitees_account_id", "invitees", ["account_id"])
