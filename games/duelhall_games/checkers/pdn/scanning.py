"""Sorts PDN text into games: tags, the main line's moves and the result, with no rule applied."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from duelhall_games.checkers.pdn.record import RULE_TAGS, UNFINISHED, BadPdn, StrayText
from duelhall_games.checkers.pdn.tokens import Token, Written, main_line, result_meant

MOST_GAMES = 25_000

_RULE_TAGS = {name.lower(): name for name in RULE_TAGS}


@dataclass
class Scoresheet:
    tags: dict[str, Written] = field(default_factory=dict)
    moves: list[Written] = field(default_factory=list)
    result: str = UNFINISHED

    fault: BadPdn | None = None
    """The first thing that is wrong with its text."""

    has_header: bool = False
    """Whether it has a tag, even a malformed one."""

    is_ended: bool = False
    """Whether a result closed it."""

    def refuse(self, at: Written, cause: str) -> None:
        self.fault = self.fault or at.refusal(cause)

    def add_tag(self, name: str, value: Written) -> None:
        if name in RULE_TAGS and self.tags.get(name, value).text != value.text:
            self.refuse(value, f"this game already has another {name} tag")
        self.tags[name] = value
        if name == "Result":
            self.add_result(value)

    def add_result(self, written: Written) -> None:
        result = result_meant(written.text)
        if self.result == UNFINISHED:
            self.result = result
        elif result not in (self.result, UNFINISHED):
            self.refuse(written, f"the game ends {result}, but its Result tag says {self.result}")

    def is_empty(self) -> bool:
        return not (self.has_header or self.moves or self.fault)


def scoresheets(text: str) -> Iterator[Scoresheet]:
    """Yields every game, also those with a fault. Raises `BadPdn` if there are too many."""
    for number, sheet in enumerate(_with_headers_joined(_split(text)), 1):
        if number > MOST_GAMES:
            raise BadPdn(f"the limit on one file is {MOST_GAMES} games; split it")
        if sheet.fault and not (sheet.has_header or sheet.moves):
            sheet.fault = StrayText(*sheet.fault.args)
        yield sheet


def _split(text: str) -> Iterator[Scoresheet]:
    sheet = Scoresheet()
    for token in main_line(text):
        kind, written = token.kind, token.written
        if kind == "move":
            sheet.moves.append(written)
        elif kind == "fault":
            sheet.refuse(written, written.text)
        elif kind != "result":
            if _begins_a_game(token, sheet):
                yield sheet
                sheet = Scoresheet()
            _add_to_header(token, sheet)
        elif not sheet.is_empty():
            sheet.add_result(written)
            sheet.is_ended = True
            yield sheet
            sheet = Scoresheet()
    if not sheet.is_empty():
        yield sheet


def _begins_a_game(tag: Token, sheet: Scoresheet) -> bool:
    """A game need not end in a result, and a problem has no moves either."""
    if sheet.moves or (sheet.fault and not sheet.has_header):
        return True
    return _tag_name(tag) == next(iter(sheet.tags), None)


def _add_to_header(tag: Token, sheet: Scoresheet) -> None:
    sheet.has_header, written = True, tag.written
    if tag.kind == "bad tag":
        sheet.refuse(written, written.text)
    else:
        value = re.sub(r'\\(["“”\\])', r"\1", written.text).strip()
        sheet.add_tag(_tag_name(tag), Written(value, written.line))


def _tag_name(tag: Token) -> str:
    return _RULE_TAGS.get(tag.name.lower(), tag.name)


def _with_headers_joined(sheets: Iterator[Scoresheet]) -> Iterator[Scoresheet]:
    """Makes one game again of a header that was split because it repeats its first tag."""
    held, is_joined = None, False
    for sheet in sheets:
        is_joined = held is not None and not is_joined and _is_same_header(held, sheet)
        if held and is_joined:
            for name in held.tags.keys() - sheet.tags.keys():
                sheet.add_tag(name, held.tags[name])
        elif held:
            yield held
        held = sheet
    if held:
        yield held


def _is_same_header(one: Scoresheet, other: Scoresheet) -> bool:
    """Whether `other` goes straight on from a bare header, and repeats one descriptive tag."""
    shared = one.tags.keys() & other.tags.keys()
    if one.moves or one.is_ended or one.fault or "FEN" in one.tags or len(shared) != 1:
        return False
    (name,) = shared
    last_line = max(tag.line for tag in one.tags.values())
    return name not in RULE_TAGS and other.tags[name].line <= last_line + 1
