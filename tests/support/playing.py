"""Helpers that deal games, play them at random, and build a bot's `Turn`."""

import json
from pathlib import Path
from random import Random

from duelhall import Turn
from duelhall_games import FastChance, load_game

DATA = Path(__file__).parent.parent / "games" / "data"


def vectors(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


def deal(game, chance, options=None):
    decks = [game.decks.random(chance) if game.decks else None for _ in range(2)]
    return game.new_state(game.options(options), decks, chance)


def playthrough(game, seed, options=None, chance=None):
    """Play a random game. Yield each state, the events that led to it, and `seen`."""
    chance = chance or FastChance(seed)
    state, events, seen = deal(game, chance, options), [], None
    yield state, events, seen
    while state.result is None:
        choices, state = [state.legal_for(seat) for seat in state.movers()], state.copy()
        events = state.apply_step([legal[chance.below(len(legal))] for legal in choices], chance)
        seen = game.remember(seen, events)
        yield state, events, seen


def turn_at(game, position, options=None, budget=0.05):
    options = game.options(options)
    state = game.from_position(position, options)
    return Turn(
        match="test",
        game=game.id,
        players=["one", "two"],
        options=options,
        rules=game.rules_hash,
        seat=state.to_move,
        turn=state.turn,
        to_move=state.to_move,
        view=game.view(state.position(), state.to_move, options),
        legal=state.legal(),
        rules_document=game.rules,
        memory={},
        rng=Random(0),
        budget=budget,
    )


def arcomage_position(hand, own=None, enemy=None, **fields):
    numbers = {"tower": 20, "wall": 5, "quarry": 2, "magic": 2, "dungeon": 2}
    numbers |= {"bricks": 10, "gems": 10, "recruits": 10}
    players = [
        {**numbers, **(own or {}), "hand": hand},
        {**numbers, **(enemy or {}), "hand": ["miners"]},
    ]
    deck = ["big-wall", "emerald", "ogre", "dwarves", "sapphire", "basic-wall"] * 2
    start = {"to_move": 0, "phase": "play", "turn": 0, "deck": deck, "discards": []}
    return {"players": players, **start, **fields}


def losing_line(seat, choices):
    """Return moves by which `seat` loses tic-tac-toe while following `choices`, or None."""
    game, safe = load_game("tic-tac-toe"), set()

    def search(state, line):
        if state.result or state.key() in safe:
            return line if state.result and state.result.winner == 1 - seat else None
        is_ours = state.to_move == seat
        for move in choices(turn_at(game, state.position())) if is_ours else state.legal():
            (after := state.copy()).apply(move, FastChance(0))
            if found := search(after, [*line, move]):
                return found
        safe.add(state.key())
        return None

    return search(deal(game, FastChance(0)), [])
