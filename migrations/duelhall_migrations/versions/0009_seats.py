"""Adds matches of up to eight seats, and steps of several moves.

Only the tournaments' list of games is rewritten, so this is quick even for a long history.
The rank of an older match's seat follows from its outcome, and the step of an older move is its
number.
"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _list_players_of_fixtures()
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
    op.add_column("tournaments", sa.Column("rounds", sa.Integer()))
    op.create_table(
        "swiss_rounds",
        sa.Column("tournament", sa.String(64), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("tables", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("tournament", "number", name="pk_swiss_rounds"),
        sa.ForeignKeyConstraint(
            ["tournament"], ["tournaments.name"], name="fk_swiss_rounds_tournament"
        ),
    )


def _list_players_of_fixtures() -> None:
    """Replace a tournament game's first and second player, and which was absent, with lists."""
    array = "json_array" if op.get_bind().dialect.name == "sqlite" else "json_build_array"
    op.execute("ALTER TABLE fixtures RENAME COLUMN absent TO absent_side")
    op.add_column("fixtures", sa.Column("players", sa.JSON()))
    op.add_column("fixtures", sa.Column("absent", sa.JSON()))
    op.execute(
        f"UPDATE fixtures SET players = {array}(first_id, second_id), absent = CASE absent_side "
        f"WHEN 'first' THEN {array}(first_id) WHEN 'second' THEN {array}(second_id) "
        f"WHEN 'both' THEN {array}(first_id, second_id) END"
    )
    with op.batch_alter_table("fixtures") as changes:
        changes.alter_column("players", existing_type=sa.JSON(), nullable=False)
        for column in ("first_id", "second_id", "absent_side"):
            changes.drop_column(column)
