"""`lab soak` passes sound games, and finds planted faults."""

import json
from pathlib import Path

import pytest

from duelhall_games import FastChance, game_from_rules, game_ids, load_game, load_replay
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig
from duelhall_lab.soak.game import SoakConfig
from duelhall_lab.soak.run import run_soak
from tests.support.leaky_games import LEAKS, Turns
from tests.support.seat_games import Auction, Hoard


def soak(game, folder, games=3, bots=("random",)):
    with JobExecutor(0) as executor:
        config = SoakConfig(GameConfig.of(game), list(bots), seed=1, deep_every=1)
        return run_soak(config, games, folder, executor)


@pytest.mark.parametrize("bots", [["random"], ["greedy", "rulebase"]], ids="-".join)
@pytest.mark.parametrize("game", game_ids())
def test_no_game_breaks(game, bots, tmp_path):
    state = soak(load_game(game), tmp_path, 2, bots)
    assert (state.done, state.broken) == (2, 0) and state.moves >= 10


def test_each_game_s_own_invariants_notice_a_state_that_play_cannot_reach():
    arcomage, battle = load_game("arcomage"), load_game("token-battle")

    def dealt(game):
        return game.new_state(game.options(), [None, None], FastChance(1))

    short, doubled, ended, unpaid = dealt(arcomage), dealt(arcomage), dealt(arcomage), dealt(battle)
    short.hands[1].pop()
    doubled.hands[0][0] = next(card for card in doubled.hands[1] if card is not doubled.hands[0][0])
    ended.turn = 1000
    unpaid.board.put(0, 0, 0, 0)
    found = [arcomage.broken_invariant(s) for s in (short, doubled, ended)] + [
        battle.broken_invariant(unpaid)
    ]
    for why, words in zip(found, ["holds 5", "not the pool's", "result", "no value"], strict=True):
        assert words in why


def test_a_finished_soak_is_played_again(tmp_path):
    first, again = (soak(load_game("tic-tac-toe"), tmp_path) for _ in range(2))
    assert first == again and (tmp_path / "earlier-1/run.json").exists()


def plant_leak(game):
    """Make the game's view depend on the deck's order."""
    honest = game.view
    game.view = lambda position, *rest: honest(position, *rest) | {"next": position["deck"][:3]}


def plant_broken_invariant(game):
    game.broken_invariant = lambda state: "planted" if state.turn == 5 else None


@pytest.mark.parametrize("bots", [["random"], ["axes"]], ids="-".join)
@pytest.mark.parametrize(
    ("plant", "cause", "turn"),
    [(plant_leak, "cannot see", 0), (plant_broken_invariant, "planted", 5)],
)
def test_a_planted_fault_is_found_and_leaves_a_replay(
    tmp_path, monkeypatch, plant, cause, turn, bots
):
    plant(game := game_from_rules(load_game("arcomage").rules))
    monkeypatch.setattr("duelhall_lab.play.config._game_from_json", lambda _: game)
    state = soak(game, tmp_path, bots=bots)
    assert state.broken == len(state.kept) == 3 and cause in state.kept[0].cause
    replay = load_replay((tmp_path / "arcomage-1-0.json").read_text())
    assert replay.verified(load_game("arcomage"))[-1].state.turn == turn


@pytest.mark.parametrize("leak", ["last", "events", "info", None])
def test_a_secret_move_that_leaks_is_found(tmp_path, monkeypatch, leak):
    monkeypatch.setattr("duelhall_lab.play.config._game_from_json", lambda _: Turns(leak))
    state = soak(Turns(leak), tmp_path, games=1)
    assert [LEAKS[leak] in each.cause for each in state.kept] == ([True] if leak else [])


@pytest.mark.parametrize("kind", [Auction, Hoard])
def test_a_fault_with_more_seats_is_found_and_leaves_a_replay(tmp_path, monkeypatch, kind):
    def planted(state):
        seats = len(state.fields.get("points") or state.fields["hoards"])
        return "planted" if (seats, state.turn) == (3, 2) else None

    game = kind()
    game.seat_counts, game.broken_invariant = lambda: [2, 3, 4], planted
    monkeypatch.setattr("duelhall_lab.play.config._game_from_json", lambda _: game)
    state = soak(game, tmp_path, games=9)
    assert 0 < state.broken < 9 and {each.cause for each in state.kept} == {"planted"}
    replay = load_replay(Path(state.kept[0].file).read_text())
    assert (len(replay.players), replay.verified(game)[-1].turn) == (3, 2)


@pytest.mark.slow
def test_the_command_says_how_a_bot_failed_and_exits_with_1(commands, tmp_path):
    assert (
        json.loads(commands.run("lab", "soak", "checkers", "--games", 600, "--json").stdout)[
            "broken"
        ]
        == 0
    )
    code = "from duelhall import Bot\nclass Mine(Bot):\n    def choose(self, turn):\n"
    (tmp_path / "mine.py").write_text(code + "        return turn.legal[3 * turn.turn]\n")
    done = commands.run("lab", "soak", "tic-tac-toe", "--games", 4, "--bot", "mine.py")
    assert done.returncode == 1 and "mine.py, line 4: IndexError" in done.stdout
    assert commands.run("replay", done.stdout.partition(":")[0]).returncode == 0
