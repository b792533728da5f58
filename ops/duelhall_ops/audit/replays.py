"""The check `replays`: stored matches replay to their results, and seeds fit their commitments."""

from functools import cache

from sqlalchemy import Connection

from duelhall_games import Game
from duelhall_games.contract import hash_of_rules
from duelhall_games.registry import RetiredRules, rules_for_reading
from duelhall_ops.audit.server import CheckFailedError
from duelhall_protocol import commitment
from duelhall_server.matches import match_store
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.log import ABORTED, MatchLog
from duelhall_server.matches.replay import replay
from duelhall_server.rules import rules_store

_MAX_FAULTS_SHOWN = 5


def check_replays(db: Connection) -> str:
    """Check every stored match. Return a summary, or raise `CheckFailedError`."""
    matches, pruned, retired, faults, seeds = 0, 0, 0, [], set()

    @cache
    def game_for_rules(rules_hash: str) -> Game | RetiredRules:
        document = rules_store.document(db, rules_hash)
        if hash_of_rules(document) != rules_hash:
            raise CheckFailedError("its rules document has been altered")
        return rules_for_reading(document)

    for log in match_store.iter_all(db):
        matches, pruned = matches + 1, pruned + log.pruned
        try:
            if log.setup.seed in seeds:
                raise CheckFailedError("another match has the same seed")
            seeds.add(log.setup.seed)
            retired += not _check_match(game_for_rules(log.setup.rules), log)
        except Exception as fault:
            faults.append(f"match {log.setup.id}: {fault}")
    if faults:
        raise CheckFailedError(
            f"{len(faults)} of {matches} matches fail: {'; '.join(faults[:_MAX_FAULTS_SHOWN])}"
        )
    skipped = f"; {pruned} more have been pruned" if pruned else ""
    if retired:
        skipped += f"; {retired} more were played by an engine that is not installed"
    replayed = matches - pruned - retired
    return f"{replayed} stored matches replay to their results, and their seeds fit{skipped}"


def _check_match(game: Game | RetiredRules, log: MatchLog) -> bool:
    """Raise if the match is damaged. Return False if no installed engine can replay it."""
    setup, ending = log.setup, log.ending
    if commitment(setup.seed, setup.id, setup.rules, setup.options) != setup.commitment:
        raise CheckFailedError("its seed does not fit its commitment")
    if log.pruned:
        return True
    match = replay(game, log)
    replayed_result = match.play.state.result
    if ending and ending.turns != len(log.moves):
        raise CheckFailedError(
            f"it ended after {ending.turns} moves, and its log has {len(log.moves)}"
        )
    if isinstance(match.play, BoardlessPlay):
        return False
    stored = ending.result if ending else None
    if replayed_result or stored is None or stored == ABORTED:
        fits = replayed_result == (None if stored == ABORTED else stored)
    elif stored.reason == "timeout" and setup.clock:
        fits = stored.winner == 1 - match.to_move
    else:
        winners = [None] if setup.sandbox else [0, 1]
        fits = stored.reason in ("resignation", "timeout") and stored.winner in winners
    if not fits:
        raise CheckFailedError(
            f"it is stored as {stored}, and its moves lead to {replayed_result or 'no result'}"
        )
    return True
