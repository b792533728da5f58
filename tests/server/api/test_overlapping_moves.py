"""One socket's moves in different matches share a commit, and its other requests keep order."""

import threading

from tests.support.wire import start_match, until


async def test_moves_in_two_matches_wait_for_the_same_commit_and_a_resignation_for_both(server):
    pair = await server.pair()
    first_moves = {socket: [] for socket in pair}
    for _ in range(3):
        (mover, _), (state, _) = await start_match(*pair)
        first_moves[mover].append({"match": state["match"], "turn": 0, "move": state["legal"][0]})
    mover = max(pair, key=lambda socket: len(first_moves[socket]))
    one, other = first_moves[mover][:2]
    application, may_commit = server.application, threading.Event()

    application.database.writer.submit(lambda db: may_commit.wait())
    try:
        await mover.send(type="move", id=101, **one)
        await mover.send(type="move", id=102, **other)
        await mover.send(type="resign", id=103, match=other["match"])
        await until(lambda: application.matches.running(other["match"])._is_writing)
        assert application.matches.running(one["match"]).match.turn == 0
    finally:
        may_commit.set()

    await mover.expect("ok", id=103)
    answers = [each for each in mover.unread if each.get("id") in (101, 102)]
    assert answers == [{"type": "ok", "id": 101}, {"type": "ok", "id": 102}]
    assert (await mover.ending(other["match"]))["turn"] == 1
