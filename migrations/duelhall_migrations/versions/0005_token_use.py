"""Records when each token was last used, and up to which match the cards were pruned."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    used_at = sa.Column("used_at", sa.DateTime(timezone=True))
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table("tokens", recreate="always" if is_sqlite else "never") as changes:
        changes.add_column(used_at)
    # Earlier use was not recorded, so every token's idle time starts now.
    tokens = sa.table("tokens", sa.column("used_at", used_at.type))
    op.execute(tokens.update().values(used_at=datetime.now(UTC)))

    # Release 0.1.0 dropped the cards of the matches that it pruned, oldest first.
    op.execute(
        "INSERT INTO policies (name, value) "
        "SELECT 'cards_unindexed_through', CAST(finish AS TEXT) FROM matches "
        "WHERE pruned ORDER BY finish DESC LIMIT 1"
    )
