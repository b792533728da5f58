"""Starts matches, each on a node that one of its players is connected to."""

import random
import secrets
from collections import Counter
from collections.abc import Sequence

from duelhall_games import Game
from duelhall_protocol import commitment
from duelhall_protocol.messages import Clock, Options
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.ids import new_id
from duelhall_server.core.limiter import Limiter
from duelhall_server.matches.directory import MatchDirectory, RunningMatch
from duelhall_server.matches.log import Player, Setup
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.takeover import Takeover
from duelhall_server.rpc.peers import NodeLostError, Peers


class MatchStarter:
    def __init__(
        self,
        peers: Peers,
        connections: ConnectionRegistry,
        directory: MatchDirectory,
        matches: MatchRegistry,
        takeover: Takeover,
        limiter: Limiter,
        rng: random.Random,
    ) -> None:
        self.directory = directory
        self._peers = peers
        self._connections = connections
        self._matches = matches
        self._takeover = takeover
        self._limiter = limiter
        self._rng = rng
        self._starting: Counter[int] = Counter()

    async def start(
        self,
        game: Game,
        options: Options,
        players: Sequence[Player],
        clock: Clock | None,
        *,
        ladder: str | None = None,
        challenge: str | None = None,
        tournament: str | None = None,
        askers: Sequence[Player] | None = None,
        seated: bool = False,
    ) -> str:
        """Deals, commits, and sends everyone the first state. Returns the id.

        Seats are drawn, unless the players come `seated`.

        Only `askers`, by default all, are held to the limit on matches. If accepting counted,
        one stranger could fill a bot with matches and shut everyone else out.
        """
        for player in players if askers is None else askers:
            self.check_room(player.account_id)
        by_seat = list(players)
        if not seated:
            self._rng.shuffle(by_seat)
        match_id, seed = new_id(), secrets.token_hex(32)
        promise = commitment(seed, match_id, game.rules_hash, options)
        setup = Setup(
            *(match_id, game.id, game.rules_hash, options, tuple(by_seat), seed, promise, clock),
            *(ladder, challenge, tournament),
        )
        places = Counter(player.account_id for player in players)
        self._starting += places
        try:
            await self._begin(setup)
        finally:
            self._starting -= places
        return match_id

    def has_room(self, account_id: int) -> bool:
        return self._limiter.matches.has_room(self._held(account_id))

    def check_room(self, account_id: int) -> None:
        self._limiter.matches.check(self._held(account_id))

    def _held(self, account_id: int) -> int:
        return len(self.directory.of(account_id)) + self._starting[account_id]

    async def _begin(self, setup: Setup) -> None:
        # Then at least that player's moves and states need not cross the broker.
        first = self._connections.newest_of(setup.players[0].account_id)
        node = first.node if first else self._peers.node_id
        try:
            await self._peers.call(node, self._matches.begin, setup)
        except NodeLostError:
            if not await self._takeover.expect(RunningMatch.of(setup, node, 0)):
                await self._matches.begin(setup)
