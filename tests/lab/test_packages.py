"""The lab's long commands, with programs and Python packages as their bots."""

import json
from pathlib import Path

import pytest

from duelhall import BotError
from duelhall_cli.commands import app
from duelhall_games import load_game
from duelhall_lab import duel
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.bots import describe_bot, pin_bot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.soak.game import SoakConfig
from duelhall_lab.soak.run import run_soak
from duelhall_lab.train.trainables import trainable_of
from tests.support.bot_folders import python_bot, write_files, write_program, zip_of

TUNABLE = {
    "bot.py": """
        from brain import words
        from duelhall_bots import Minimax
        open("data.txt").close()
        class Mine(Minimax): ...
    """,
    "brain/words.py": "",
    "data.txt": "",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command):
    return app(command.split(), standalone_mode=False)


def test_a_programs_fault_breaks_a_soak_game():
    bot = pin_bot(write_program("mine", "print('hm', flush=True)"))
    config = SoakConfig(GameConfig.of(load_game("tic-tac-toe")), [bot], seed=0, deep_every=1)
    with JobExecutor(0) as executor:
        (broken,) = run_soak(config, 1, Path("out"), executor).kept
    assert broken.cause.startswith("mine has failed: it printed 'hm'")


@pytest.mark.parametrize("kind", ["program", "python"])
def test_a_run_knows_a_package_by_all_its_files(kind):
    write_program("mine") if kind == "program" else write_files("mine", {"a.py": python_bot("0")})
    before = describe_bot(pin_bot("mine"))
    assert before == describe_bot(pin_bot("./mine/"))
    write_files("mine", {"data.txt": "new"})
    assert before != describe_bot(pin_bot("mine"))


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_trained_package_finds_its_modules_and_data(is_zipped):
    folder = write_files("mine", TUNABLE)
    trainable = trainable_of(
        pin_bot(zip_of(folder) if is_zipped else folder), load_game("checkers")
    )
    candidate = trainable.bot(dict.fromkeys(trainable.values, 2.0))
    assert describe_bot(candidate) != describe_bot(trainable.bot(trainable.values))
    write_files("out", {"trained.py": candidate.code.decode()})
    report = duel("checkers", "out/trained.py", candidate, games=1, nodes=1, jobs=0)
    assert (report.games, report.faults) == (1, [0, 0])


def test_a_program_is_not_trained():
    with pytest.raises(BotError, match="mine is a program, so it can only be the opponent"):
        trainable_of(pin_bot(write_program("mine")), load_game("checkers"))


def test_a_script_in_a_zip_is_traced(capsys):
    zip_of(write_files("mine", {"a.rules": "(game tic-tac-toe) (defrule best => (play-best))"}))
    run(f"bot trace mine.zip --against {write_program('rival')}")
    assert "best" in capsys.readouterr().out


@pytest.mark.slow
def test_a_balance_run_goes_on_only_with_the_same_package():
    write_program("mine")

    def games_after(games):
        assert not run(f"lab balance token-battle --bot mine --games {games} --jobs 1 --out out")
        return json.loads(Path("out/run.json").read_text())["work"]["done"]

    assert (games_after(2), games_after(3), Path("out/earlier-1").exists()) == (2, 3, False)
    write_files("mine", {"data.txt": "new"})
    assert (games_after(1), Path("out/earlier-1").exists()) == (1, True)
