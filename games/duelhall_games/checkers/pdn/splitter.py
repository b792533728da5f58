"""Splits PDN text into games, without applying any rule of checkers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from duelhall_games.checkers.pdn.lexer import SourceText, Token, main_line, normalize_result
from duelhall_games.checkers.pdn.record import RULE_TAGS, UNFINISHED, PdnError, StrayTextError

MAX_GAMES = 25_000

_RULE_TAGS = {name.lower(): name for name in RULE_TAGS}


@dataclass
class RawGame:
    """One game's tags, main line and result, as they are written."""

    tags: dict[str, SourceText] = field(default_factory=dict)
    moves: list[SourceText] = field(default_factory=list)
    result: str = UNFINISHED

    fault: PdnError | None = None
    """The first thing that is wrong with its text."""

    has_header: bool = False
    """Whether it has a tag, even a malformed one."""

    is_ended: bool = False
    """Whether a result closed it."""

    def refuse(self, at: SourceText, cause: str) -> None:
        self.fault = self.fault or at.refusal(cause)

    def add_tag(self, name: str, value: SourceText) -> None:
        if name in RULE_TAGS and self.tags.get(name, value).text != value.text:
            self.refuse(value, f"this game already has another {name} tag")
        self.tags[name] = value
        if name == "Result":
            self.add_result(value)

    def add_result(self, written: SourceText) -> None:
        result = normalize_result(written.text)
        if self.result == UNFINISHED:
            self.result = result
        elif result not in (self.result, UNFINISHED):
            self.refuse(written, f"the game ends {result}, but its Result tag says {self.result}")

    def is_empty(self) -> bool:
        return not (self.has_header or self.moves or self.fault)


def split_games(text: str) -> Iterator[RawGame]:
    """Yield every game, including faulty ones. Raises `PdnError` if there are too many."""
    for number, raw in enumerate(_join_split_headers(_split(text)), 1):
        if number > MAX_GAMES:
            raise PdnError(f"the limit on one file is {MAX_GAMES} games; split it")
        if raw.fault and not (raw.has_header or raw.moves):
            raw.fault = StrayTextError(*raw.fault.args)
        yield raw


def _split(text: str) -> Iterator[RawGame]:
    raw = RawGame()
    for token in main_line(text):
        kind, written = token.kind, token.written
        if kind == "move":
            raw.moves.append(written)
        elif kind == "fault":
            raw.refuse(written, written.text)
        elif kind != "result":
            if _begins_a_game(token, raw):
                yield raw
                raw = RawGame()
            _add_to_header(token, raw)
        elif not raw.is_empty():
            raw.add_result(written)
            raw.is_ended = True
            yield raw
            raw = RawGame()
    if not raw.is_empty():
        yield raw


def _begins_a_game(tag: Token, raw: RawGame) -> bool:
    """Return whether a tag begins the next game.

    A game need not end in a result, and a composed problem has no moves either.
    """
    if raw.moves or (raw.fault and not raw.has_header):
        return True
    return _tag_name(tag) == next(iter(raw.tags), None)


def _add_to_header(tag: Token, raw: RawGame) -> None:
    raw.has_header, written = True, tag.written
    if tag.kind == "bad tag":
        raw.refuse(written, written.text)
    else:
        value = re.sub(r'\\(["“”\\])', r"\1", written.text).strip()
        raw.add_tag(_tag_name(tag), SourceText(value, written.line))


def _tag_name(tag: Token) -> str:
    return _RULE_TAGS.get(tag.name.lower(), tag.name)


def _join_split_headers(raw_games: Iterator[RawGame]) -> Iterator[RawGame]:
    """Rejoin a header that was split in two because it repeats its first tag."""
    pending, is_joined = None, False
    for raw in raw_games:
        is_joined = pending is not None and not is_joined and _is_same_header(pending, raw)
        if pending and is_joined:
            for name in pending.tags.keys() - raw.tags.keys():
                raw.add_tag(name, pending.tags[name])
        elif pending:
            yield pending
        pending = raw
    if pending:
        yield pending


def _is_same_header(one: RawGame, other: RawGame) -> bool:
    """Return whether `other` directly follows a bare header and repeats one descriptive tag."""
    shared = one.tags.keys() & other.tags.keys()
    if one.moves or one.is_ended or one.fault or "FEN" in one.tags or len(shared) != 1:
        return False
    (name,) = shared
    last_line = max(tag.line for tag in one.tags.values())
    return name not in RULE_TAGS and other.tags[name].line <= last_line + 1
