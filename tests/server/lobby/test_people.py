"""What the clients for people stand on: guests, invitations, the sandbox, previews and replays."""

import asyncio
import json
import re
from datetime import timedelta

import pytest

from duelhall_ops.audit.replays import check_replays
from duelhall_server.app.listener import lan_urls, listen
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import invitations
from tests.support.ratings import lose
from tests.support.wire import GAMES, concede, play_match, start_match

pytestmark = pytest.mark.on_nodes


async def guest(server):
    entered = (await server.http("POST", "/guests")).json()
    server.tokens[entered["name"]] = entered["token"]
    return await server.connect(entered["name"])


async def invite(server, by, **terms):
    answer = await server.http("POST", "/invitations", {"game": "token-battle", **terms}, by=by)
    return answer.raise_for_status().json()["id"]


async def test_a_guest_who_registers_keeps_decks_settings_and_history(server):
    visitor, rival = await guest(server), await server.connect("rival")
    name = visitor.name
    assert await server.get("/me", by=name) == {"name": name, "kind": "human", "guest": True}
    assert (await server.http("POST", "/bots", {"name": "robot"}, by=name)).status_code == 403
    match = await concede(visitor, rival)
    await server.http("PATCH", "/settings", {"theme": "dark"}, by=name)
    decks = await server.get("/decks", by=name)

    async def register(chosen):
        body = {"name": chosen, "password": "long enough"}
        return (await server.http("POST", "/me/registration", body, by=name)).status_code

    assert [await register(n) for n in ("Rival", "member", "again")] == [409, 200, 403]
    assert await visitor.close_code() == 1012
    signed_in = await server.http("POST", "/login", {"name": "member", "password": "long enough"})
    server.tokens["member"] = signed_in.json()["token"]
    assert await server.get("/decks", by="member") == decks
    assert (await server.get("/settings", by="member"))["theme"] == "dark"
    assert [m["id"] for m in (await server.get("/matches?player=member"))["matches"]] == [match]
    assert [player["name"] for player in (await server.get("/lobby"))["players"]] == ["rival"]


async def test_an_invitation_outlasts_a_restart_and_starts_once_when_both_are_there(server):
    await server.account("host")
    invitation = await invite(server, "host", options={"stacks": "open"}, clock=None)
    await server.restart()
    friends = [await guest(server), await guest(server)]
    for friend in friends:
        await friend.must("attend", invitation=invitation)
    assert [await friend.rest() for friend in friends] == [[], []]
    await (host := await server.connect("host")).must("attend", invitation=invitation)
    state = await friends[0].expect("state", challenge=invitation, options={"stacks": "open"})
    assert (await server.get(f"/invitations/{invitation}"))["match"] == state["match"]
    await friends[1].expect("invitation_closed", invitation=invitation, reason="taken")
    assert await friends[0].rest() == []
    for late in (host, friends[1]):
        assert await late.refused("attend", invitation=invitation) == "not_found"


async def test_an_invitation_needs_its_host_there_and_does_not_pair_their_tabs(server):
    host, tab, friend = [await server.connect(name) for name in ("host", "host", "friend")]
    invitation = await invite(server, "host")
    for socket in (host, tab):
        await socket.must("attend", invitation=invitation)
    for socket in (host, tab):
        await socket.must("leave_invitation")
    await friend.must("attend", invitation=invitation)
    assert [message.get("code") for message in await host.rest()] == ["invitation_accepted"]
    path = f"/invitations/{invitation}"
    assert (await server.http("DELETE", path, by="friend")).status_code == 403
    assert (await server.http("DELETE", path, by="host")).status_code == 204
    await friend.expect("invitation_closed", invitation=invitation, reason="withdrawn")
    assert await host.refused("attend", invitation=invitation) == "not_found"


async def test_an_invitation_expires_and_tells_whoever_waits_at_it(server):
    host = await server.connect("host")
    invitation = await invite(server, "host")
    soon = utc_now() + timedelta(seconds=1.5)
    with server.engine.begin() as db:
        db.execute(invitations.update().values(expires_at=soon))
    await host.must("attend", invitation=invitation)
    await host.expect("invitation_closed", invitation=invitation, reason="expired")
    await asyncio.sleep((soon - utc_now()).total_seconds())
    assert "expired" in (await host.ask("attend", invitation=invitation))["message"]
    assert await server.get("/invitations", by="host") == {"invitations": []}


