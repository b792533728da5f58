"""An operator loads pools of cards, tries them, and makes one the default."""

import pytest

from duelhall_games import Ratios, load_game
from duelhall_games.cards.named_pools import named_pool
from duelhall_games.cards.pool_files import pool_text, read_pool
from tests.support.wire import play_match, start_match

pytestmark = pytest.mark.on_nodes

BATTLE = load_game("token-battle")
REMOVED_CARD = BATTLE.decks.starter()[0][0]
CARDS = pool_text(BATTLE).replace(f"\n{REMOVED_CARD},", "\nnewcomer,")
EDITED = read_pool(BATTLE, CARDS.encode())
POOL = "/pools/token-battle/spring"


async def test_a_loaded_pool_can_be_tried_but_is_not_the_default(server):
    one, two = await server.pair()
    effect = await server.admin("PUT", POOL, {"cards": CARDS})
    assert effect == {"rules": EDITED.rules_hash, "cards": 67, "broken_decks": 3, "code_page": None}
    trial = {"game": "token-battle", "pool": "spring"}
    assert await one.refused("sandbox", **trial) == "illegal_deck"
    assert await one.refused("sandbox", game="token-battle", pool="autumn") == "not_found"
    assert (
        await one.refused("challenge", opponent="two", rated=True, deck="random", **trial)
        == "forbidden"
    )
    await one.must("sandbox", **trial, deck=EDITED.decks.starter())
    assert (await one.expect("state"))["rules"] == EDITED.rules_hash

    offer = await one.must("challenge", opponent="two", deck="random", **trial)
    assert (await two.expect("challenged"))["pool"] == "spring"
    await two.must("accept", challenge=offer["challenge"], deck="random")
    invitation = (
        await server.http("POST", "/invitations", trial | {"deck": "random"}, by="one")
    ).json()
    for player in (one, two):
        await player.must("attend", invitation=invitation["id"], deck="random")
    assert [(await two.expect("state"))["rules"] for _ in range(2)] == [EDITED.rules_hash] * 2
    assert (await start_match(one, two))[1][0]["rules"] == BATTLE.rules_hash


async def test_a_new_default_flags_decks_loses_none_and_leaves_old_matches_alone(server):
    one, two = await server.pair()
    (*_, old), _ = await play_match(one, two)
    (mover, _), (running, _) = await start_match(one, two)
    (deck,) = (await server.get("/decks", by="one"))["decks"]
    await server.admin("PUT", POOL, {"cards": CARDS})
    await server.admin("POST", f"{POOL}/default")
    await server.restart()

    (flagged,) = (await server.get("/decks", by="one"))["decks"]
    assert flagged["cards"] == deck["cards"] and REMOVED_CARD in flagged["problems"][0]
    assert (await server.get(f"/matches/{old['match']}/states", by=old["players"][0]))["states"][
        -1
    ]["view"] == old["view"]
    await (await server.connect(mover.name)).move(running)
    newcomers = await server.connect("three"), await server.connect("four")
    assert (await start_match(*newcomers, rated=True))[1][0]["rules"] == EDITED.rules_hash
    for method, body in [("DELETE", None), ("PUT", {"cards": CARDS})]:
        assert (await server.try_admin(method, POOL, body)).status_code == 403

    await server.admin("POST", "/pools/token-battle/shipped/default")
    await server.admin("DELETE", POOL)
    assert (await server.get("/decks", by="one"))["decks"] == [deck]
    assert await server.get(f"/rules/{EDITED.rules_hash}") == EDITED.rules


async def test_the_built_in_pool_is_played_by_name_and_gives_way_to_an_operator_s(server):
    one = await server.connect("one")
    address, (_, balanced, ratios) = "/pools/token-battle/balanced", named_pool(BATTLE, "balanced")
    await one.must("sandbox", game="token-battle", pool="balanced")
    rules = (await one.expect("state"))["rules"]
    assert rules == balanced.rules_hash != BATTLE.rules_hash
    assert "or less" in (await server.get(f"/rules/{rules}/guide"))["cards"]["turret"]["text"]
    assert (await server.get("/games/token-battle/ratios?pool=balanced"))["games"] == ratios.games
    assert "comes with the game" in (await server.try_admin("DELETE", address)).text

    async def offer():
        return (await server.get("/games"))["games"][-1]

    await server.admin("PUT", address, {"cards": CARDS})
    replaced = await offer()
    assert replaced["pools"]["balanced"] == EDITED.rules_hash
    assert replaced["built_in_pools"] == ["shipped"]
    await server.admin("DELETE", address)
    await server.admin("POST", f"{address}/default")
    await server.restart()
    assert ((default := await offer())["pool"], default["rules"]) == ("balanced", rules)


async def test_a_waiting_player_whose_deck_breaks_is_told_and_the_rest_play_on(server):
    await server.admin("PATCH", "/ladders/token-battle", {"paused": True})
    broken, *unaffected = [await server.bot(name) for name in ("broken", "one", "two")]
    await broken.must("join_ladder", ladder="token-battle")
    await broken.must("queue", game="token-battle")
    for bot in unaffected:
        await bot.must("join_ladder", ladder="token-battle", deck="random")
    await server.admin("PUT", POOL, {"cards": CARDS})
    await server.admin("POST", f"{POOL}/default")
    for _ in range(2):
        assert REMOVED_CARD in (await broken.expect("notice", code="dismissed"))["message"]
    await server.admin("PATCH", "/ladders/token-battle", {"paused": False})
    assert (await unaffected[0].expect("state"))["rules"] == EDITED.rules_hash


async def test_a_bad_pool_or_another_s_ratios_are_refused_by_cause(server):
    for body, cause in [
        ({"cards": CARDS.replace("Column Strike,3", "Column Strike,x")}, "row 3, column value"),
        ({"cards": CARDS, "ratios": BATTLE.ratios().model_dump()}, "of other cards"),
    ]:
        assert cause in (await server.try_admin("PUT", POOL, body)).json()["message"]
    assert "no cards" in (await server.try_admin("PUT", "/pools/checkers/x", {"cards": CARDS})).text
    assert [list(game["pools"]) for game in (await server.get("/games"))["games"]] == [
        ["shipped"],
        *[[]] * 4,
        ["shipped", "balanced"],
    ]


async def test_ratios_come_with_a_pool_and_complete_a_deck(server):
    assert (await server.get("/games/token-battle/ratios"))["cards"] == BATTLE.ratios().of_cards()
    ratios = Ratios.even(EDITED.rules_hash, list(EDITED.pool.cards)).model_dump() | {"games": 9}
    for given, games in [(None, 0), (ratios, 9)]:
        await server.admin("PUT", POOL, {"cards": CARDS, "ratios": given})
        assert (await server.get("/games/token-battle/ratios?pool=spring"))["games"] == games
        draft = {"cards": [[], ["newcomer"]], "pool": "spring"}
        cards = (await server.http("POST", "/games/token-battle/complete-deck", draft)).json()[
            "cards"
        ]
        assert cards[1][0] == "newcomer" and EDITED.decks.problems(cards) == []
    exported = await server.http("GET", "/games/token-battle/cards?pool=spring")
    assert read_pool(BATTLE, exported.content).rules == EDITED.rules
