"""An account's saved decks, and how they are checked and played."""

from duelhall_games import load_game
from tests.support.wire import start_match

STARTER = load_game("token-battle").decks.starter()
OTHER = [["turret", "shell"], ["beacon", "boulder"], ["bonfire", "colossus"], STARTER[3]]


async def save(server, name, cards, by="one"):
    await server.account(by)
    deck = {"game": "token-battle", "name": name, "cards": cards}
    return await server.http("POST", "/decks", deck, by=by)


async def deck_in_play(one, two, **terms):
    sockets, states = await start_match(one, two, **terms)
    seat = sockets.index(one)
    return states[seat]["view"]["stacks"][seat]


async def test_a_new_account_has_the_starter_deck(server):
    assert await deck_in_play(*await server.pair()) == STARTER
    (deck,) = (await server.get("/decks", by="one"))["decks"]
    assert (deck["cards"], deck["selected"], deck["problems"]) == (STARTER, True, [])


async def test_a_deck_is_saved_renamed_selected_played_and_deleted(server):
    players = await server.pair()
    path = f"/decks/{(await save(server, 'Draft', OTHER)).json()['id']}"
    await server.http("PATCH", path, {"name": " <b>Żółw</b> "}, by="one")
    assert await deck_in_play(*players, deck="<b>Żółw</b>") == OTHER
    assert await deck_in_play(*players) == STARTER
    await server.http("PATCH", path, {"selected": True}, by="one")
    decks = (await server.get("/decks?game=token-battle", by="one"))["decks"]
    assert [(d["name"], d["selected"]) for d in decks] == [
        ("Starter", False),
        ("<b>Żółw</b>", True),
    ]
    assert await deck_in_play(*players) == OTHER

    assert (await server.http("DELETE", path, by="one")).status_code == 204
    assert await deck_in_play(*players) == STARTER
    await server.restart()
    resumed = await (await server.connect("one")).rest()
    assert [s["view"]["stacks"][s["seat"]] for s in resumed].count(OTHER) == 2


async def test_an_illegal_deck_is_saved_says_why_and_cannot_be_played(server):
    one, _ = await server.pair()
    saved = await save(server, "Draft", [["turret", "turret"], ["wizard"]])
    problems = saved.json()["problems"]
    assert saved.status_code == 201 and len(problems) == 4
    answer = await one.ask("challenge", opponent="two", game="token-battle", deck="Draft")
    assert answer["code"] == "illegal_deck" and all(p in answer["message"] for p in problems)
    assert answer["message"].startswith("your deck 'Draft' cannot be played: ")
    mended = await server.http("PATCH", f"/decks/{saved.json()['id']}", {"cards": OTHER}, by="one")
    assert mended.json()["problems"] == []


async def test_deck_names_that_are_refused(server):
    for name, status in [("Starter", 409), (" ", 400), ("random", 400), ("a\nb", 400)]:
        assert (await save(server, name, OTHER)).status_code == status
    path = f"/decks/{(await save(server, 'Mine', OTHER)).json()['id']}"
    assert (await server.http("PATCH", path, {"name": "Starter"}, by="one")).status_code == 409


async def test_nobody_reaches_another_s_deck(server):
    await server.account("two")
    path = f"/decks/{(await save(server, 'Mine', OTHER)).json()['id']}"
    for method, body in [("GET", None), ("PATCH", {"name": "Stolen"}), ("DELETE", None)]:
        assert (await server.http(method, path, body, by="two")).status_code == 404
    assert (await server.get(path, by="one"))["name"] == "Mine"


async def test_random_decks_differ_and_are_legal(server):
    decks = [(await server.get("/games/token-battle/random-deck"))["cards"] for _ in range(2)]
    assert decks[0] != decks[1]
    verdict = await server.http("POST", "/games/token-battle/check-deck", {"deck": decks[0]})
    assert verdict.json() == {"problems": []}
    assert (await server.http("GET", "/games/arcomage/random-deck")).status_code == 404
