"""A node stops or is lost, and the others carry on."""

import asyncio
import threading

import pytest
from sqlalchemy import text

from duelhall_protocol import Refusal
from duelhall_server.cluster.broker import Broker
from duelhall_server.db.engine import for_writing
from duelhall_server.matches import match_store, ownership
from duelhall_server.matches.log import LogAppend, Move
from tests.support.wire import eventually, from_now, lose_next, start_match, until

pytestmark = pytest.mark.slow

LEASE_MS = 2500
CLOCK = {"initial_ms": 600_000, "increment_ms": 0}


@pytest.fixture(params=["drained", "lost"])
def remove(request, network):
    async def remove(node):
        if request.param == "drained":
            await node.stop()
        else:
            network.isolate(node)

    return remove


@pytest.fixture
async def server(start_server):
    return await start_server(lease_ms=LEASE_MS)


async def match_on(node, one, two, game="checkers", **terms):
    """Start matches until one runs on that node, and return its sockets and states."""
    while True:
        sockets, states = await start_match(one, two, game, **terms)
        if node.application.matches.running(states[0]["match"]):
            return sockets, states
        await one.must("resign", match=states[0]["match"])


async def clocks(server, node, match):
    spectator = await server.connect_to(node)
    await spectator.must("watch", match=match)
    return (await spectator.expect("state"))["clocks"]


async def stopped_clocks(server, node, match, tolerance_ms=0):
    """Return the clocks if they stay the same while time passes, and otherwise None."""
    before = await clocks(server, node, match)
    await asyncio.sleep(0.5)
    after = await clocks(server, node, match)
    return after if after == pytest.approx(before, abs=tolerance_ms) else None


async def test_a_match_goes_on_with_its_clocks_and_its_spectators(start_server, remove):
    server = await start_server(lease_ms=LEASE_MS, count=3)
    first, going, third = server.nodes
    players = await server.connect_to(going, "one"), await server.connect_to(first, "two")
    (one, two), (state, _) = await match_on(going, *players, clock=CLOCK)
    spectators = [await server.connect_to(node) for node in (first, third)]
    for spectator in spectators:
        await spectator.must("watch", match=state["match"])
    await one.move(state)
    await two.move(await two.expect("state", match=state["match"], turn=1))
    last = await two.expect("state", match=state["match"], turn=2)
    await remove(going)
    paused = await two.expect("state", match=state["match"], paused=True)
    assert paused["clocks"] == last["clocks"] and paused["seq"] > last["seq"]
    one = await server.connect_to(third, "one")
    await one.move(await one.expect("state", match=state["match"], turn=2))
    for socket in (two, *spectators):
        await socket.expect("state", match=state["match"], turn=3)


async def test_a_pending_move_goes_with_its_match_to_another_node(server, remove):
    staying, going = server.nodes
    players = await server.connect_to(going, "one"), await server.connect_to(staying, "two")
    sockets, (state, _) = await match_on(going, *players, "rock-paper-scissors", clock=CLOCK)
    (lost, kept), match = players, state["match"]
    await kept.move(state, "paper")
    await remove(going)
    paused = await kept.expect("state", match=match, paused=True)
    assert (paused["movers"], paused["last"]) == ([sockets.index(lost)], None)
    await (await server.connect_to(staying, "one")).move(state, "rock")
    wins = (await kept.expect("state", match=match, turn=1))["view"]["wins"]
    assert wins == [socket is kept for socket in sockets]


async def test_a_player_whose_node_has_gone_loses_no_time_until_they_are_back(server, remove):
    staying, going = server.nodes
    players = await server.connect_to(staying, "one"), await server.connect_to(going, "two")
    (one, _), (state, _) = await match_on(staying, *players, clock=CLOCK)
    match = state["match"]
    await remove(going)
    await one.move(state)
    await until(lambda: not staying.application.peers.streams)
    waiting = await eventually(lambda: stopped_clocks(server, staying, match))
    assert waiting[1] >= CLOCK["initial_ms"] - LEASE_MS / 8
    await server.connect_to(staying, "two")

    async def runs_again():
        return (await clocks(server, staying, match))[1] < waiting[1]

    await eventually(runs_again)


