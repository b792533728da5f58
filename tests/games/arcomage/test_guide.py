"""What Arcomage's guide tells a board about a card."""

import pytest

from duelhall_games import load_game


@pytest.mark.parametrize(
    ("card", "subjects"),
    [
        ("work-overtime", ["wall", "-gems"]),
        ("faerie", ["damage", "again"]),
        ("prism", ["again"]),
        ("shift", ["wall"]),
        ("parity", ["magic"]),
        ("lightning-shard", ["-tower", "damage"]),
        ("flood-water", ["-dungeon", "-tower"]),
    ],
)
def test_a_cards_subjects_are_what_it_changes_and_not_what_it_compares(card, subjects):
    assert load_game("arcomage").guide()["cards"][card]["subjects"] == subjects
