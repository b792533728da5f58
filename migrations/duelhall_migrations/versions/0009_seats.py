"""Adds matches of up to eight seats, and steps of several moves.

No table is rewritten, so this is quick even for a long history. The rank of an older match's seat
follows from its outcome, and the step of an older move is its number.
"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("ALTER TABLE moves RENAME COLUMN turn TO number")
    op.add_column(
        "matches", sa.Column("seat_count", sa.SmallInteger(), nullable=False, server_default="2")
    )
    op.execute("UPDATE matches SET seat_count = 1 WHERE sandbox")
    op.create_index("ix_matches_seat_count_finish", "matches", ["seat_count", "finish"])
    op.add_column("moves", sa.Column("step", sa.Integer()))
    op.add_column("seats", sa.Column("rank", sa.SmallInteger()))
    # The outcome of a void match no longer tells who lost.
    op.execute(
        "UPDATE seats SET rank = 2 WHERE (match_id, seat) IN "
        "(SELECT id, 1 - winner FROM matches WHERE outcome = 'void')"
    )
    for table in ("ladders", "tournaments", "invitations"):
        op.add_column(
            table, sa.Column("seats", sa.SmallInteger(), nullable=False, server_default="2")
        )
    op.add_column("seats", sa.Column("left_turn", sa.Integer()))
    op.add_column(
        "ladders", sa.Column("house", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE ladders SET house = true WHERE name = game")
