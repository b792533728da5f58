"""Bot files and deck files."""

import json
import pickle
from pathlib import Path

import pytest

from duelhall import BotError, DuelhallError
from duelhall.deck_files import deck_from_argument, read_deck
from duelhall.loader import load_bot
from duelhall.position_files import read_position, to_document
from duelhall.positions import Position

DECK = [["turret", "shell"], ["push-row", "boulder"]]
CHOOSE = "    def choose(self, turn): ...\n"


@pytest.mark.parametrize(
    "text",
    [
        "turret shell\npush-row boulder",
        "\ufeff# My deck\r\n\r\nTurret, shell,  # the openers\r\npush-row;\tboulder\r\n",
        '"turret","shell",,\n"push-row","boulder",,\n,,,\n',
        "\ufeff" + json.dumps(DECK, indent=2),
    ],
)
def test_a_deck_file_reads_as_people_save_it(tmp_path, text):
    (path := tmp_path / "deck").write_bytes(text.encode())
    assert deck_from_argument(str(path)) == DECK


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b'[["turret",]]', "line 1"),
        (b'{"cards": []}', "a list of stacks"),
        ("turret".encode("utf-16"), "save it as UTF-8"),
        pytest.param(b"turret " * 10_000, "65536 bytes", id="large"),
    ],
)
def test_a_bad_deck_file_is_refused_by_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "deck.txt").write_bytes(content)
    with pytest.raises(DuelhallError, match=cause):
        deck_from_argument(str(tmp_path / "deck.txt"))


def test_a_dash_keeps_the_place_of_an_empty_stack(tmp_path):
    (path := tmp_path / "deck.txt").write_text("-\nturret\n - # Later.\n")
    assert deck_from_argument(str(path)) == [[], ["turret"], []]


def test_anything_else_is_a_saved_deck_s_name():
    assert deck_from_argument("My deck") == "My deck"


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


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="it needs a file without an end")
@pytest.mark.parametrize(
    ("read", "limit"),
    [
        (read_deck, "a deck file is 65536 bytes"),
        (read_position, "a saved position is 67108864 bytes"),
        (lambda path: load_bot(str(path)), "a bot's file is 16777216 bytes"),
    ],
)
def test_an_endless_file_is_read_no_further_than_its_limit(tmp_path, read, limit):
    (path := tmp_path / "endless.py").symlink_to("/dev/zero")
    with pytest.raises(DuelhallError, match=limit):
        read(path)


@pytest.mark.parametrize("depth", [198, 199, 250])
def test_a_deep_memory_is_saved_in_a_form_that_opens_and_a_deeper_file_is_refused(tmp_path, depth):
    memory = {"deep": json.loads("[" * depth + "]" * depth)}
    names = ["match", "game", "players", "options", "rules", "seat", "turn", "to_move", "view"]
    position = Position(dict.fromkeys([*names, "legal"]), {}, pickle.dumps(memory), 0, 1)
    (path := tmp_path / "position.json").write_text(json.dumps(to_document(position, {})))
    assert read_position(path, unpickle=True)[0].turn().memory == memory
    path.write_text("[" * depth**2 + "]" * depth**2 if depth < 250 else "[" * 201 + "]" * 201)
    with pytest.raises(DuelhallError, match="the limit on nesting is 200 levels"):
        read_position(path)