async def test_no_clock_runs_while_another_node_s_commit_hangs(server):
    first, second = server.nodes
    players = await server.connect_to(first, "one"), await server.connect_to(second, "two")
    _, (state, _) = await match_on(first, *players, clock=CLOCK)
    released = threading.Event()
    hanging = second.application.database.writer.write_batched(
        lambda *_: released.wait(60) and None, None
    )

    try:
        await eventually(lambda: stopped_clocks(server, first, state["match"], tolerance_ms=2))
    finally:
        released.set()
    await hanging


async def test_a_new_leader_keeps_everyone_s_place(server, remove):
    going, staying = server.nodes
    names = ["one", "two", "queued", "inviter"]
    one, two, queued, inviter = [await server.connect_to(staying, name) for name in names]
    leaver = await server.connect_to(going, "leaver")
    for bot in ("early", "late"):
        await server.bot_account(bot)
    early, late = [await server.connect_to(staying, bot) for bot in ("early", "late")]
    offer = await one.must("challenge", opponent="two", game="checkers")
    lost = await leaver.must("challenge", opponent="two", game="checkers")
    await queued.must("queue", game="arcomage")
    await one.must("queue", game="checkers")
    await one.must("leave_queue", game="checkers")
    invitation = (
        await server.http("POST", "/invitations", {"game": "checkers"}, by="inviter")
    ).json()
    await inviter.must("attend", invitation=invitation["id"])
    await early.must("join_ladder", ladder="tic-tac-toe")
    await server.settle()
    await remove(going)
    await two.must("accept", challenge=offer["challenge"])  # It waits for the new leader.
    await one.expect("state", challenge=offer["challenge"])
    await two.expect("challenge_closed", challenge=lost["challenge"], reason="withdrawn")
    assert (await server.get("/lobby"))["queues"] == [
        {"game": "arcomage", "seats": 2, "waiting": 1}
    ]
    await two.must("queue", game="arcomage")
    await queued.expect("state", ladder="arcomage-open")
    await two.must("attend", invitation=invitation["id"])
    await inviter.expect("state", challenge=invitation["id"])
    await late.must("join_ladder", ladder="tic-tac-toe")
    await early.expect("state", ladder="tic-tac-toe")


async def test_a_new_leader_keeps_an_early_acceptance(server, remove):
    going, staying = server.nodes
    one, two, three = [await server.connect_to(staying, name) for name in ("one", "two", "three")]
    leaver = await server.connect_to(going, "leaver")
    kept, lost = [
        (await each.must("challenge", opponents=["two", "three"], game="goofspiel"))["challenge"]
        for each in (one, leaver)
    ]
    for challenge in (kept, lost):
        await two.must("accept", challenge=challenge)
    await server.settle()
    await remove(going)
    await three.must("accept", challenge=kept)
    await two.expect("state", challenge=kept)
    await two.expect("challenge_closed", challenge=lost)


async def test_a_new_leader_keeps_a_rematch_and_a_correspondence_challenge(server, remove):
    going, staying = server.nodes
    players = [await server.connect_to(staying, name) for name in ("one", "two")]
    (first, second), (state, _) = await start_match(*players, "checkers")
    await first.must("resign", match=state["match"])
    rematch = (await first.must("rematch", match=state["match"]))["challenge"]
    stored = await first.must("challenge", opponent=second.name, game="checkers", clock={"days": 1})
    await server.settle()
    await remove(going)
    await second.must("accept", challenge=rematch)
    await second.expect("state", challenge=rematch, seat=0, series={"games": 1, "score": [1, 0]})
    await second.must("accept", challenge=stored["challenge"])
    await first.expect("state", challenge=stored["challenge"])


