"""Lists who is online, who is waiting and what is being played, for the lobby's page."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from duelhall_protocol.requests import DEFAULT_CLOCK, TimeControl
from duelhall_server.accounts.names import HOUSE_PREFIX
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.db.database import Database
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.lobby.waiting_list import Waiting, read_waiting_list
from duelhall_server.matches.directory import MatchDirectory
from duelhall_server.matches.router import MatchRouter
from duelhall_server.rpc.peers import Peers
from duelhall_server.rules.catalog import RulesCatalog

_MAX_LISTED = 50


@dataclass(frozen=True)
class OnlinePlayer:
    name: str
    kind: str
    games: list[str] | None
    """The games that a bot said it plays. Null is any."""

    hosted: bool


@dataclass(frozen=True)
class LiveMatch:
    id: str
    game: str
    players: list[str]
    turn: int
    rated: bool


@dataclass(frozen=True)
class QueueSize:
    """How many players are waiting for a match of one game and number of seats."""

    game: str
    seats: int
    waiting: int


@dataclass(frozen=True)
class Overview:
    house: list[OnlinePlayer]
    players: list[OnlinePlayer]
    matches: list[LiveMatch]
    queued: dict[str, int]
    """How many are queueing for each game, for any number of seats."""

    queues: list[QueueSize]
    """The queues that are not empty."""

    waiting: list[Waiting]
    """Who is in each of those queues, and then at each listed invitation."""

    queue_clock: TimeControl = field(default_factory=lambda: DEFAULT_CLOCK)
    """The clock of every match that the queue starts."""


@dataclass(eq=False)
class LobbyOverview:
    peers: Peers
    connections: ConnectionRegistry
    directory: MatchDirectory
    match_router: MatchRouter
    lobby: Lobby
    catalog: RulesCatalog
    database: Database
    ladders: LadderRegistry
    privacy: Privacy

    async def read(self) -> Overview:
        # Or the list might lack a match whose players have just seen it begin.
        await self.peers.sync()
        house: list[OnlinePlayer] = []
        players: list[OnlinePlayer] = []
        for account, connection in self.connections.online_accounts():
            is_house = account.name.startswith(HOUSE_PREFIX)
            if is_house or len(players) < _MAX_LISTED:
                player = OnlinePlayer(
                    account.name, account.kind, connection.games, connection.is_runner
                )
                (house if is_house else players).append(player)
        contested = (
            each
            for each in self.directory.newest_first()
            if len(each.players) > 1 and not each.is_correspondence
        )
        newest = list(islice(contested, _MAX_LISTED))
        matches = [
            LiveMatch(each.id, each.game, list(each.names), turn, rated=each.ladder is not None)
            for each, turn in zip(newest, await self.match_router.turns(newest), strict=True)
            if turn is not None
        ]
        open_seats = await self.lobby.open_seats()
        queues = [
            QueueSize(each.terms.game, each.terms.seats, each.count)
            for each in open_seats
            if each.invitation is None
        ]
        queued = Counter(dict.fromkeys(self.catalog.games, 0))
        for queue in queues:
            queued[queue.game] += queue.waiting
        waiting = await read_waiting_list(
            self.database, self.ladders, open_seats, self.privacy.is_private
        )
        return Overview(house, players, matches, dict(queued), queues, waiting)
