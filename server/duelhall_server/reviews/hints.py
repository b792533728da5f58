"""Suggests a move to a player in an unrated match against bots."""

import asyncio
import logging
import reprlib
from contextlib import nullcontext
from dataclasses import dataclass

from duelhall_games import Game
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.matches import match_store
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.permissions import may_have_hints
from duelhall_server.matches.replay import replay
from duelhall_server.reviews import rated_play
from duelhall_server.reviews.judge import Judge, JudgeError
from duelhall_server.rules.catalog import RulesCatalog

log = logging.getLogger(__name__)


@dataclass(eq=False)
class HintService:
    """Reads a match from its log, so that any node can answer, and its handler is not involved."""

    database: Database
    catalog: RulesCatalog
    limiter: Limiter
    judge: Judge | None
    time_limit_ms: int

    async def hint(self, account: Account, address: str, match_id: str, turn: int) -> str:
        """Return a good move, found from nothing but the state that the player was sent."""
        self.limiter.hints.charge(f"account {account.owner_key}")
        if not (match_log := await self.database.read(match_store.load, match_id)):
            raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
        if (seat := match_log.setup.seat_of(account.id)) is None:
            raise Refusal(Code.FORBIDDEN, "only a player of this match can ask for a hint")
        if match_log.ending:
            raise Refusal(Code.MATCH_OVER, "this match has ended; its review has the best moves")
        game = await self.catalog.by_hash(match_log.setup.rules)
        if not game.can_sample:
            raise Refusal(Code.FORBIDDEN, f"{game.id} has no hints, as it cannot be searched")
        if not may_have_hints(match_log.setup, game, seat):
            message = "hints are only for a person in an unrated match against bots"
            raise Refusal(Code.FORBIDDEN, message)
        state = await asyncio.to_thread(_state_to_move, game, match_log, seat, turn)
        await self.database.read(rated_play.check_hint, account.id, game.id)
        return await self._search(game, state, address if account.guest else None)

    async def _search(self, game: Game, state: State, guest_address: str | None) -> str:
        if not self.judge:
            raise Refusal(Code.FORBIDDEN, "this server gives no hints")
        # Anyone can make any number of guests, so those of one address take one place in the line.
        guests = self.limiter.guests_hinting.turn(guest_address) if guest_address else nullcontext()
        try:
            # The wait for a turn counts too, because the player's next move waits for this answer.
            async with (
                asyncio.timeout(self.time_limit_ms / 1000),
                guests,
                self.limiter.hinting.turn(""),
            ):
                return await self.judge.best_move(game.rules, state)
        except TimeoutError:
            raise Refusal(Code.UNAVAILABLE, "no hint was found in time; try again") from None
        except JudgeError as error:
            log.error("a hint in match %s has failed: %s", state["match"], error)
            message = "the hint has failed, and the server's log has the cause"
            raise Refusal(Code.UNAVAILABLE, message) from None


def _state_to_move(game: Game, match_log: MatchLog, seat: int, turn: int) -> State:
    match = replay(game, match_log)
    match.check_turn(seat, turn)
    return match.state_for(seat, 0)