async def test_a_tournament_goes_on_under_a_new_leader_with_each_game_once(server, remove):
    going, staying = server.nodes
    cup = {"name": "cup", "game": "checkers", "starts_at": from_now(3000), "games": 3}
    await server.admin("POST", "/tournaments", cup)
    loser, winner = [await server.connect_to(staying, name) for name in ("loser", "winner")]
    for player in (loser, winner):
        await player.must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    await lose_next(loser, winner)
    await remove(going)
    for _ in range(2):
        await lose_next(loser, winner)
    await winner.expect("notice", code="finished")
    assert server.sql("SELECT count(*) FROM fixtures") == [(3,)]


async def test_an_ending_that_its_node_stored_and_never_told_reaches_everyone(server, network):
    staying, going = server.nodes
    players = await server.connect_to(going, "one"), await server.connect_to(staying, "two")
    (one, two), (state, _) = await match_on(going, *players, rated=True)
    spectator = await server.connect_to(staying)
    await spectator.must("watch", match=state["match"])
    network.isolate(going)
    await one.must("resign", match=state["match"])
    for socket in (two, spectator):
        assert (await socket.ending(state["match"]))["result"]["winner"] == 1
    assert not staying.application.directory.get(state["match"])


async def test_a_node_that_has_lost_its_lease_can_write_nothing_and_is_told(server, network):
    going, staying = server.nodes
    players = await server.connect_to(going, "one"), await server.connect_to(staying, "two")
    (one, two), (state, _) = await match_on(going, *players)
    network.isolate(going)
    await two.expect("state", match=state["match"], paused=True)
    move = {"match": state["match"], "turn": 0, "move": state["legal"][0]}
    assert await one.refused("move", **move) == "unavailable"
    assert await one.refused("resign", match=state["match"]) == "unavailable"
    assert (await server.http("POST", "/guests", url=going.url)).status_code == 503
    assert server.sql("SELECT * FROM moves") == []
    network.without_nats.clear()
    await asyncio.wait_for(going.retired.wait(), 60)


async def test_the_epoch_alone_keeps_out_an_earlier_owner(server):
    _, (state, _) = await start_match(*await server.pair(), "checkers")
    await server.stop()
    with for_writing(server.engine).begin() as db:
        epoch = db.scalar(text("SELECT epoch FROM matches"))
        late = LogAppend(state["match"], epoch, 0, [Move(0, 0, state["legal"][0], None)])
        assert ownership.take_orphans(db, 7, most=10) == {state["match"]}
        with pytest.raises(Refusal, match="taken this match over"):
            match_store.append(db, [late])
        match_store.append(db, [late._replace(epoch=epoch + 1)])
        assert db.scalar(text("SELECT count(*) FROM moves")) == 1
    server.engine.dispose()


async def test_an_outage_of_the_database_costs_no_node_its_lease(server, network):
    (mover, _), (state, _) = await start_match(*await server.pair())
    first, second = (node.application.peers.node_id for node in server.nodes)
    network.without_lease = {first, second}
    expired = "SELECT count(*) FROM nodes WHERE expires_at < now()"
    await until(lambda: server.sql(expired) == [(2,)])
    for node, left in ((first, 1), (second, 0)):
        network.without_lease.remove(node)
        await until(lambda left=left: server.sql(expired)[0][0] <= left)
    await mover.move(state)
    assert server.sql("SELECT count(*) FROM nodes") == [(2,)]
    assert server.sql("SELECT epoch FROM matches") == [(0,)]


@pytest.mark.parametrize("apart", [0, 1], ids=["the leader", "another"])
async def test_only_a_node_that_alone_has_no_nats_steps_down(
    start_server, network, monkeypatch, apart
):
    server = await start_server(lease_ms=1500)
    cut_off = network.without_nats = {node.application.peers.node_id for node in server.nodes}

    def is_connected(broker):
        return int(broker._subscription.subject.split(".")[1]) not in cut_off

    monkeypatch.setattr(Broker, "is_connected", property(is_connected))
    await asyncio.sleep(4)  # Longer than the two leases for which a node bears a partition.
    assert not any(node.retired.is_set() for node in server.nodes)
    cut_off.remove(server.nodes[1 - apart].application.peers.node_id)
    await asyncio.wait_for(server.nodes[apart].retired.wait(), 60)
    assert not server.nodes[1 - apart].retired.is_set()


