"""Builds pairs of openings that differ only in what is secret.

What is secret is stated here a second time, from the rules, because a check that asked the game's
own `view` would take anything that `view` leaks for public.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from duelhall_games import Deck, FastChance, Game, IllegalMove, Json
from duelhall_games.play import Play
from duelhall_lab.conformance.sampling import pick, sampled_state
from duelhall_lab.conformance.secrets import message_for

_OPENING_MOVES = 8
_MAX_ALTERNATIVES = 20


class OpeningMove(NamedTuple):
    seat: int
    turn: int
    move: str


@dataclass(frozen=True)
class Opening:
    """The first moves of a match from the position `start`. They leave a seat to move."""

    start: Json
    decks: list[Deck | None]
    moves: list[OpeningMove]
    end: Play
    """The game after the moves. In an opening with other secrets, it is still the original's."""

    @property
    def has_secret_moves(self) -> bool:
        """Whether a move may be hidden for now, and be shown when the match is over."""
        hides_moves = type(self.end.game).view_move is not Game.view_move
        return bool(self.end.pending or (self.moves and hides_moves))


def seats_to_audit(game: Game) -> int:
    """Return three if the game can seat them, unless its secrets are described below for two."""
    has_three = 3 in game.seat_counts() and game.id not in _SECRET_CHANGERS
    return 3 if has_three else game.seats.least


def play_opening(game: Game) -> Opening:
    """Play a few random moves, the same ones each time."""
    chance, options = FastChance(1), game.options()
    decks = [game.decks.random(chance) if game.decks else None for _ in range(seats_to_audit(game))]
    start = game.new_state(options, decks, chance).position()
    play, moves = Play.from_position(game, options, start, b"", len(decks)), list[OpeningMove]()
    while len(moves) < _OPENING_MOVES:
        seat = play.movers[-1]
        move = pick(play.state.legal_for(seat), chance)
        after = play.after(move, seat)
        # The match must still be running, and must go the same way under any seed.
        if after.result or after.draws:
            break
        # Elsewhere, secrets can be changed only in the first step. One at once is left unfinished.
        if game.id not in _SECRET_CHANGERS and (play.turn or (play.pending and not after.pending)):
            break
        moves.append(OpeningMove(seat, play.turn, move))
        play = after
    return Opening(start, decks, moves, play)


def with_other_secrets(game: Game, original: Opening, seat: int | None) -> Opening:
    """Return an opening that should look the same from `seat`, but has other secrets."""
    hidden = set(range(len(original.decks))) - {seat}
    if game.id in _SECRET_CHANGERS:
        return _SECRET_CHANGERS[game.id](game, original, hidden)
    # For any other game, trust its own `view` and `view_move` to say what is secret.
    opening = original
    if state := sampled_state(_first_play(original), seat, FastChance(2)):
        opening = _first_alike(opening, [replace(opening, start=state.position())], seat)
    for index, made in enumerate(original.moves):
        if made.seat in hidden:
            legal = _first_play(opening).state.legal_for(made.seat)[:_MAX_ALTERNATIVES]
            before, after = opening.moves[:index], opening.moves[index + 1 :]
            others = [made._replace(move=move) for move in legal if move != made.move]
            changed = [replace(opening, moves=[*before, other, *after]) for other in others]
            opening = _first_alike(opening, changed, seat)
    return opening


def _first_alike(opening: Opening, candidates: list[Opening], seat: int | None) -> Opening:
    """Return the first candidate that the game says looks the same to `seat`, or else `opening`."""
    return next((c for c in candidates if _looks(c, seat) == _looks(opening, seat)), opening)


def _looks(opening: Opening, seat: int | None) -> object:
    """Return what the game means `seat` to know after an opening, or None if it is illegal."""
    play = _first_play(opening)
    try:
        for made in opening.moves:
            play = play.after(made.move, made.seat)
    except IllegalMove:
        return None
    if play.result or play.draws:
        return None
    last = play.last and message_for(play, seat)["last"]["move"]
    return play.view(seat), last, play.movers


def _first_play(opening: Opening) -> Play:
    end = opening.end
    return Play.from_position(end.game, end.options, opening.start, b"", end.seat_count)


def _change_arcomage(_: Game, original: Opening, hidden: Collection[int]) -> Opening:
    """Shuffle the cards that are never revealed, among the hidden hands and the deck."""
    end = original.end.state.position()
    shown = set(end["discards"])
    for seat in {0, 1}.difference(hidden):
        shown.update(end["players"][seat]["hand"])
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
            played = sum(by == seat and move[0] == str(number) for by, _, move in original.moves)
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
