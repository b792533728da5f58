"""Takes rows that no search looks for, such as running matches, out of the history's indexes."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

# Each index's table, its columns before `finish`, and the column that its rows must have.
_INDEXES = [
    ("matches", ["game"], "finish"),
    ("matches", ["season_id"], "season_id"),
    ("matches", ["outcome"], "outcome"),
    ("matches", ["reason"], "reason"),
    ("matches", ["tournament"], "tournament"),
    ("matches", ["finished_at"], "finished_at"),
    ("seats", ["version"], "finish"),
    ("seats", ["account_id", "version"], "finish"),
    ("seats", ["account_id", "opponent_id"], "finish"),
    ("seats", ["account_id", "game"], "game"),
    ("seats", ["account_id", "season_id"], "season_id"),
    ("seats", ["account_id", "outcome"], "outcome"),
    ("seats", ["account_id", "reason"], "reason"),
]


def upgrade() -> None:
    for table, columns, having in _INDEXES:
        name, where = f"ix_{table}_{'_'.join(columns)}_finish", sa.text(f"{having} IS NOT NULL")
        op.drop_index(name, table)
        op.create_index(
            name, table, [*columns, "finish"], sqlite_where=where, postgresql_where=where
        )
