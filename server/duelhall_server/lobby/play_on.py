"""Playing on: an unrated challenge to bots, from a turn of a finished match."""

import asyncio
import secrets
from dataclasses import dataclass
from itertools import islice

from duelhall_games import Game, GameError, Json
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.play import Play
from duelhall_games.ranking import ELIMINATED
from duelhall_protocol import Code, Refusal, requests
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.lobby.challenges import Challenges
from duelhall_server.lobby.terms import Arrangement
from duelhall_server.matches.finished import load_finished
from duelhall_server.matches.log import MatchLog, Start
from duelhall_server.matches.replay import replay_each_turn
from duelhall_server.rules.catalog import RulesCatalog


@dataclass(eq=False)
class PlayOnService:
    database: Database
    catalog: RulesCatalog
    connections: ConnectionRegistry
    limiter: Limiter
    challenges: Challenges

    async def offer(self, connection: Connection, request: requests.PlayOn) -> str:
        """Challenge the bots, and return the challenge's id.

        A player of the match keeps their seat, and anyone else takes the one that was to move.
        """
        account = require_account(connection)
        self.limiter.slow_queries.charge(f"account {account.id}")
        game, log = await load_finished(self.database, self.catalog, request.match, "played on")
        setup, own_seat = log.setup, log.setup.seat_of(account.id)
        play = await asyncio.to_thread(_play_at, game, log, request.turn)
        seat = play.state.movers()[0] if own_seat is None else own_seat
        if play.is_out(seat):
            raise Refusal(Code.FORBIDDEN, f"you were out of this match by turn {request.turn}")
        position = await asyncio.to_thread(_position_known_to, play, own_seat)
        seating = self._find_bots(request.opponent_names, play.seat_count - 1)
        seating.insert(seat, account.id)
        # The position may hold the player's deck. With that in the log too, it stays as secret.
        decks = {account.id: None if own_seat is None else setup.players[own_seat].deck}
        start = Start(setup.id, request.turn, position, play.seen)
        challenge = requests.Challenge(
            type="challenge",
            opponents=request.opponent_names,
            game=game.id,
            options=setup.options,
            clock=None,
            rated=False,
        )
        arrangement = Arrangement(tuple(seating), decks, game, start)
        return await self.challenges.offer(connection, challenge, arrangement)

    def _find_bots(self, names: list[str], count: int) -> list[int]:
        if len(names) != count:
            message = f"this match had {count + 1} seats, so it takes {count} of `opponents`"
            raise Refusal(Code.BAD_MESSAGE, message)
        bots = []
        for name in names:
            if not (found := self.connections.find_online(name)):
                raise Refusal(Code.NOT_FOUND, f"nobody named {name!r} is online")
            if found.kind != "bot":
                message = f"you can play on only against bots, and {found.name} is a person"
                raise Refusal(Code.FORBIDDEN, message)
            bots.append(found.id)
        return bots


def _play_at(game: Game, log: MatchLog, turn: int) -> Play:
    """Return the game at a turn, or refuse if no match could start there."""
    if log.setup.sandbox:
        raise Refusal(Code.FORBIDDEN, "a sandbox cannot be played on, as it has no opponent")
    if not (match := next(islice(replay_each_turn(game, log), turn, None), None)):
        raise Refusal(Code.BAD_MESSAGE, f"this match ended before turn {turn}")
    play = match.play
    assert isinstance(play, Play)
    if play.state.result:
        raise Refusal(Code.FORBIDDEN, f"the game was over at turn {turn}; choose an earlier one")
    if any(each.reason != ELIMINATED for each in play.out):
        raise Refusal(Code.FORBIDDEN, f"a player had left by turn {turn}; choose an earlier one")
    return play


def _position_known_to(play: Play, seat: int | None) -> Json:
    """Return the position, with whatever is hidden from that seat or a spectator dealt anew."""
    position, view = play.state.position(), play.view(seat)
    if view == position:
        return position
    chance = KeyedChance(secrets.token_bytes())
    try:
        return play.game.sample(view, play.seen, play.options, chance).position()
    except GameError:
        message = "playing on from this turn would give away what was hidden from you"
        raise Refusal(Code.FORBIDDEN, message) from None
