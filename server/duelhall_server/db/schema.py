"""The tables. A change here needs a migration, and a test checks that the two agree."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    FromClause,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    case,
    false,
    func,
    text,
)

from duelhall_server.core.times import utc_now


class UtcTime(TypeDecorator[datetime]):
    """A time that is stored in UTC and read back with that zone, which SQLite does not keep."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


NullableJson = JSON(none_as_null=True)

# Named constraints are the only ones that a later migration can alter on SQLite.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String(32), nullable=False),
    Column("folded_name", String(32), nullable=False, unique=True),
    Column("kind", String(8), nullable=False),
    Column("role", String(16), nullable=False),
    Column("owner_id", ForeignKey("accounts.id"), index=True),
    Column("guest", Boolean, nullable=False, default=False),
    Column("password_hash", Text),
    Column("created_at", UtcTime, nullable=False, default=utc_now),
    # A deleted account keeps its row, so that its opponents keep their history.
    Column("deleted_at", UtcTime),
    Column("ban_reason", Text),
    Column("bench_reason", Text),
    Column("benched_until", UtcTime),
)

roster = Table(
    "roster",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("group_name", String(64), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("email", Text, nullable=False),
    Column("reference", Text, nullable=False),
    # Null once it has been used.
    Column("invitation", String(16), unique=True),
    Column("account_id", ForeignKey("accounts.id"), index=True),
)

# Named values: operators' server-wide settings, and facts about the database itself.
policies = Table(
    "policies",
    metadata,
    Column("name", String(64), primary_key=True),
    Column("value", Text, nullable=False),
)

# The log of what operators have done.
actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("done_at", UtcTime, nullable=False, default=utc_now),
    # Null for a command that was run on the database itself.
    Column("operator_id", ForeignKey("accounts.id")),
    Column("action", String(32), nullable=False),
    # An account is named by its id, so that deleting it takes its name out of here too.
    Column("account_id", ForeignKey("accounts.id")),
    Column("subject", Text),
    Column("details", JSON, nullable=False),
)

# The tokens with which runners sign in. They belong to no account.
runner_tokens = Table(
    "runner_tokens",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("name", String(64), nullable=False),
    Column("hash", String(64), nullable=False, unique=True),
    Column("created_at", UtcTime, nullable=False, default=utc_now),
    # When a runner last joined or left with it.
    Column("used_at", UtcTime),
)

