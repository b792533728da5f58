"""Reads PDN, and plays every move to be sure of it."""

import re
import reprlib
from collections.abc import Iterator
from contextlib import suppress

from duelhall_games.checkers.fen import read_fen, write_fen
from duelhall_games.checkers.pdn.moves import play_through
from duelhall_games.checkers.pdn.record import (
    COUNTER_TAGS,
    ENGLISH_DRAUGHTS,
    NUMBERINGS,
    RESULTS,
    RULE_TAGS,
    STANDARD,
    BadPdn,
    PdnGame,
)
from duelhall_games.checkers.pdn.scanning import Scoresheet, scoresheets
from duelhall_games.checkers.position import read_position
from duelhall_games.checkers.terms import START
from duelhall_games.errors import BadPosition
from duelhall_games.values import Json

# Some programs end a FEN with counters, as chess does. Their draw rules are not ours.
_FEN_COUNTERS = re.compile(r":[HF][0-9]+")


def read_pdn(text: str) -> Iterator[PdnGame | BadPdn]:
    """Yields each game in turn, or in its place the fault that keeps it from being read.

    Raises `BadPdn` only if the text has no game at all, or too many.
    """
    sheet = None
    for sheet in scoresheets(text):
        try:
            yield sheet.fault or _read(sheet)
        except BadPdn as fault:
            yield BadPdn(*fault.args)  # Without the traceback, which holds the whole game.
    if sheet is None:
        raise BadPdn("there is no game in this PDN")


def _read(sheet: Scoresheet) -> PdnGame:
    kind = sheet.tags.get("GameType")
    if kind and kind.text.partition(",")[0].strip() not in (ENGLISH_DRAUGHTS, "", "?"):
        raise kind.refusal(
            f"GameType {reprlib.repr(kind.text)} is another game; checkers is {ENGLISH_DRAUGHTS}"
        )
    if numbering := _choice(sheet, "Numbering", *NUMBERINGS):
        return _played(sheet, numbering)
    try:
        return _played(sheet, STANDARD)
    except BadPdn:
        # Legal moves prove a numbering. A FEN alone proves nothing: it may just hold a slip.
        for other in NUMBERINGS.keys() - {STANDARD} if sheet.moves else ():
            with suppress(BadPdn):
                return _played(sheet, other)
        raise


def _played(sheet: Scoresheet, numbering: str) -> PdnGame:
    forced_capture = _choice(sheet, "ForcedCapture", "true", "false") != "false"
    state = read_position(_start(sheet, numbering), forced_capture)
    position = state.position()
    state, moves = play_through(sheet.moves, state, NUMBERINGS[numbering])
    return PdnGame(
        moves=moves,
        position=position,
        options={"forced_capture": forced_capture},
        result=RESULTS[state.result.winner] if state.result else sheet.result,
        numbering=numbering,
        tags={name: value.text for name, value in sheet.tags.items() if name not in RULE_TAGS},
    )


def _start(sheet: Scoresheet, numbering: str) -> Json:
    position: Json = {"fen": START}
    if (fen := sheet.tags.get("FEN")) and fen.text:
        try:
            setup = read_fen(_FEN_COUNTERS.sub("", fen.text), NUMBERINGS[numbering])
        except BadPosition as fault:
            raise fen.refusal(f"FEN: {fault}") from None
        position["fen"] = write_fen(setup)
    elif (flag := sheet.tags.get("SetUp")) and flag.text == "1":
        raise flag.refusal("the game has a set-up, but no FEN tag to give it")
    for name, field in COUNTER_TAGS.items():
        if count := sheet.tags.get(name):
            if not re.fullmatch("[0-9]{1,6}|1000000", count.text):
                raise count.refusal(f"{name} is a number of moves, up to 1000000")
            position[field] = int(count.text)
    return position


def _choice(sheet: Scoresheet, name: str, *values: str) -> str | None:
    tag = sheet.tags.get(name)
    if tag and tag.text.lower() not in values:
        raise tag.refusal(f"{name} is {' or '.join(values)}, not {reprlib.repr(tag.text)}")
    return tag.text.lower() if tag else None
