"""What a runner is told to do, in answer to each poll. It is always the whole of its work."""

from dataclasses import dataclass, field

from duelhall_server.hosting.runner_store import Assignment, play_token
from duelhall_server.hosting.snapshot import HostedBot, Snapshot
from duelhall_server.hosting.version_store import StoredVersion


@dataclass(frozen=True)
class BuildOrder:
    id: str
    bot: str
    filename: str
    digest: str
    games: list[str]
    """The games of the bot's ladders and tournaments, for its trial."""


@dataclass(frozen=True)
class VersionToPlay:
    id: str
    label: str
    digest: str
    filename: str
    games: list[str] | None


@dataclass(frozen=True)
class BotOrder:
    id: str
    """The assignment, which keeps its token for as long as it lasts."""

    name: str
    token: str = field(repr=False)
    version: str
    """The label of the live version."""

    versions: list[VersionToPlay]
    paused: bool
    ladders: list[str]
    tournaments: list[str]
    frozen: dict[str, str]
    """By tournament, the label of the version that must play it in place of the live one."""


@dataclass(frozen=True)
class Orders:
    revision: str
    lease_ms: int
    move_ms: int
    builds: list[BuildOrder]
    bots: list[BotOrder]


def builds_for(runner_id: str, snapshot: Snapshot) -> list[BuildOrder]:
    return [
        _build_order(version, snapshot.bots[version.account_id])
        for version in snapshot.builds
        if version.runner_id == runner_id
    ]


def bots_for(runner_id: str, runner_token: str, snapshot: Snapshot) -> list[BotOrder]:
    return [
        _bot_order(bot, assignment, runner_token)
        for bot in snapshot.bots.values()
        if (assignment := snapshot.assignments.get(bot.id)) and assignment.runner_id == runner_id
    ]


def _build_order(version: StoredVersion, bot: HostedBot) -> BuildOrder:
    games = sorted({contest.game for contest in (*bot.ladders, *bot.tournaments)})
    return BuildOrder(version.id, bot.name, version.filename, version.digest, games)


def _bot_order(bot: HostedBot, assignment: Assignment, runner_token: str) -> BotOrder:
    assert bot.live and bot.live.label  # A bot is assigned only once a version has gone live.
    versions = [
        VersionToPlay(each.id, each.label, each.digest, each.filename, each.games)
        for each in bot.versions
        if each.label
    ]
    return BotOrder(
        *(assignment.id, bot.name, play_token(runner_token, assignment)),
        *(bot.live.label, versions, bot.paused),
        [ladder.name for ladder in bot.ladders],
        [tournament.name for tournament in bot.tournaments],
        {name: version.label for name, version in bot.frozen.items() if version.label},
    )
