"""The choices of `lab tune`, on invented games of Token Battle whose true win rates are known."""

from pathlib import Path

import numpy as np
import pytest

from duelhall_cli.lab.shared import game_with
from duelhall_games import FastChance, Result, load_game
from duelhall_lab.balance.cards import cards_in_decks
from duelhall_lab.balance.comparison import describe_edit
from duelhall_lab.balance.decks import read_ratios
from duelhall_lab.balance.tally import GameRecord, Tally
from duelhall_lab.tune.counts import Counts
from duelhall_lab.tune.families import TunablePool
from duelhall_lab.tune.planner import Band
from duelhall_lab.tune.proposals import propose_changes
from duelhall_lab.tune.state import Goal, TuneState
from duelhall_protocol import DuelhallError

GAME = load_game("token-battle")
CARDS = GAME.rules["cards"]
INDEX = {card["id"]: place for place, card in enumerate(CARDS)}
VALUES = np.array([card["value"] for card in CARDS])
SHARE = 0.2
"""The share of decks that hold each card."""


def pool_with(values, locks=()):
    cards = [card | {"value": values.get(card["id"], card["value"])} for card in CARDS]
    return TunablePool(GAME.with_cards(cards), locks)


def strengths(cards, turret=0.0):
    """In this world the shipped values are right, and a point is worth more than is guessed."""
    found = 0.06 * (np.array([card["value"] for card in cards]) - VALUES)
    found[INDEX["turret"]] += turret - 0.03 * (6 - cards[INDEX["turret"]].get("kind_number", 6))
    return found


def tuned(pool, seed=0, max_games=600_000, **world):
    rng, goal = np.random.default_rng(seed), Goal(Band(), 40_000, max_games)
    state = TuneState.start(pool, goal)
    while not state.ending:
        games = state.round_games
        held, apart = np.full(len(CARDS), 2 * SHARE * games), 2 * SHARE * (1 - SHARE) * games
        lead = rng.normal(apart * strengths(pool.cards(state.settings), **world), apart**0.5 / 2)
        sums = {"held": held, "points": held / 2 + lead, "together": apart * np.eye(len(CARDS))}
        counts = Counts(games=games, first_points=0, moves=0, **sums)
        state = state.with_games(counts).after_round(pool, goal)
    pairs = zip(pool.game.rules["cards"], pool.cards(state.settings), strict=True)
    return state, {new["id"]: new for old, new in pairs if old != new}


def test_mirror_images_are_a_family():
    pool = pool_with({"push-row": 9})
    families = [{pool.ids[card] for card in family.cards} for family in pool.families]
    assert {"push-row", "push-column"} in families and {"push-rising", "push-falling"} in families
    assert {f"spawn-{side}" for side in ("north", "east", "south", "west")} in families
    assert {"push-plus"} in families
    assert len(pool_with({"push-row": 9}, ["ability_number"]).families) == len(families)
    turret = CARDS[INDEX["turret"]]
    edit = describe_edit(GAME.card_numbers, turret, turret | {"kind_number": 3})
    assert edit == "kind_number no limit -> 3"
    pebble = CARDS[INDEX["boulder"]] | {"id": "pebble", "value": 2}
    assert TunablePool(GAME.with_cards([*CARDS, pebble])).families[-1].cards == [len(CARDS)]


def test_the_balanced_pool_is_the_shipped_one_with_other_numbers_and_equal_mirror_images(tmp_path):
    pool = TunablePool(game_with("token-battle", Path("balanced")))
    assert pool.cards(pool.start) == TunablePool(GAME).cards(pool.start) != CARDS
    assert all(len({pool.start[card] for card in family.cards}) == 1 for family in pool.families)
    ratios = read_ratios(pool.game, None)[1]
    # Measured on another seed, so the band is widened by two standard errors.
    assert all(0.463 <= rate <= 0.537 for rate in ratios.of_cards().values())
    with pytest.raises(DuelhallError, match=r"neither a file nor a pool .* shipped, balanced"):
        game_with("token-battle", tmp_path / "missing.csv")


