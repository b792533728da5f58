"""Adds hosted bots: their versions and logs, and the runners that play them."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    _create_runner_tables()
    _create_package_tables()
    _create_version_tables()
    _create_table(
        "match_logs",
        sa.Column("match_id", sa.String(16), nullable=False),
        sa.Column("seat", sa.SmallInteger(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("log", sa.Text(), nullable=False),
        key=["match_id", "seat"],
        references={"match_id": "matches", "account_id": "accounts"},
    )
    _create_index("match_logs", "account_id", "written_at")

    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table("tokens", recreate="always" if is_sqlite else "never") as changes:
        changes.add_column(sa.Column("runner_id", sa.String(32)))
        changes.create_foreign_key("fk_tokens_runner_id", "runners", ["runner_id"], ["id"])
    _create_index("tokens", "runner_id")
    with op.batch_alter_table("seats", recreate="always" if is_sqlite else "never") as changes:
        changes.add_column(
            sa.Column("hosted", sa.Boolean(), nullable=False, server_default=sa.false())
        )


def _create_runner_tables() -> None:
    _create_table(
        "runner_tokens",
        sa.Column("id", sa.String(16), nullable=False),
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("hash", sa.String(64), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("used_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("hash", name="uq_runner_tokens_hash"),
        key=["id"],
        references={},
    )
    _create_table(
        "runners",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("token_id", sa.String(16), nullable=False),
        sa.Column("name", sa.String(64), nullable=False),
        key=["id"],
        references={"token_id": "runner_tokens"},
    )


def _create_package_tables() -> None:
    _create_table(
        "packages",
        sa.Column("id", sa.String(16), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        key=["id"],
        references={},
    )
    _create_table(
        "package_chunks",
        sa.Column("package_id", sa.String(16), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        key=["package_id", "position"],
        references={"package_id": "packages"},
    )


def _create_version_tables() -> None:
    _create_table(
        "bot_versions",
        sa.Column("id", sa.String(16), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("uploaded_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("runner_id", sa.String(32)),
        sa.Column("lost_builds", sa.Integer(), nullable=False),
        sa.Column("label", sa.String(64)),
        sa.Column("games", sa.JSON(none_as_null=True)),
        sa.Column("problem", sa.Text()),
        sa.Column("build_log", sa.Text(), nullable=False),
        sa.Column("trial_log", sa.Text(), nullable=False),
        sa.UniqueConstraint("account_id", "number", name="uq_bot_versions_account_id_number"),
        key=["id"],
        references={"id": "packages", "account_id": "accounts", "runner_id": "runners"},
    )
    _create_index("bot_versions", "status")
    _create_table(
        "version_choices",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("version_id", sa.String(16)),
        sa.Column("chosen_at", sa.DateTime(timezone=True), nullable=False),
        key=["id"],
        references={"account_id": "accounts", "version_id": "bot_versions"},
    )
    _create_index("version_choices", "account_id")
    _create_index("version_choices", "version_id")
    _create_table(
        "hosted_bots",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("live_id", sa.String(16)),
        sa.Column("last_number", sa.Integer(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("tournaments", sa.JSON(), nullable=False),
        key=["account_id"],
        references={"account_id": "accounts", "live_id": "bot_versions"},
    )


def _create_table(table: str, *parts: Any, key: list[str], references: dict[str, str]) -> None:
    """Create a table. `references` maps a column to the table whose `id` it refers to."""
    foreign_keys = (
        sa.ForeignKeyConstraint([column], [f"{other}.id"], name=f"fk_{table}_{column}")
        for column, other in references.items()
    )
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"), *foreign_keys)


def _create_index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns))
