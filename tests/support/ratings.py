"""Rated results for tests, and ratings worked out again from a server's public history."""

from datetime import datetime

from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match
from tests.support.wire import start_match


async def lose(loser, winner, game="tic-tac-toe"):
    """Resign a rated match after enough moves for the winner to gain, and return its id."""
    sockets, states = await start_match(loser, winner, game, rated=True)
    match = states[0]["match"]
    for turn in range(1, 5):
        await sockets[states[0]["to_move"]].move(states[states[0]["to_move"]])
        states = [await socket.expect("state", match=match, turn=turn) for socket in sockets]
    await loser.must("resign", match=match)
    for socket in sockets:
        await socket.ending(match)
    return match


def check_chain(history, owner_of=lambda name: name):
    """Check each match's ratings against the rules, oldest first. Return the final ratings."""
    records = {}
    for match in history:
        if not match["rated"]:
            assert [side["rating_after"] for side in match["seats"]] == [None] * len(match["seats"])
            continue
        sides = [RatedPlayer(owner_of(n), records.get(n, RatingRecord())) for n in match["players"]]
        ended = datetime.fromisoformat(match["finished_at"])
        result = FinishedMatch(
            match["result"]["ranks"], match["result"]["reason"], match["turns"], ended
        )
        for side, change in zip(match["seats"], rate_match(sides, result), strict=True):
            assert side["rating_before"] == change.before.rating
            assert side["rating_after"] == change.after.rating.rating
            records[side["name"]] = change.after
    return {name: record.rating for name, record in records.items()}