def test_noise_alone_changes_nothing():
    for seed in range(10):
        state, changed = tuned(pool_with({}), seed)
        assert (state.ending, changed) == ("balanced", {})


def test_only_the_faulty_cards_change_and_families_end_alike():
    sides = [f"push-{side}" for side in ("north", "east", "south", "west")]
    pool = pool_with({"boulder": 11, "strike-row": 9, "shell": 2} | dict.fromkeys(sides, 4))
    state, changed = tuned(pool, turret=0.12)
    assert state.ending == "balanced" and state.rounds[-1].counts.games == 40_000
    assert changed.pop("turret")["kind_number"] in (1, 2)
    assert changed.keys() == {"boulder", "strike-row", "shell", *sides}
    assert all(changed[card] == CARDS[INDEX[card]] for card in changed.keys() - sides)
    assert len({state.settings[INDEX[side]] for side in sides}) == 1


def test_locks_hold_and_a_card_that_cannot_be_balanced_says_why():
    values = {"boulder": 6, "purge-plus": 7, "strike-row": 7, "spawn-row": 4, "spawn-column": 4}
    locks = ["Boulder", "purge-*.value", "strike-column", "spawn-row"]
    state, changed = tuned(pool_with(values, locks), turret=0.3)
    reasons = {CARDS[card]["id"]: reason for card, reason in state.reasons.items()}
    assert state.ending == "stuck" and changed.keys() <= {"strike-row", "turret", "purge-plus"}
    assert changed["strike-row"]["value"] == 3
    assert reasons["boulder"] == "all its numbers are locked"
    assert reasons["spawn-column"] == "all its family's numbers are locked"
    assert reasons["purge-plus"].endswith("its lock holds value")
    assert reasons["turret"] == "no change of value or kind_number should make it much weaker"
    with pytest.raises(DuelhallError, match="'bolder' matches nothing"):
        pool_with({}, ["bolder"])


def test_a_run_that_is_out_of_games_keeps_to_its_limit_and_says_so():
    state, changed = tuned(pool_with({"boulder": 9}), max_games=79_000)
    assert (state.ending, state.done, changed) == ("out of games", 40_000, {})
    assert "ran out" in state.reasons[INDEX["boulder"]]


def test_arcomage_s_numbers_are_the_cost_and_the_amounts():
    pool = TunablePool(load_game("arcomage"), ["effect.2"])
    place = pool.ids.index("spizzer")
    assert (pool.start[place], pool.families[place].free) == ((8, 10, 6), [0, 1])
    card = pool.cards([*pool.start[:place], (7, 9, 6)])[place]
    assert card["cost"] == 7
    assert card["effect"] == "if enemy.wall == 0 then enemy damage 9 else enemy damage 6"


def test_a_proposal_is_one_step_from_a_balance_run():
    rng, chance, records = np.random.default_rng(0), FastChance(0), []
    pool = pool_with({"push-row": 9, "push-column": 9})
    true = strengths(pool.game.rules["cards"])
    for _ in range(1000):
        cards = cards_in_decks([GAME.decks.random(chance) for _ in "ab"], INDEX)
        lead = true[cards[0]].sum() - true[cards[1]].sum()
        records.append(GameRecord(cards, Result(int(rng.random() > 0.5 + lead), "a reason"), 9))
    tally = Tally.of(len(CARDS), records)
    assert Counts.of_tally(tally).model_dump() == Counts.of(len(CARDS), records).model_dump()
    game, remarks = propose_changes(pool, tally, Band(), 1)
    assert [remark.split()[0] for remark in remarks] == ["push-row", "push-column"]
    row, column = (game.rules["cards"][INDEX[card]] for card in ("push-row", "push-column"))
    assert row["value"] == column["value"] < 6
