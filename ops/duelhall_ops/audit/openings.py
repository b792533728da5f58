"""Builds pairs of openings that differ only in what is secret.

What is secret is stated here a second time, from the rules, because a check that asked the game's
own `view` would take anything that `view` leaks for public.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from duelhall_games import Deck, FastChance, Game, Json

_OPENING_MOVES = 8


@dataclass(frozen=True)
class Opening:
    """The first moves of a match, from the position `start` to the position `end`."""

    start: Json
    decks: list[Deck | None]
    moves: list[tuple[int, str]]
    """Each move, after the seat that made it."""

    end: Json
    to_move: int
    legal: list[str]
    """The legal moves in the `end` position."""


def play_opening(game: Game) -> Opening:
    """Play a few random moves, the same ones each time."""
    chance = FastChance(1)
    decks = [game.decks.random(chance) if game.decks else None for _ in range(2)]
    state = game.new_state(game.options(), decks, chance)
    start, moves = state.position(), []
    for _ in range(_OPENING_MOVES if game.id in _SECRET_CHANGERS else 0):
        legal = state.legal()
        move, after = legal[chance.below(len(legal))], state.copy()
        after.apply(move, chance)
        if after.result:  # The audit needs a match that is still running.
            break
        moves.append((state.to_move, move))
        state = after
    return Opening(start, decks, moves, state.position(), state.to_move, state.legal())


def with_other_secrets(game: Game, original: Opening, seat: int | None) -> Opening:
    """Return an opening with the same moves and the same view from `seat`, but other secrets."""
    if game.id in _SECRET_CHANGERS:
        return _SECRET_CHANGERS[game.id](game, original, {0, 1} - {seat})
    # For a game from another package, trust its own `view` to say what is secret, and vary only the
    # first position.
    view = game.view(original.start, seat, game.options())
    start = game.sample(view, None, game.options(), FastChance(2)).position()
    return replace(original, start=start)


def _change_arcomage(_: Game, original: Opening, hidden: Collection[int]) -> Opening:
    """Shuffle the cards that are never revealed, among the hidden hands and the deck."""
    shown = set(original.end["discards"])
    for seat in {0, 1}.difference(hidden):
        shown.update(original.end["players"][seat]["hand"])
    players = [{**player, "hand": list(player["hand"])} for player in original.start["players"]]
    deck = list(original.start["deck"])
    piles = [deck, *(players[seat]["hand"] for seat in hidden)]
    places = [
        (pile, index) for pile in piles for index, card in enumerate(pile) if card not in shown
    ]
    cards = [pile[index] for pile, index in places]
    FastChance(2).shuffle(cards)
    for (pile, index), card in zip(places, cards, strict=True):
        pile[index] = card
    return replace(original, start={**original.start, "players": players, "deck": deck})


def _change_token_battle(game: Game, original: Opening, hidden: Collection[int]) -> Opening:
    """Replace the cards that are never played, and change how many there are."""
    decks: list[Deck] = [[list(stack) for stack in deck] for deck in original.start["stacks"]]
    for seat in hidden:
        used = {card for stack in decks[seat] for card in stack}
        spare = [card["id"] for card in game.rules["cards"] if card["id"] not in used]
        for number, stack in enumerate(decks[seat], 1):
            played = sum(by == seat and move[0] == str(number) for by, move in original.moves)
            if played <= len(stack):
                size = 5 if len(stack) < 5 else max(played, 2)
                stack[played:] = [spare.pop() for _ in range(size - played)]
    return replace(original, start={**original.start, "stacks": decks}, decks=list(decks))


def _change_nothing(_: Game, original: Opening, hidden: Collection[int]) -> Opening:
    """Keep the opening of a game that hides nothing. Its seed and notes are still secret."""
    return original


_SECRET_CHANGERS: dict[str, Callable[[Game, Opening, Collection[int]], Opening]] = {
    "arcomage": _change_arcomage,
    "checkers": _change_nothing,
    "tic-tac-toe": _change_nothing,
    "token-battle": _change_token_battle,
}
