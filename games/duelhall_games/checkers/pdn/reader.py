"""Reads PDN, and verifies each game by playing its moves."""

import re
import reprlib
from collections.abc import Iterator
from contextlib import suppress

from duelhall_games.checkers.constants import START
from duelhall_games.checkers.fen import read_fen, write_fen
from duelhall_games.checkers.pdn.moves import play_through
from duelhall_games.checkers.pdn.record import (
    COUNTER_TAGS,
    ENGLISH_DRAUGHTS,
    NUMBERINGS,
    RESULTS,
    RULE_TAGS,
    STANDARD,
    PdnError,
    PdnGame,
)
from duelhall_games.checkers.pdn.splitter import RawGame, split_games
from duelhall_games.checkers.position import read_position
from duelhall_games.errors import BadPosition
from duelhall_games.values import Json

# Some programs end a FEN with counters, as chess does. Their draw rules are not ours.
_FEN_COUNTERS = re.compile(r":[HF][0-9]+")


def read_pdn(text: str) -> Iterator[PdnGame | PdnError]:
    """Yield each game in turn or, in its place, the error that keeps it from being read.

    Raises `PdnError` only if the text has no game at all, or too many.
    """
    raw = None
    for raw in split_games(text):
        try:
            yield raw.fault or _read(raw)
        except PdnError as fault:
            yield PdnError(*fault.args)  # Without the traceback, which holds the whole game.
    if raw is None:
        raise PdnError("there is no game in this PDN")


def _read(raw: RawGame) -> PdnGame:
    kind = raw.tags.get("GameType")
    if kind and kind.text.partition(",")[0].strip() not in (ENGLISH_DRAUGHTS, "", "?"):
        raise kind.refusal(
            f"GameType {reprlib.repr(kind.text)} is another game; checkers is {ENGLISH_DRAUGHTS}"
        )
    if numbering := _choice(raw, "Numbering", *NUMBERINGS):
        return _replay(raw, numbering)
    try:
        return _replay(raw, STANDARD)
    except PdnError:
        # Legal moves prove a numbering. A FEN alone proves nothing: it may just have a mistake.
        for other in NUMBERINGS.keys() - {STANDARD} if raw.moves else ():
            with suppress(PdnError):
                return _replay(raw, other)
        raise


def _replay(raw: RawGame, numbering: str) -> PdnGame:
    forced_capture = _choice(raw, "ForcedCapture", "true", "false") != "false"
    state = read_position(_start(raw, numbering), forced_capture)
    position = state.position()
    state, moves = play_through(raw.moves, state, NUMBERINGS[numbering])
    return PdnGame(
        moves=moves,
        position=position,
        options={"forced_capture": forced_capture},
        result=RESULTS[state.result.winner] if state.result else raw.result,
        numbering=numbering,
        tags={name: value.text for name, value in raw.tags.items() if name not in RULE_TAGS},
    )


def _start(raw: RawGame, numbering: str) -> Json:
    position: Json = {"fen": START}
    if (fen := raw.tags.get("FEN")) and fen.text:
        try:
            setup = read_fen(_FEN_COUNTERS.sub("", fen.text), NUMBERINGS[numbering])
        except BadPosition as fault:
            raise fen.refusal(f"FEN: {fault}") from None
        position["fen"] = write_fen(setup)
    elif (flag := raw.tags.get("SetUp")) and flag.text == "1":
        raise flag.refusal("the game has a set-up, but no FEN tag to give it")
    for name, field in COUNTER_TAGS.items():
        if count := raw.tags.get(name):
            if not re.fullmatch("[0-9]{1,6}|1000000", count.text):
                raise count.refusal(f"{name} is a number of moves, up to 1000000")
            position[field] = int(count.text)
    return position


def _choice(raw: RawGame, name: str, *values: str) -> str | None:
    tag = raw.tags.get(name)
    if tag and tag.text.lower() not in values:
        raise tag.refusal(f"{name} is {' or '.join(values)}, not {reprlib.repr(tag.text)}")
    return tag.text.lower() if tag else None