async def test_only_open_invitations_are_listed_and_count_against_the_limit(start_server):
    server = await start_server(invitations_per_account=2)
    sockets = await server.pair()
    spent, kept = await invite(server, "one"), await invite(server, "one")
    await invite(server, "two")
    refused = await server.http("POST", "/invitations", {"game": "arcomage"}, by="one")
    assert refused.status_code == 429
    for socket in sockets:
        await socket.must("attend", invitation=spent)
    newest = await invite(server, "one")
    listed = (await server.get("/invitations", by="one"))["invitations"]
    assert [invitation["id"] for invitation in listed] == [newest, kept]


async def test_a_sandbox_has_one_player_and_stays_out_of_the_lists(server):
    one = await server.connect("one")
    assert await one.refused("sandbox", game="arcomage") == "not_found"
    left = (await one.must("sandbox", game="token-battle"))["match"]
    assert (await server.get("/lobby"))["matches"] == []
    await one.must("resign", match=left)
    assert (await one.ending(left))["result"] == {"winner": None, "reason": "resignation"}
    match = (await one.must("sandbox", game="token-battle", deck="random"))["match"]
    last = (await one.play_out(await one.expect("state", match=match)))[-1]
    assert (last["players"], last["result"]["winner"]) == (["one"], 0)
    assert (await server.get("/matches"))["matches"] == []
    with server.engine.connect() as db:
        assert check_replays(db).startswith("2 stored")


async def test_a_preview_says_what_the_move_then_does_and_changes_nothing(server):
    players = await server.pair()
    for game in GAMES:
        (mover, other), (state, _) = await start_match(*players, game)
        asked = {"match": state["match"], "turn": 0, "moves": state["legal"][:36]}
        assert await other.refused("preview", **asked) == "not_your_turn"
        assert await mover.refused("preview", **asked | {"moves": ["x"]}) == "illegal_move"
        previews = (await mover.must("preview", **asked))["previews"]
        assert [preview["move"] for preview in previews] == asked["moves"]
        await mover.move(state)
        after = await mover.expect("state", match=state["match"])
        assert (after["last"]["events"], after["info"]) == (
            previews[0]["events"],
            previews[0]["info"],
        )


async def test_a_match_s_states_are_those_that_its_reader_was_or_would_have_been_sent(server):
    sent, _ = await play_match(*await server.pair(), "arcomage", clock=None)
    path = f"/matches/{sent[0]['match']}/states"
    assert (await server.get(path, by=sent[0]["players"][0]))["states"] == sent
    assert "'hand'" not in str(await server.get(path))


async def test_the_lobby_lists_who_is_here_what_they_play_and_who_waits(server):
    one, two = await server.pair()
    await server.bot("robot", games=["arcomage"])
    _, (state, _) = await start_match(one, two)
    await one.must("queue", game="arcomage")
    lobby = await server.get("/lobby")
    assert lobby["players"][0] == {"name": "robot", "kind": "bot", "games": ["arcomage"]}
    assert [match["id"] for match in lobby["matches"]] == [state["match"]]
    assert (lobby["house"], lobby["queued"]) == ([], dict.fromkeys(GAMES, 0) | {"arcomage": 1})


async def test_a_profile_has_a_record_and_a_rating_curve(server):
    one, robot = await server.connect("one"), await server.bot("robot", owner="maker")
    matches = [await lose(*pair, "token-battle") for pair in [(one, robot)] * 2 + [(robot, one)]]
    profile = await server.get("/players/ROBOT")
    assert (profile["owner"], profile["ladders"]) == ("maker", ["token-battle-open"])
    assert profile["records"] == [{"game": "token-battle", "wins": 2, "draws": 0, "losses": 1}]
    points = (await server.get("/players/robot/ratings/token-battle-open"))["points"]
    assert [point["match"] for point in points] == matches
    assert points[0]["rating"] < points[1]["rating"] > points[2]["rating"]


async def test_a_guide_has_text_for_every_card_and_ending(server):
    for game in (await server.get("/games"))["games"]:
        guide = await server.get(f"/rules/{game['rules']}/guide")
        cards = (await server.get(f"/rules/{game['rules']}")).get("cards", [])
        assert list(guide["cards"]) == [card["id"] for card in cards]
        assert not [c for c in guide["cards"].values() if re.search(r"self|[{;&<>=]", c["text"])]
        assert {"resignation", "timeout", "aborted"} < set(guide["endings"])
        for name, values in game["options"].items():
            assert list(guide["options"].pop(name)) == [json.dumps(v).strip('"') for v in values]
        assert guide["options"] == {}


def test_only_a_server_on_every_interface_has_addresses_for_the_lan():
    with listen("127.0.0.1", 0) as local, listen("0.0.0.0", 0) as everywhere:
        assert lan_urls(local) == []
        assert not [url for url in lan_urls(everywhere) if "127." in url or "0.0.0.0" in url]
