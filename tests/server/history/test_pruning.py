"""Pruning deletes the moves of old matches and nothing else."""

import json
from datetime import UTC, datetime

from duelhall_ops.audit.replays import check_replays
from duelhall_server.history import pruning
from tests.support.wire import play_match, start_match


async def test_pruning_drops_old_moves_and_keeps_results_cards_and_running_matches(server):
    players = await server.pair()
    (_, moved, *_), _ = await play_match(*players, rated=True)
    (mover, _), (running, _) = await start_match(*players)
    await mover.move(running)
    cut = datetime.now(UTC)
    (*_, recent), _ = await play_match(*players)
    paths = (
        "/matches",
        "/ladders/token-battle-open",
        f"/matches/{recent['match']}",
        f"/matches/{running['match']}",
    )
    before = [await server.get(path) for path in paths]
    assert pruning.count_prunable(server.engine, cut) == pruning.prune(server.engine, cut) == 1
    assert pruning.prune(server.engine, cut) == 0
    await server.restart()
    assert [await server.get(path) for path in paths] == before
    old = await server.get(f"/matches/{moved['match']}")
    assert (old["moves"], old["pruned"]) == ([], True)
    assert "pruned" in (await server.http("GET", f"/matches/{old['id']}/states")).json()["message"]
    assert "pruned" in (await (await server.connect()).ask("watch", match=old["id"]))["message"]
    by_card = await server.get(f"/matches?card={moved['last']['events'][0]['card']}")
    assert old["id"] in json.dumps(by_card)
    with server.engine.connect() as db:
        assert check_replays(db).endswith("1 more have been pruned")
