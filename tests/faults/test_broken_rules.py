"""A game's code can fail in any of its methods, or give nonsense. That costs no other game."""

import pytest

from duelhall_games import Result, load_game
from tests.support.nim import Nim, NimState
from tests.support.wire import from_now, start_match

ABORTED = {"winner": None, "reason": "aborted", "ranks": [1, 1]}


def crash(*_):
    raise ZeroDivisionError("a bug in the rules")


def from_the_first_move(monkeypatch, method, broken):
    real = getattr(NimState, method)
    monkeypatch.setattr(NimState, method, lambda state: (broken if state.turn else real)(state))


def playing_to(**fields):
    real = NimState.play

    def play(state, *arguments):
        real(state, *arguments)
        for name, value in fields.items():
            setattr(state, name, value)

    return play


BUGS = {
    "moves raises": lambda patch: from_the_first_move(patch, "moves", crash),
    "position raises": lambda patch: from_the_first_move(patch, "position", crash),
    "info raises": lambda patch: from_the_first_move(patch, "info", crash),
    "remember raises": lambda patch: patch.setattr(Nim, "remember", crash),
    "card_played raises": lambda patch: patch.setattr(Nim, "card_played", crash),
    "no move and no result": lambda patch: from_the_first_move(patch, "moves", lambda _: []),
    "a third seat to move": lambda patch: patch.setattr(NimState, "play", playing_to(to_move=2)),
    "a third seat wins": lambda patch: patch.setattr(
        NimState, "play", playing_to(result=Result(2, "last-stick"))
    ),
    "a view that cannot be sent": lambda patch: from_the_first_move(
        patch, "position", lambda _: {"sticks": object()}
    ),
}


async def test_any_failure_on_a_move_aborts_that_match_unrated(start_server, monkeypatch):
    server = await start_server(games=[Nim()])
    players = await server.pair()
    for bug, plant in BUGS.items():
        (mover, other), (state, _) = await start_match(*players, "nim", rated=True)
        with monkeypatch.context() as patch:
            plant(patch)
            await mover.send(type="move", match=state["match"], turn=0, move="1")
            await mover.rest()
            stored = await server.get(f"/matches/{state['match']}")
            assert (stored["result"], stored["rated"]) == (ABORTED, False), bug
            assert (await other.ending(state["match"]))["result"] == ABORTED


async def test_a_failing_preview_is_no_way_out_of_a_match(start_server, monkeypatch):
    server = await start_server(games=[Nim()])
    (mover, _), (state, _) = await start_match(*await server.pair(), "nim", rated=True)
    monkeypatch.setattr(Nim, "sample", crash)
    assert await mover.refused("preview", match=state["match"], turn=0, moves=["1"]) == "internal"
    await mover.move(state)


@pytest.mark.parametrize("place", ["queue", "ladder", "tournament"])
async def test_a_game_that_cannot_be_dealt_holds_up_no_other(start_server, monkeypatch, place):
    server = await start_server(games=[Nim(), load_game("tic-tac-toe")])
    monkeypatch.setattr(Nim, "new_state", crash)
    bots = await server.bot("one"), await server.bot("two")
    for game in ("nim", "tic-tac-toe"):
        if place == "tournament":
            terms = {"name": game, "game": game, "starts_at": from_now(600)}
            await server.admin("POST", "/tournaments", terms)
        for bot in bots:
            kind = {"queue": "queue", "ladder": "join_ladder", "tournament": "check_in"}[place]
            await bot.must(kind, game=game, ladder=game, tournament=game)
        if place == "tournament":
            await server.admin("POST", f"/tournaments/{game}/start", {})
    await bots[0].expect("state", game="tic-tac-toe")
