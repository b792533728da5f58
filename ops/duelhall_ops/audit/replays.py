"""The check `replays`: stored matches replay to their results, and seeds fit their commitments."""

from functools import cache

from msgspec.structs import replace
from sqlalchemy import Connection

from duelhall_games import Game
from duelhall_games.contract import hash_of_rules
from duelhall_games.play import Play
from duelhall_games.ranking import with_seats_out
from duelhall_games.registry import RetiredRules, rules_for_reading
from duelhall_ops.audit.server import CheckFailedError
from duelhall_protocol import commitment
from duelhall_server.matches import match_store
from duelhall_server.matches.log import ABORTED, AGREED_DRAW, MatchLog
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
    is_whole = isinstance(match.play, Play) and len(match.moves) == len(log.moves)
    # Without the rules there is no telling whether the last step was complete.
    turns = [match.turn] if is_whole else [log.steps_begun, log.steps_begun - 1]
    if ending and ending.turns not in turns:
        raise CheckFailedError(f"it ended after {ending.turns} turns, and its log has {turns[0]}")
    if not isinstance(match.play, Play):
        return False
    if not _fits(match.play, log):
        stored = f"{ending.result} with the ranks {list(ending.ranks)}" if ending else "running"
        raise CheckFailedError(
            f"it is stored as {stored}, and its moves lead to {match.play.result or 'no result'}"
        )
    return True


def _fits(play: Play, log: MatchLog) -> bool:
    """Return whether the stored ending, or the lack of one, can follow the log's last entry."""
    if not (ending := log.ending):
        return not play.result
    if ending.result == ABORTED:
        return not play.result and set(ending.ranks) == {1}
    if ending.result == AGREED_DRAW:
        ranks = dict.fromkeys(range(play.seat_count), 1) | {out.seat: out.rank for out in play.out}
        return not play.result and ending.ranks == tuple(ranks.values())
    if not play.result:
        # Only a departure can have ended it, and that is not in the log.
        reason, winner = ending.result.reason, ending.result.winner
        left = [seat for seat in range(play.seat_count) if seat != winner and not play.is_out(seat)]
        if reason == "timeout":
            is_possible = not log.setup.clock or set(left) <= set(play.movers)
        else:
            is_possible = reason == "resignation" and len(left) == 1
        if not is_possible:
            return False
        play = replace(play, out=with_seats_out(play.out, left, reason, play.seat_count))
    return (play.result, tuple(play.ranks)) == (ending.result, ending.ranks)
