"""Positions, decks and rules, and all that is then done with those that are accepted."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from duelhall import Choice
from duelhall.loader import load_bot
from duelhall_games import (
    FastChance,
    GameError,
    IllegalMove,
    game_from_rules,
    game_ids,
    load_game,
)
from duelhall_games.cards.pool_files import pool_text, read_pool
from duelhall_games.rules_query import answer
from tests.fuzz.mutation import NUMBERS, fuzz, garbled, mutated
from tests.support.playing import deal, playthrough, turn_at

pytestmark = pytest.mark.slow

WITH_CARDS = [game for game in game_ids() if load_game(game).card_columns]
BOTS = ["axes", "greedy", "learned", "mcts", "minimax", "novice", "rulebase", "scorer"]
MOVE_NUMBERS = [sign * n for n in NUMBERS for sign in (1, -1) if abs(n) < 2**31]

bot = cache(load_bot)


@cache
def positions(game):
    return [state.position() for seed in range(4) for state, _, _ in playthrough(game, seed)]


def any_options(game, rng):
    return {name: rng.choice(values) for name, values in game.option_choices().items()}


def exercise(game, state, options, rng):
    """A refusal is a fault from here on, as the game has accepted this state."""
    try:
        _play_on(game, state, options, rng)
    except GameError as late:
        raise AssertionError(late) from late


def _play_on(game, state, options, rng):
    chance, evaluator = FastChance(rng.getrandbits(32)), game.evaluator()
    position = state.position()
    assert game.from_position(position, options).position() == position
    json.dumps([game.view(position, seat, options) for seat in (0, 1, None)], allow_nan=False)
    game.diagram(position)
    if state.legal():
        name = rng.choice([name for name in BOTS if game.id in (bot(name).games or [game.id])])
        turn = replace(turn_at(game, position, options), nodes=100)
        choice = bot(name).choose(turn)
        assert (choice.move if isinstance(choice, Choice) else choice) in turn.legal
    for _ in range(rng.choice([3, 30])):
        json.dumps(state.info(), allow_nan=False)
        state.key()
        game.broken_invariant(state)
        with suppress(IllegalMove):
            state.copy().play(rng.choice(MOVE_NUMBERS), chance)
        if not state.legal():
            break
        assert abs(evaluator.value(state, state.to_move)) < 1e9
        state.apply_step([rng.choice(state.legal_for(seat)) for seat in state.movers()], chance)


@pytest.mark.parametrize("game", [*map(load_game, game_ids())], ids=game_ids())
def test_a_position_is_refused_or_can_be_played_and_searched(game):
    def line(rng):
        position = rng.choice(positions(game))
        question = {"position": position, "options": any_options(game, rng)}
        if rng.random() < 0.3:
            legal = game.from_position(position, game.options()).legal()
            question |= {"move": rng.choice(legal or ["none"]), "seed": 1}
        if rng.random() < 0.15:
            return garbled(json.dumps(question).encode(), rng)
        return json.dumps(mutated(question, rng)).encode()

    def use(line, rng):
        try:
            answered = answer(game, line)
        except GameError as escaped:
            raise AssertionError(escaped) from escaped
        if "error" in answered:
            raise GameError(answered["error"])
        options = game.options(json.loads(line).get("options"))
        exercise(game, game.from_position(answered["position"], options), options, rng)

    fuzz(1000, line, use, GameError)


def test_a_deck_is_refused_or_can_be_played_and_any_draft_completed():
    game = load_game("token-battle")
    ratios = game.ratios()

    def draft(rng):
        """Requests and files have checked its shape by now."""
        while True:
            deck = mutated(game.decks.random(FastChance(rng.getrandbits(32))), rng)
            if type(deck) is list and all(
                type(stack) is list and all(type(card) is str for card in stack) for stack in deck
            ):
                return deck

    def use(deck, rng):
        chance, options = FastChance(0), any_options(game, rng)
        completed = game.decks.generate(ratios, chance, start=deck, against=deck)
        assert all(new[: len(old)] == old for old, new in zip(deck, completed, strict=False))
        exercise(game, game.new_state(options, [deck, None], chance), options, rng)

    fuzz(400, draft, use, GameError)


def play_a_deal(game, rng):
    options = any_options(game, rng)
    json.dumps(game.guide())
    exercise(game, deal(game, FastChance(rng.getrandbits(32)), options), options, rng)


@pytest.mark.parametrize("game", [*map(load_game, WITH_CARDS)], ids=WITH_CARDS)
def test_a_rules_document_is_refused_or_can_be_played(game):
    def use(rules, rng):
        play_a_deal(game_from_rules(rules), rng)

    fuzz(150, lambda rng: mutated(game.rules, rng), use, GameError)


@pytest.mark.parametrize("game", [*map(load_game, WITH_CARDS)], ids=WITH_CARDS)
def test_a_pool_is_refused_or_can_be_played(game):
    def use(content, rng):
        edited = read_pool(game, content)
        assert read_pool(game, pool_text(edited).encode()).rules == edited.rules
        play_a_deal(edited, rng)

    sheet = pool_text(game).encode()
    fuzz(150, lambda rng: garbled(sheet, rng), use, GameError)
