"""The trial of a built bot."""

import re
from pathlib import Path

import pytest

from duelhall.launcher import TrustedLauncher
from duelhall.packages import build_package, read_package
from duelhall_games import Seats
from duelhall_lab.play.trial import play_trial
from tests.support.bot_folders import python_bot, write_files, write_program
from tests.support.seat_games import Auction


def trial_of(path, game="tic-tac-toe"):
    launcher = TrustedLauncher()
    build = build_package(read_package(Path(path)), launcher)
    return play_trial(build, launcher, game, move_ms=60_000)


def test_a_bot_plays_both_seats_and_its_log_is_kept(tmp_path):
    on_state = "state['result'] and print('over in seat', state['seat'], file=sys.stderr)"
    trial = trial_of(write_program(tmp_path, on_state=on_state))
    assert (trial.passed, trial.faults) == (True, [])
    assert re.findall(r"over in seat (\d)\nIt (?:won|lost|drew)", trial.log) == ["0", "1"]
    assert trial.log.endswith("The trial passed.\n")


def test_a_fault_in_the_second_seat_fails_the_trial(tmp_path):
    trial = trial_of(write_program(tmp_path, "print(legal[0 // (1 - state['seat'])], flush=True)"))
    assert not trial.passed and [fault.kind for fault in trial.faults] == ["death"]
    assert re.search("The trial failed: on turn 1 of game 2, .*ZeroDivisionError", trial.log)


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"games": ["checkers"]}, "does not play token-battle; its `games` are: checkers"),
        ({"deck": [["turret"]]}, "its deck cannot be played: "),
    ],
)
def test_another_game_or_an_illegal_deck_fails_before_any_move(tmp_path, manifest, cause):
    trial = trial_of(write_program(tmp_path, **manifest), "token-battle")
    assert not trial.passed and cause in trial.log.splitlines()[-1]


def test_a_python_bot_that_does_not_load_is_told_its_line(tmp_path):
    trial = trial_of(write_files(tmp_path, {"bot.py": python_bot("pass", "import nowhere")}))
    assert not trial.passed and "failed: bot.py, line 1: ModuleNotFoundError" in trial.log


def test_a_game_for_three_or_more_is_tried_with_three(tmp_path):
    class Crowded(Auction):
        seats = Seats(3, 8)

    trial = trial_of(write_program(tmp_path), Crowded())
    assert trial.passed and "auction in seat 2 against 2 random movers" in trial.log
