"""An operator aborts a running match, and can void only a finished one."""

from tests.support.wire import start_match

REASON = {"reason": "shared code"}


async def test_an_aborted_match_has_no_winner_and_no_rating(server):
    (one, _), (state, _) = await start_match(*await server.pair(), rated=True)
    path = f"/matches/{state['match']}"
    assert "abort it" in (await server.try_admin("POST", f"{path}/void", REASON)).json()["message"]
    await server.admin("POST", f"{path}/abort", REASON)
    assert (await one.ending(state["match"]))["result"] == {
        "winner": None,
        "reason": "aborted",
        "ranks": [1, 1],
    }
    assert (await server.get("/ladders/token-battle-open"))["standings"] == []
    assert "void it" in (await server.try_admin("POST", f"{path}/abort", REASON)).json()["message"]
