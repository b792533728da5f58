"""No game goes on for ever, looks stuck, or ends without saying why."""

import inspect
import re
from itertools import product
from pathlib import Path

import pytest

from duelhall_games import FastChance, load_game
from duelhall_protocol.scoring import ranks_by_winner
from duelhall_terminal.app import Duelhall
from duelhall_terminal.outcome import outcome
from tests.support.house import edited_games
from tests.support.playing import deal
from tests.support.wire import GAMES, start_match
from tests.terminal.test_play import SIZE, screen_text, shows


@pytest.mark.parametrize("game_id", GAMES)
def test_two_players_who_put_off_the_end_for_as_long_as_they_can_still_reach_it(game_id):
    game = load_game(game_id)
    state = deal(game, chance := FastChance(0))
    while not state.result:
        assert state.turn < 5000
        # Arcomage lists its discards last.
        for move in reversed(state.moves()):
            (after := state.copy()).play(move, chance)
            if not after.result:
                break
        state = after
    assert state.result.reason in game.guide()["endings"]


@pytest.mark.parametrize("game_id", GAMES)
async def test_every_ending_that_the_rules_know_is_told_in_a_sentence(server, game_id):
    """Random play never meets the rare ones, so they are read from the source."""
    game = load_game(game_id)
    source = "".join(
        f.read_text("utf-8") for f in Path(inspect.getfile(type(game))).parent.glob("*.py")
    )
    own = set(re.findall(r'(?:Result\([^"\n]*|reason = )"([\w-]+)"', source))
    guide = await server.get(f"/rules/{game.rules_hash}/guide")
    assert own and own | {"resignation", "timeout", "aborted"} <= set(guide["endings"])
    for reason, winner, seat in product(guide["endings"], (0, 1, None), (0, None)):
        state = {"players": ["one", "two"], "seat": seat, "view": {"scores": [7, 7]}}
        line = outcome(
            state, {"winner": winner, "reason": reason, "ranks": ranks_by_winner(winner, 2)}, guide
        )
        assert re.fullmatch(r"[^{}]+[.!] [^{}]+ [^{}]+\.", line), line


async def test_with_nothing_affordable_the_terminal_says_to_discard(start_server):
    server = await start_server(games=edited_games(lambda card: {"cost": 90}))
    (mover, other), (state, _) = await start_match(*await server.pair(), "arcomage")
    app = Duelhall(server.url, server.tokens[mover.name], state["match"])
    async with app.run_test(size=SIZE) as pilot:
        await shows(app, "You cannot afford any card, so discard one.", "D discards it.")
        await pilot.press("d")
        after = await other.expect("state", turn=1)
        await shows(app, f"{other.name} is to move")
        assert "cannot afford" not in screen_text(app)
        assert after["last"]["move"].startswith("discard:")
