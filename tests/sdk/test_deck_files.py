"""Deck files, as people write them."""

import json

import pytest

from duelhall import DuelhallError
from duelhall.deck_files import deck_from_argument

DECK = [["turret", "shell"], ["push-row", "boulder"]]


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
