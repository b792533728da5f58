"""One socket's moves in different matches share a commit, and its other requests keep order."""

import threading

import numpy

from duelhall_protocol import CloseCode
from duelhall_server.matches import handler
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


async def test_a_request_that_waits_behind_a_move_is_dropped_if_its_socket_is_shut_out(server):
    (mover, other), (state, _) = await start_match(*await server.pair())
    application, may_commit = server.application, threading.Event()
    running = application.matches.running(state["match"])
    (connection,) = application.connections.for_account(running.match.setup.players[0].account_id)
    rate = application.session_services.limiter.requests
    charged = []
    real_charge = rate.charge
    rate.charge = lambda key, cost: (charged.append(key), real_charge(key, cost))

    application.database.writer.submit(lambda db: may_commit.wait())
    try:
        await mover.send(type="move", match=state["match"], turn=0, move=state["legal"][0])
        await mover.send(type="resign", match=state["match"])
        await until(lambda: connection.id in charged)
        connection.close(CloseCode.REFUSED, "its token is revoked")
    finally:
        may_commit.set()

    await other.expect("state", turn=1)
    await other.must("resign", match=state["match"])
    assert (await other.ending(state["match"]))["result"]["winner"] == 0


async def test_an_answer_that_cannot_be_encoded_is_an_error_and_the_socket_goes_on(
    server, monkeypatch
):
    (mover, _), (state, _) = await start_match(*await server.pair())
    monkeypatch.setattr(handler, "preview_moves", lambda *_: [{"info": numpy.int64(1)}])
    assert await mover.refused("preview", match=state["match"], turn=0, moves=[]) == "internal"
    await mover.move(state)
