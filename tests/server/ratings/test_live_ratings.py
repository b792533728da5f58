"""A server stores one rating for each account, and updates it match by match."""

import pytest

from tests.support.ratings import check_chain, lose
from tests.support.wire import start_match

pytestmark = pytest.mark.on_nodes


async def test_fifty_matches_that_end_together_chain_their_ratings(server):
    busy = await server.bot("busy")
    rivals = [await server.bot(f"rival{number}", owner="club") for number in range(5)]
    matches = [
        (rival, (await start_match(busy, rival, rated=True))[1][0]["match"])
        for rival in rivals
        for _ in range(10)
    ]
    for number, (rival, match) in enumerate(matches):
        await (rival if number % 3 else busy).send(type="resign", match=match)
    for _, match in matches:
        await busy.ending(match)

    history = (await server.get("/matches?limit=50"))["matches"]
    ratings = check_chain(history[::-1], owner_of=lambda name: name.rstrip("01234"))
    standings = (await server.get("/ladders/token-battle-open"))["standings"]
    assert {row["name"]: row["rating"] for row in standings} == {
        name: rating.rating for name, rating in ratings.items()
    }
    order = [(row["provisional"], 2 * row["deviation"] - row["rating"]) for row in standings]
    assert len(history) == 50 and order == sorted(order)


async def test_an_account_has_one_rating_whatever_its_label(server):
    """Going back to an old label sheds none of the losses in between."""
    sides = []
    for number, version in enumerate(("v1", "v2", "v1")):
        players = await server.connect(f"rival{number}"), await server.bot("robot", version=version)
        match = await lose(*(players[::-1] if number else players))
        seats = (await server.get(f"/matches/{match}"))["seats"]
        sides.append(next(side for side in seats if side["name"] == "robot"))
    assert [s["rating_before"] for s in sides] == [1500, *(s["rating_after"] for s in sides[:2])]
    assert sides[0]["rating_after"] > sides[1]["rating_after"] > sides[2]["rating_after"]
    standings = (await server.get("/ladders/tic-tac-toe-open"))["standings"]
    (row,) = [row for row in standings if row["name"] == "robot"]
    assert (row["version"], row["games"], row["rating"]) == ("v1", 3, sides[2]["rating_after"])


async def test_a_rating_is_provisional_until_it_has_settled(server):
    one, two = await server.pair()
    marks = []
    for number in range(16):
        await lose(*((one, two) if number % 2 else (two, one)))
        marks.append((await server.get("/ladders/tic-tac-toe-open"))["standings"][0]["provisional"])
    assert marks[0] and not marks[-1] and marks == sorted(marks, reverse=True)
