"""Each kind of bot is written back with its trained numbers."""

import subprocess
import sys
from pathlib import Path

import pytest

from duelhall.loader import BotFile, load_bot
from duelhall_games import load_game
from duelhall_lab.play.bots import describe_bot
from duelhall_lab.train.trainables import trainable_of

OWN = """from duelhall_bots import Minimax

class Mine(Minimax):
    max_depth = 1
"""


def bot_file(name, text):
    return BotFile(Path(name), text.encode())


@pytest.mark.parametrize(
    ("bot", "game"),
    [
        ("minimax", "token-battle"),
        ("scorer", "arcomage"),
        ("rulebase", "arcomage"),
        (
            bot_file("mine.toml", 'bot = "mcts"\ngame = "checkers"\n[parameters]\nking = 9'),
            "checkers",
        ),
        (bot_file("mine.py", OWN), "checkers"),
    ],
    ids=["built-in", "with switches", "script", "parameter file", "own class"],
)
def test_each_kind_of_bot_is_written_to_a_file_that_loads_with_its_new_numbers(bot, game):
    trainable = trainable_of(bot, load_game(game))
    changed = {name: round(value + 0.25, 2) for name, value in trainable.values.items()}
    written = trainable.bot(changed)
    assert load_bot(written) and trainable_of(written, load_game(game)).values == changed


def test_a_trained_file_finds_its_helpers_and_an_edit_to_one_makes_another_bot(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/helper.py").write_text("from depths import DEPTH")
    (deeper := tmp_path / "bot/depths.py").write_text("DEPTH = 1")
    code = f'"""Mine."""\nfrom __future__ import annotations\nimport helper\n{OWN}'
    code += 'if __name__ == "__main__":\n    print(Mine.parameters["king"], helper.DEPTH)\n'
    mine = bot_file(tmp_path / "bot/mine.py", code)
    trainable = trainable_of(mine, load_game("checkers"))
    (trained := tmp_path / "trained.py").write_text(
        trainable.text(trainable.values | {"king": 7.5})
    )
    assert subprocess.check_output([sys.executable, trained], text=True) == "7.5 1\n"
    before = describe_bot(mine)
    deeper.write_text("DEPTH = 2")
    assert describe_bot(mine) != before
