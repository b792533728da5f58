"""Writes PDN."""

import re
import reprlib
import textwrap
from collections.abc import Iterator

from duelhall_games.chance import Chance
from duelhall_games.checkers.constants import START
from duelhall_games.checkers.fen import read_fen, write_fen
from duelhall_games.checkers.game import Checkers
from duelhall_games.checkers.pdn.moves import renumber
from duelhall_games.checkers.pdn.record import (
    COUNTER_TAGS,
    ENGLISH_DRAUGHTS,
    NUMBERINGS,
    RESULTS,
    RULE_TAGS,
    STANDARD,
    UNFINISHED,
    PdnError,
    PdnGame,
)
from duelhall_games.contract import Options
from duelhall_games.values import Json

_CHECKERS = Checkers(Checkers.default_rules())

# What archives expect of every game, with PDN's signs for "not known".
_REQUIRED_TAGS = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "Black": "?",
    "White": "?",
}

# Stands for the space after a move's number, so that no line ends there.
_NO_BREAK = "~"


def write_pdn(game: PdnGame) -> str:
    """Return one game as PDN. Join several with an empty line.

    Raises `GameError` for a game that could not be read back.
    """
    _check(game)
    options = _CHECKERS.options(game.options)
    state = _CHECKERS.from_position(game.position, options)
    start = state.position()
    words: list[str] = []
    for ply, move in enumerate(game.moves, state.to_move):
        state.apply(move, Chance())
        dots = "." if ply % 2 == 0 else "" if words else "..."
        number = dots and f"{ply // 2 + 1}{dots}{_NO_BREAK}"
        words.append(number + renumber(move, NUMBERINGS[game.numbering]))
    result = RESULTS[state.result.winner] if state.result else game.result
    tags = {**_REQUIRED_TAGS, "Result": result, **game.tags}
    tags.update(_rule_tags(start, options, game.numbering))
    header = "".join(f'[{name} "{_escape(value)}"]\n' for name, value in tags.items())
    # PDN 3.0 keeps the result in its tag alone, since 1-0 and 1-1 look like moves.
    body = textwrap.fill(" ".join([*words, "*"]), 79, break_on_hyphens=False)
    return f"{header}\n{body.replace(_NO_BREAK, ' ')}\n"


def _check(game: PdnGame) -> None:
    for what, value, known in [
        ("numbering", game.numbering, [*NUMBERINGS]),
        ("result", game.result, [*RESULTS.values(), UNFINISHED]),
    ]:
        if value not in known:
            raise PdnError(
                f"{what} cannot be {reprlib.repr(value)}; choose from: {', '.join(known)}"
            )
    for name in game.tags:
        if not re.fullmatch(r"\w+", name):
            raise PdnError(f"a tag's name is one word, not {reprlib.repr(name)}")
        if name.lower() in map(str.lower, RULE_TAGS):
            raise PdnError(f"the tag {name} is made from the game's own fields")


def _rule_tags(start: Json, options: Options, numbering: str) -> Iterator[tuple[str, str]]:
    yield "GameType", ENGLISH_DRAUGHTS
    if numbering != STANDARD:
        yield "Numbering", numbering
    if not options["forced_capture"]:
        yield "ForcedCapture", "false"
    if (setup := read_fen(start["fen"])) != read_fen(START):
        yield "SetUp", "1"
        yield "FEN", write_fen(setup, NUMBERINGS[numbering])
    for name, field in COUNTER_TAGS.items():
        if start[field]:
            yield name, str(start[field])


def _escape(value: str) -> str:
    # A typographic quote closes a value only before a bracket, and only there needs escaping.
    return re.sub(r'["\\]|[“”](?=\W*\])', r"\\\g<0>", " ".join(value.split()))
