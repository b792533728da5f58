"""Suggests a move to a player in an unrated match against bots."""

import asyncio
import logging
import reprlib
from dataclasses import dataclass

from sqlalchemy import Connection, or_, select

from duelhall_games import Game
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.db.schema import matches, seats
from duelhall_server.matches import match_store
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.permissions import may_have_hints
from duelhall_server.matches.replay import replay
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

    async def hint(self, account: Account, match_id: str, turn: int) -> str:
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
        if await self.database.read(_plays_for_a_result, account.id, game.id):
            message = "there are no hints while you are playing a rated or tournament match"
            raise Refusal(Code.FORBIDDEN, message)
        return await self._search(game, state)

    async def _search(self, game: Game, state: State) -> str:
        if not self.judge:
            raise Refusal(Code.FORBIDDEN, "this server gives no hints")
        try:
            # The wait for a turn counts too, because the player's next move waits for this answer.
            async with asyncio.timeout(self.time_limit_ms / 1000), self.limiter.hinting.turn(""):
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


def _plays_for_a_result(db: Connection, account_id: int, game_id: str) -> bool:
    """Return whether the account has a rated or tournament match that a hint could help it in.

    It could copy that match's moves into another. OpenSpiel has twins of some games, so any live
    match counts. A correspondence match lasts for weeks, and counts only for its own game.
    """
    query = select(matches.c.game, matches.c.clock).join(seats)
    query = query.where(seats.c.account_id == account_id, seats.c.finish.is_(None))
    counts = or_(matches.c.season_id.is_not(None), matches.c.tournament.is_not(None))
    running = db.execute(query.where(matches.c.finish.is_(None), counts))
    return any(match.game == game_id or "days" not in (match.clock or {}) for match in running)