# The runners that hold a lease. Only the leader knows when each one lapses.
runners = Table(
    "runners",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("token_id", ForeignKey("runner_tokens.id"), nullable=False),
    Column("name", String(64), nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("hash", String(64), nullable=False, unique=True),
    Column("created_at", UtcTime, nullable=False, default=utc_now),
    Column("revoked_at", UtcTime),
    Column("used_at", UtcTime, default=utc_now),
    # Set for a play token, which assigns a hosted bot to this runner.
    Column("runner_id", ForeignKey("runners.id"), index=True),
)

# Each account's preferences.
settings = Table(
    "settings",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("chosen", JSON, nullable=False),
)

decks = Table(
    "decks",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    Column("game", String(64), nullable=False),
    Column("name", String(64), nullable=False),
    Column("cards", JSON, nullable=False),
    Column("selected", Boolean, nullable=False),
    Column("created_at", UtcTime, nullable=False, default=utc_now),
    UniqueConstraint("account_id", "game", "name"),
    Index(
        "ix_decks_selected",
        "account_id",
        "game",
        unique=True,
        sqlite_where=text("selected"),
        postgresql_where=text("selected"),
    ),
)

invitations = Table(
    "invitations",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("host_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("game", String(64), nullable=False),
    Column("options", JSON, nullable=False),
    Column("clock", NullableJson),
    Column("rated", Boolean, nullable=False),
    Column("deck", NullableJson),
    Column("expires_at", UtcTime, nullable=False, index=True),
    Column("pool", String(64)),
    Column("seats", SmallInteger, nullable=False, server_default="2"),
    # Whether the lobby shows it as an open seat.
    Column("listed", Boolean, nullable=False, server_default=false()),
    # Whether only the players that it names may take it up.
    Column("is_challenge", Boolean, nullable=False, server_default=false()),
    # The match that it offers to play again.
    Column("rematch", String(16)),
)

# The players of a correspondence invitation or challenge, who need not stay connected.
invitees = Table(
    "invitees",
    metadata,
    Column("invitation_id", ForeignKey("invitations.id", ondelete="CASCADE"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, index=True),
    # The host's is 0.
    Column("place", SmallInteger, nullable=False),
    Column("accepted", Boolean, nullable=False),
    Column("deck", NullableJson),
)

rules = Table(
    "rules",
    metadata,
    Column("hash", String(64), primary_key=True),
    Column("game", String(64), nullable=False),
    Column("document", JSON, nullable=False),
    Column("created_at", UtcTime, nullable=False, default=utc_now),
)

pools = Table(
    "pools",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("name", String(64), primary_key=True),
    Column("rules_hash", ForeignKey("rules.hash"), nullable=False),
    Column("ratios", NullableJson),
    Column("is_default", Boolean, nullable=False),
)


def _admission_columns() -> list[Column[Any]]:
    """Return the columns that say who may enter a ladder or a tournament."""
    return [
        Column("groups", JSON, nullable=False, server_default="[]"),
        Column("names", JSON, nullable=False, server_default="[]"),
        Column("entries_per_owner", Integer),
    ]


ladders = Table(
    "ladders",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String(64), nullable=False, unique=True),
    Column("game", String(64), nullable=False),
    Column("options", JSON, nullable=False),
    Column("clock", NullableJson),
    *_admission_columns(),
    Column("starts_at", UtcTime),
    Column("ends_at", UtcTime),
    Column("paused", Boolean, nullable=False, server_default=false()),
    Column("seats", SmallInteger, nullable=False, server_default="2"),
    Column("house", Boolean, nullable=False, server_default=false()),
)

# The bots that have entered each ladder.
entries = Table(
    "entries",
    metadata,
    Column("ladder", ForeignKey("ladders.name"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    # Entering again adds a row, so that past standings stay as they were.
    Column("entered_at", UtcTime, primary_key=True, default=utc_now),
    Column("withdrawn_at", UtcTime),
)

seasons = Table(
    "seasons",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("ladder_id", ForeignKey("ladders.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("started_at", UtcTime, nullable=False, default=utc_now),
    Column("ended_at", UtcTime),
    # How many voided matches still count in the ratings. Above 0, the season is recounted.
    Column("new_voids", Integer, nullable=False, server_default="0"),
    # When a past season's play ended, which may be long before the next one began.
    Column("deadline", UtcTime),
    UniqueConstraint("ladder_id", "number"),
)

# An account's rating as it was after each version's latest match. The newest row is current.
ratings = Table(
    "ratings",
    metadata,
    Column("season_id", ForeignKey("seasons.id"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("version", String(64), primary_key=True),
    Column("rating", Double, nullable=False),
    Column("deviation", Double, nullable=False),
    Column("volatility", Double, nullable=False),
    Column("games", Integer, nullable=False),
    # The `finish` of its latest match, which tells an account's current version.
    Column("finish", BigInteger, nullable=False),
    Column("played_at", UtcTime),
    Column("gains", JSON, nullable=False, server_default="{}"),
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("name", String(64), primary_key=True),
    Column("game", String(64), nullable=False),
    Column("options", JSON, nullable=False),
    Column("clock", JSON, nullable=False),
    *_admission_columns(),
    Column("starts_at", UtcTime, nullable=False),
    Column("format", String(16), nullable=False),
    Column("games", Integer, nullable=False),
    Column("check_in_ms", Integer, nullable=False),
    Column("absence_ms", Integer, nullable=False),
    Column("at_once", Integer),
    Column("seeding", ForeignKey("ladders.name")),
    Column("status", String(16), nullable=False),
    Column("seats", SmallInteger, nullable=False, server_default="2"),
    Column("rounds", Integer),
)

check_ins = Table(
    "check_ins",
    metadata,
    Column("tournament", ForeignKey("tournaments.name"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("deck", NullableJson),
    # The order of checking in, which the seeding replaces when the tournament starts.
    Column("seed", Integer, nullable=False),
)

# The servers that share this database through NATS, each with its lease.
nodes = Table(
    "nodes",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    # The version of the calls between nodes that it speaks.
    Column("dialect", Integer, nullable=False),
    Column("expires_at", UtcTime, nullable=False),
    Column("cut_off", Boolean, nullable=False, default=False),
    # True for the leader, and null for the other nodes.
    Column("hosts", Boolean, unique=True),
)

# One row: how long the service has been up in all. Correspondence clocks run by it.
uptime = Table(
    "uptime",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("ms", BigInteger, nullable=False),
    Column("read_at", UtcTime, nullable=False),
)


def _history_index(*columns: str, having: str) -> Index:
    """Return an index that ends in `finish`, and leaves out the rows in which `having` is null.

    The start of a match then writes to few indexes. A query can use this one only if it compares
    `having` with something.
    """
    where = text(f"{having} IS NOT NULL")
    return Index(None, *columns, "finish", sqlite_where=where, postgresql_where=where)


matches = Table(
    "matches",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("game", String(64), nullable=False),
    Column("rules_hash", ForeignKey("rules.hash"), nullable=False),
    Column("options", JSON, nullable=False),
    Column("clock", NullableJson),
    Column("season_id", ForeignKey("seasons.id")),
    Column("rated", Boolean, nullable=False),
    Column("sandbox", Boolean, nullable=False),
    # The challenge or invitation that it came from, which can make only one match.
    Column("challenge", String(16), unique=True),
    Column("seed", String(64), nullable=False),
    Column("commitment", String(64), nullable=False),
    Column("epoch", Integer, nullable=False, default=0),
    Column("started_at", UtcTime, nullable=False, default=utc_now),
    # The finish number: 1 for the first match to end, and so on. Null while the match runs.
    Column("finish", BigInteger, unique=True),
    Column("finished_at", UtcTime),
    Column("winner", SmallInteger),
    Column("reason", String(32)),
    # How many steps were made.
    Column("turns", Integer),
    # The outcome for seat 0. Null for a sandbox, which no list shows.
    Column("outcome", String(8)),
    Column("tournament", ForeignKey("tournaments.name")),
    Column("pruned", Boolean, nullable=False, server_default=false()),
    # The node that runs the match, while that node has a lease. Null under a lone server.
    Column("node", Integer),
    # A checksum of the game as played. A later engine may show the boards if it gets the same.
    Column("checksum", String(16)),
    Column("seat_count", SmallInteger, nullable=False, server_default="2"),
    # The position that it began in and where that is from, if it did not begin with a deal.
    Column("start", NullableJson),
    # These two are as a state shows them.
    Column("ratings", NullableJson),
    Column("series", NullableJson),
    Column("draw_offers", NullableJson),
    # In correspondence, the reading of `uptime` at which the current turn began.
    Column("turn_began_ms", BigInteger),
    Index(None, "seat_count", "finish"),
    _history_index("game", having="finish"),
    *(
        _history_index(column, having=column)
        for column in ("season_id", "outcome", "reason", "tournament", "finished_at")
    ),
)

# A tournament's games: each is a match or a forfeit.
fixtures = Table(
    "fixtures",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("tournament", ForeignKey("tournaments.name"), nullable=False, index=True),
    Column("match_id", ForeignKey("matches.id")),
    # The accounts by seat, and those of them who forfeited and so have no seat in the match.
    Column("players", JSON, nullable=False),
    Column("absent", NullableJson),
)

# The rounds that each Swiss tournament has paired. A table is a list of accounts by seat.
swiss_rounds = Table(
    "swiss_rounds",
    metadata,
    Column("tournament", ForeignKey("tournaments.name"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("tables", JSON, nullable=False),
)

seats = Table(
    "seats",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("seat", SmallInteger, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    Column("version", String(64), nullable=False),
    Column("deck", NullableJson),
    # This column and the five from `opponent_id` on are copied from a match when it ends, unless
    # it is a sandbox. One index then gives a player's history in order, under any other filter.
    Column("finish", BigInteger),
    Column("clock_ms", Integer),
    Column("rating_before", Double),
    Column("deviation_before", Double),
    Column("rating_after", Double),
    Column("deviation_after", Double),
    # Null unless the match has exactly two seats.
    Column("opponent_id", Integer),
    Column("game", String(64)),
    Column("season_id", Integer),
    # `win` for the only rank 1, `draw` for a shared one, `loss`, `aborted` or `void`.
    Column("outcome", String(8)),
    Column("reason", String(32)),
    # Whether a runner plays this seat.
    Column("hosted", Boolean, nullable=False, server_default=false()),
    # Read it by `rank_of`, as it is null in matches that were stored before there were ranks.
    Column("rank", SmallInteger),
    # In a rated match, the turn at which this seat left the others playing. It outlasts pruning.
    Column("left_turn", Integer),
    Index(None, "account_id", "finish"),
    _history_index("version", having="finish"),
    _history_index("account_id", "version", having="finish"),
    _history_index("account_id", "opponent_id", having="finish"),
    *(
        _history_index("account_id", column, having=column)
        for column in ("game", "season_id", "outcome", "reason")
    ),
)


def rank_of(side: FromClause) -> ColumnElement[int]:
    """Return the rank in a finished match of a row of `seats`, or of an alias of that table."""
    return func.coalesce(side.c.rank, case((side.c.outcome == "loss", 2), else_=1)).label("rank")


# Which cards each player played in each match. It stays when the moves are pruned.
cards_played = Table(
    "cards_played",
    metadata,
    Column("card", String(64), primary_key=True),
    Column("finish", BigInteger, primary_key=True),
    Column("account_id", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# Each match's log of moves and departures. Nothing refers to it, so old ones can be pruned.
moves = Table(
    "moves",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    # The order of arrival, from 0.
    Column("number", Integer, primary_key=True),
    Column("seat", SmallInteger, nullable=False),
    Column("move", Text, nullable=False),
    Column("clock_ms", Integer),
    Column("note", Text),
    # The turn at which it was made, or null if that is `number`. Read it by `MOVE_TURN`.
    Column("step", Integer),
    sqlite_with_rowid=False,
)

MOVE_TURN = func.coalesce(moves.c.step, moves.c.number).label("turn")

# What the judge made of a finished match. It holds secrets, which are taken out for each reader.
reviews = Table(
    "reviews",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("estimates", JSON, nullable=False),
)

# An uploaded zip. One that no version refers to is being written, or is about to be deleted.
packages = Table(
    "packages",
    metadata,
    Column("id", String(16), primary_key=True),
    # Null once a version has claimed it.
    Column("expires_at", UtcTime),
)

# A zip is written and deleted in pieces, so that no move waits for all of it.
package_chunks = Table(
    "package_chunks",
    metadata,
    Column("package_id", ForeignKey("packages.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

bot_versions = Table(
    "bot_versions",
    metadata,
    Column("id", ForeignKey("packages.id"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("filename", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("digest", String(64), nullable=False),
    Column("uploaded_at", UtcTime, nullable=False),
    Column("status", String(16), nullable=False, index=True),
    # The runner that is building it.
    Column("runner_id", ForeignKey("runners.id")),
    # How many runners have died while building it.
    Column("lost_builds", Integer, nullable=False, default=0),
    Column("label", String(64)),
    Column("games", NullableJson),
    Column("problem", Text),
    Column("build_log", Text, nullable=False, default=""),
    Column("trial_log", Text, nullable=False, default=""),
    UniqueConstraint("account_id", "number"),
)

# Each upload and each rollback. At any moment, the latest one whose version passed is live.
version_choices = Table(
    "version_choices",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False, index=True),
    # Null once the version has been deleted.
    Column("version_id", ForeignKey("bot_versions.id"), index=True),
    Column("chosen_at", UtcTime, nullable=False),
)

# Each bot that has had an upload.
hosted_bots = Table(
    "hosted_bots",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("live_id", ForeignKey("bot_versions.id")),
    Column("last_number", Integer, nullable=False, default=0),
    Column("paused", Boolean, nullable=False, default=False),
    # The names of the tournaments that its runner is to check it in for.
    Column("tournaments", JSON, nullable=False, default=[]),
)

# What a hosted bot wrote to its standard error in a match.
match_logs = Table(
    "match_logs",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("seat", SmallInteger, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    Column("written_at", UtcTime, nullable=False, default=utc_now),
    Column("size", Integer, nullable=False),
    Column("log", Text, nullable=False),
    Index(None, "account_id", "written_at"),
)
