"""Starts matches, each on a node that one of its players is connected to."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from duelhall_games import BadOptions, Game
from duelhall_protocol import Code, Refusal, commitment
from duelhall_protocol.messages import Clock, Options, SeatRating, Series
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.ids import new_ordered_id, new_seed
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.multimap import MultiMap
from duelhall_server.matches.directory import MatchDirectory, RunningMatch
from duelhall_server.matches.log import Player, Setup, Start
from duelhall_server.matches.permissions import abort_limit_key, limits_aborts
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.takeover import Takeover
from duelhall_server.ratings.glicko import Rating, is_provisional
from duelhall_server.rpc.peers import NodeLostError, Peers


@dataclass(eq=False)
class MatchStarter:
    """The one way to start a match, for challenges, queues, ladders and tournaments alike."""

    peers: Peers
    connections: ConnectionRegistry
    directory: MatchDirectory
    matches: MatchRegistry
    takeover: Takeover
    limiter: Limiter
    rng: random.Random

    def __post_init__(self) -> None:
        self._starting: MultiMap[int, str] = MultiMap()
        """The matches that are being stored, by account."""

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
        table: tuple[int, ...] = (),
        requesters: Sequence[Player] | None = None,
        keep_order: bool = False,
        match_id: str | None = None,
        seed: str | None = None,
        ratings: Mapping[int, SeatRating] | None = None,
        series: Series | None = None,
        start: Start | None = None,
    ) -> str:
        """Deal and commit a match, send the players their first state, and return its id.

        The players get random seats, unless `keep_order` is set. The id and the seed are random
        too, unless they are given. `ratings` are by account, and are only for showing.

        Only `requesters`, by default all players, are held to the limit on matches. If accepting
        counted, one stranger could fill a bot with matches and shut everyone else out.
        """
        _check_players(game, players)
        for player in players if requesters is None else requesters:
            self.check_match_limit(player.account_id)
        by_seat = list(players)
        if not keep_order:
            self.rng.shuffle(by_seat)
        match_id, seed = match_id or new_ordered_id(), seed or new_seed()
        seed_commitment = commitment(seed, match_id, game.rules_hash, options)
        setup = Setup(
            *(
                match_id,
                game.id,
                game.rules_hash,
                options,
                tuple(by_seat),
                seed,
                seed_commitment,
                clock,
            ),
            *(ladder, challenge, tournament, table),
            ratings=[ratings.get(each.account_id) for each in by_seat] if ratings else None,
            series=series,
            start=start,
            past_abort_limit=self._past_abort_limit(by_seat)
            if limits_aborts(ladder, challenge)
            else (),
        )
        for player in players:
            self._starting.add(player.account_id, match_id)
        try:
            await self._create_near_player(setup)
        finally:
            for player in players:
                self._starting.discard(player.account_id, match_id)
        return match_id

    def _past_abort_limit(self, by_seat: Sequence[Player]) -> tuple[int, ...]:
        """Return the seats whose players have no abort of a rated match left."""
        limit = self.limiter.rated_aborts
        return tuple(
            seat
            for seat, player in enumerate(by_seat)
            if player.owner_key and limit.is_used_up(abort_limit_key(player.owner_key))
        )

    def is_below_match_limit(self, account_id: int) -> bool:
        """Return whether the account may play one more live match."""
        return self.limiter.matches.has_room(self.match_count(account_id))

    def check_match_limit(self, account_id: int) -> None:
        """Refuse unless the account may play one more live match."""
        self.limiter.matches.check(self.match_count(account_id))

    def check_correspondence_limit(self, account_id: int) -> None:
        """Refuse unless the account may play one more correspondence match."""
        played = self.directory.played_by(account_id)
        self.limiter.correspondence.check(sum(each.is_correspondence for each in played))

    def match_count(self, account_id: int) -> int:
        """Return how many live matches the account is playing, or is being seated in."""
        played = self.directory.played_by(account_id)
        return sum(not each.is_correspondence for each in played) + len(self._starting[account_id])

    async def _create_near_player(self, setup: Setup) -> None:
        """Create the match on the first seat's node, so that its moves skip the broker."""
        first = self.connections.newest_of(setup.players[0].account_id)
        node = first.node if first else self.peers.node_id
        try:
            await self.peers.call(node, self.matches.create, setup)
        except NodeLostError:
            if not await self.takeover.adopt_if_stored(RunningMatch.from_setup(setup, node, 0)):
                await self.matches.create(setup)


def seat_rating(rating: Rating) -> SeatRating:
    """Return a rating as a state shows it."""
    return SeatRating(rating=round(rating.rating), provisional=is_provisional(rating.deviation))


def _check_players(game: Game, players: Sequence[Player]) -> None:
    if len({player.account_id for player in players}) < len(players):
        raise Refusal(Code.BAD_MESSAGE, "an account can have only one seat in a match")
    try:
        if len(players) > 1 or not game.has_sandbox:
            game.check_seats(len(players))
    except BadOptions as problem:
        raise Refusal(Code.BAD_MESSAGE, str(problem)) from None
