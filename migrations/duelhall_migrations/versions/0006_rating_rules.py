"""Stores what the rating rules remember, and marks seasons with wrong ratings for a recount."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_WITH_A_GUEST = """
    SELECT seats.match_id FROM seats JOIN accounts ON accounts.id = seats.account_id
    WHERE accounts.guest
"""


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    _add_columns("seasons", sa.Column("deadline", time))
    gains = sa.Column("gains", sa.JSON(), nullable=False, server_default="{}")
    _add_columns("ratings", sa.Column("played_at", time), gains)
    op.execute(
        "UPDATE ratings SET played_at = "
        "(SELECT finished_at FROM matches WHERE matches.finish = ratings.finish)"
    )
    _mark_for_recount("SELECT season_id FROM ratings WHERE volatility > 0.1")
    _mark_for_recount("SELECT season_id FROM ratings WHERE rating NOT BETWEEN -1000 AND 4000")
    # Where a bot went back to an earlier label, and so to that label's rating.
    _mark_for_recount(
        """
        SELECT season_id FROM (
            SELECT season_id, account_id, version,
                lag(version) OVER (PARTITION BY season_id, account_id ORDER BY finish) AS previous
            FROM seats WHERE rating_after IS NOT NULL
        ) AS labelled
        WHERE previous IS NULL OR previous <> version
        GROUP BY season_id, account_id, version HAVING count(*) > 1
        """
    )
    _mark_for_recount(f"SELECT season_id FROM matches WHERE rated AND id IN ({_WITH_A_GUEST})")
    op.execute(
        "UPDATE seats SET season_id = NULL, rating_before = NULL, deviation_before = NULL, "
        "rating_after = NULL, deviation_after = NULL "
        f"WHERE season_id IS NOT NULL AND match_id IN ({_WITH_A_GUEST})"
    )
    op.execute(
        "UPDATE matches SET rated = false, season_id = NULL "
        f"WHERE season_id IS NOT NULL AND id IN ({_WITH_A_GUEST})"
    )


def _add_columns(table: str, *columns: sa.Column[Any]) -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(table, recreate="always" if is_sqlite else "never") as changes:
        for column in columns:
            changes.add_column(column)


def _mark_for_recount(seasons: str) -> None:
    op.execute(f"UPDATE seasons SET new_voids = new_voids + 1 WHERE id IN ({seasons})")