async def test_when_nats_parts_the_nodes_the_leader_goes_on(server, network):
    leader, other = server.nodes
    network.without_nats.add(leader.application.peers.node_id)
    await asyncio.wait_for(other.retired.wait(), 60)
    assert not leader.retired.is_set()


async def test_a_start_that_nats_holds_up_is_not_made_twice(start_server, network):
    server = await start_server(lease_ms=60_000)
    leader, other = server.nodes
    cup = {"name": "cup", "game": "checkers", "starts_at": from_now(3000), "games": 1}
    await server.admin("POST", "/tournaments", cup)
    players = [await server.connect_to(other, name) for name in ("one", "two")]
    for player in players:
        await player.must("check_in", tournament="cup")
    await server.settle()
    network.loses = lambda: True
    starting = asyncio.create_task(
        server.admin("POST", "/tournaments/cup/start", {}, url=leader.url)
    )
    await until(lambda: leader.application.peers._calls)
    leader.application.peers._timeout_s = 0.2
    for _ in range(10):  # Time passes until the calls have timed out.
        await asyncio.sleep(0.1)
        leader.application.peers.heartbeat()
    assert (await server.http("POST", "/logout", by="one", url=leader.url)).status_code == 503
    network.loses = lambda: False
    for node in server.nodes:
        node.application.peers.heartbeat()
    await players[1].expect("state", tournament="cup")
    await starting
    assert server.sql("SELECT count(*) FROM matches") == [(1,)]


@pytest.mark.parametrize("kind", ["accept", "sandbox"])
async def test_a_request_that_the_lost_leader_carried_out_is_not_repeated(server, network, kind):
    leader, other = server.nodes
    one, two = [await server.connect_to(other, name) for name in ("one", "two")]
    offer = await one.must("challenge", opponent="two", game="checkers")
    announce = other.application.directory.announce
    other.application.directory.announce = lambda *listed: (
        network.isolate(leader),
        announce(*listed),
    )
    if kind == "accept":
        await two.must("accept", challenge=offer["challenge"])
    else:
        assert await two.refused("sandbox", game="token-battle") == "unavailable"
    await two.expect("state")
    assert server.sql("SELECT count(*) FROM matches") == [(1,)]


async def test_no_clock_runs_until_a_new_leader_has_opened_the_lobby(start_server):
    server = await start_server(count=3)
    going, *others = server.nodes
    players = [
        await server.connect_to(node, name)
        for node, name in zip(others, ["one", "two"], strict=True)
    ]
    tries, may_open = [], asyncio.Event()
    for node in others:

        async def open_late(real=node.application.director.open):
            tries.append(real)
            assert len(tries) > 1, "the first try fails"
            await may_open.wait()
            await real()

        node.application.director.open = open_late
    _, (state, _) = await start_match(*players, clock=CLOCK)
    await going.stop()
    await until(lambda: len(tries) == 2)
    before = [node.application.database.stalls.play_time_ms() for node in others]
    assert await stopped_clocks(server, others[0], state["match"], tolerance_ms=2)
    assert [node.application.database.stalls.play_time_ms() for node in others] == before
    may_open.set()
    await players[0].must("queue", game="arcomage")


async def test_a_correspondence_match_keeps_its_clock_and_its_draw_offer(server, remove):
    staying, going = server.nodes
    players = await server.connect_to(going, "one"), await server.connect_to(staying, "two")
    _, (state, _) = await match_on(going, *players, clock={"days": 3})
    await players[1].must("offer_draw", match=state["match"])
    offered = await players[1].expect("state", match=state["match"])
    with for_writing(staying.engine).begin() as db:
        db.execute(text("UPDATE matches SET turn_began_ms = turn_began_ms - 86400000"))
    await remove(going)
    taken = await players[1].expect("state", match=state["match"])
    assert taken["seq"] > offered["seq"] and taken["draw_offers"] == [1] and "paused" not in taken
    assert [round(left / 86_400_000, 1) for left in taken["clocks"]] == [2, 3]
    await (await server.connect_to(staying, "one")).move(state)
    await players[1].expect("state", match=state["match"], turn=1)
