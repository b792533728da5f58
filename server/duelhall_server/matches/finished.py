"""Loads a finished match for those who need its positions: a review, and playing on."""

import asyncio
import reprlib

from duelhall_games import Game
from duelhall_games.play import Play
from duelhall_protocol import Code, Refusal
from duelhall_server.db.database import Database
from duelhall_server.matches import match_store
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.replay import replay
from duelhall_server.rules.catalog import RulesCatalog


async def load_finished(
    database: Database, catalog: RulesCatalog, match_id: str, purpose: str
) -> tuple[Game, MatchLog]:
    """Return a match's log, and an installed game that plays it as it was played.

    Refuses a match that is running, pruned or boardless, saying that it cannot be `purpose`.
    """
    if not (log := await database.read(match_store.load, match_id)):
        raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
    if not log.ending:
        raise Refusal(Code.FORBIDDEN, f"this match cannot be {purpose} while it is still running")
    if log.pruned:
        message = f"this match cannot be {purpose}, as its moves have been pruned"
        raise Refusal(Code.NOT_FOUND, message)
    game = await catalog.for_reading(log.setup.rules)
    if isinstance(game, Game):
        return game, log
    play = (await asyncio.to_thread(replay, game, log)).play
    if not isinstance(play, Play):
        message = f"this match cannot be {purpose}, as the rules have changed since it was played"
        raise Refusal(Code.FORBIDDEN, message)
    return play.game, log
