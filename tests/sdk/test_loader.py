"""Finding the bot in a file."""

import pytest

from duelhall import BotError
from duelhall.loader import load_bot

CHOOSE = "    def choose(self, turn): ...\n"


def test_the_bot_of_a_file_is_the_one_that_it_defines_last_in_line(tmp_path):
    (path := tmp_path / "bot.py").write_text(
        "from duelhall_bots.baselines import Greedy\nclass Base(Greedy): ...\nclass Mine(Base): ..."
    )
    assert type(load_bot(str(path))).__name__ == "Mine"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("class Idle(Bot): ...", "`choose` method"),
        (f"class A(Bot):\n{CHOOSE}class B(Bot):\n{CHOOSE}", r"several bots \(A, B\)"),
    ],
)
def test_a_file_without_one_clear_bot_is_refused(tmp_path, source, cause):
    (path := tmp_path / "bot.py").write_text("from duelhall import Bot\n" + source)
    with pytest.raises(BotError, match=cause):
        load_bot(str(path))


def test_a_forgotten_suffix_is_suggested(tmp_path):
    (tmp_path / "mine.py").touch()
    with pytest.raises(BotError, match=r"did you mean .*mine\.py"):
        load_bot(str(tmp_path / "mine"))
