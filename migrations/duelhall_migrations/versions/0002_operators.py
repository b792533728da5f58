"""Operators, rosters, tournaments and a searchable history.

Matches that ended before this revision are not found by the cards played in them.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _add_operators()
    _extend_ladders()
    _add_tournaments()
    _index_history()


def _refers(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}")


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns))


def _add(table: str, *columns: sa.Column[Any]) -> None:
    with op.batch_alter_table(table, recreate=_rebuilt()) as changes:
        for column in columns:
            changes.add_column(column)


def _rebuilt() -> Any:
    # So that SQLite keeps the same text for a table, whichever way it was made.
    return "always" if op.get_bind().dialect.name == "sqlite" else "never"


def _admission() -> list[sa.Column[Any]]:
    return [
        sa.Column("groups", sa.JSON(), nullable=False, server_default="[]"),
        sa.Column("names", sa.JSON(), nullable=False, server_default="[]"),
        sa.Column("entries_per_owner", sa.Integer()),
    ]


def _add_operators() -> None:
    _add(
        "accounts",
        sa.Column("ban_reason", sa.Text()),
        sa.Column("bench_reason", sa.Text()),
        sa.Column("benched_until", _TIME),
    )
    op.create_table(
        "roster",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("group_name", sa.String(64), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("reference", sa.Text(), nullable=False),
        sa.Column("invitation", sa.String(16)),
        sa.Column("account_id", sa.Integer()),
        sa.PrimaryKeyConstraint("id", name="pk_roster"),
        sa.UniqueConstraint("invitation", name="uq_roster_invitation"),
        _refers("roster", "account_id", "accounts.id"),
    )
    _index("roster", "group_name")
    _index("roster", "account_id")
    op.create_table(
        "policies",
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_policies"),
    )
    op.create_table(
        "actions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("done_at", _TIME, nullable=False),
        sa.Column("operator_id", sa.Integer()),
        sa.Column("action", sa.String(32), nullable=False),
        sa.Column("account_id", sa.Integer()),
        sa.Column("subject", sa.Text()),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_actions"),
        _refers("actions", "operator_id", "accounts.id"),
        _refers("actions", "account_id", "accounts.id"),
    )


def _extend_ladders() -> None:
    _add(
        "ladders",
        *_admission(),
        sa.Column("starts_at", _TIME),
        sa.Column("ends_at", _TIME),
        sa.Column("paused", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    _add("seasons", sa.Column("new_voids", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "entries",
        sa.Column("ladder", sa.String(64), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("entered_at", _TIME, nullable=False),
        sa.Column("withdrawn_at", _TIME),
        sa.PrimaryKeyConstraint("ladder", "account_id", "entered_at", name="pk_entries"),
        _refers("entries", "ladder", "ladders.name"),
        _refers("entries", "account_id", "accounts.id"),
    )


def _add_tournaments() -> None:
    op.create_table(
        "tournaments",
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("game", sa.String(64), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("clock", sa.JSON(), nullable=False),
        *_admission(),
        sa.Column("starts_at", _TIME, nullable=False),
        sa.Column("format", sa.String(16), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("check_in_ms", sa.Integer(), nullable=False),
        sa.Column("absence_ms", sa.Integer(), nullable=False),
        sa.Column("at_once", sa.Integer()),
        sa.Column("seeding", sa.String(64)),
        sa.Column("status", sa.String(16), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_tournaments"),
        _refers("tournaments", "seeding", "ladders.name"),
    )
    op.create_table(
        "check_ins",
        sa.Column("tournament", sa.String(64), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("deck", sa.JSON(none_as_null=True)),
        sa.Column("seed", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("tournament", "account_id", name="pk_check_ins"),
        _refers("check_ins", "tournament", "tournaments.name"),
        _refers("check_ins", "account_id", "accounts.id"),
    )
    with op.batch_alter_table("matches", recreate=_rebuilt()) as changes:
        changes.add_column(sa.Column("outcome", sa.String(8)))
        changes.add_column(sa.Column("tournament", sa.String(64)))
        changes.add_column(
            sa.Column("pruned", sa.Boolean(), nullable=False, server_default=sa.false())
        )
        changes.create_foreign_key("fk_matches_tournament", "tournaments", ["tournament"], ["name"])
    op.create_table(
        "fixtures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("tournament", sa.String(64), nullable=False),
        sa.Column("first_id", sa.Integer(), nullable=False),
        sa.Column("second_id", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.String(16)),
        sa.Column("absent", sa.String(8)),
        sa.PrimaryKeyConstraint("id", name="pk_fixtures"),
        _refers("fixtures", "tournament", "tournaments.name"),
        _refers("fixtures", "first_id", "accounts.id"),
        _refers("fixtures", "second_id", "accounts.id"),
        _refers("fixtures", "match_id", "matches.id"),
    )
    _index("fixtures", "tournament")


def _index_history() -> None:
    _add(
        "seats",
        sa.Column("opponent_id", sa.Integer()),
        sa.Column("game", sa.String(64)),
        sa.Column("season_id", sa.Integer()),
        sa.Column("outcome", sa.String(8)),
        sa.Column("reason", sa.String(32)),
    )
    outcome = """CASE WHEN m.reason = 'aborted' THEN 'aborted' WHEN m.winner IS NULL THEN 'draw'
        WHEN m.winner = {seat} THEN 'win' ELSE 'loss' END"""
    op.execute(
        f"""UPDATE matches AS m SET outcome = {outcome.format(seat=0)}
        WHERE m.finish IS NOT NULL AND NOT m.sandbox"""
    )
    op.execute(
        f"""UPDATE seats SET opponent_id = other.account_id, game = m.game, reason = m.reason,
            season_id = m.season_id, outcome = {outcome.format(seat="seats.seat")}
        FROM matches AS m, seats AS other
        WHERE m.id = seats.match_id AND m.finish IS NOT NULL
            AND other.match_id = m.id AND other.seat <> seats.seat"""
    )
    op.execute("UPDATE seats SET finish = NULL WHERE opponent_id IS NULL")
    for column in ("outcome", "reason", "tournament", "finished_at"):
        _index("matches", column, "finish")
    _index("seats", "version", "finish")
    for column in ("opponent_id", "version", "game", "season_id", "outcome", "reason"):
        _index("seats", "account_id", column, "finish")
    op.create_table(
        "cards_played",
        sa.Column("card", sa.String(64), nullable=False),
        sa.Column("finish", sa.BigInteger(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("card", "finish", "account_id", name="pk_cards_played"),
        sqlite_with_rowid=False,
    )
