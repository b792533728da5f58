"""Cuts PDN text into tags, moves and results, leaving out comments and variations."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from duelhall_games.checkers.pdn.record import UNFINISHED, PdnError
from duelhall_games.replay_files import MAX_MOVES
from duelhall_games.validation import MAX_JSON_DEPTH

# A tag or a move stays on its line, and matching one takes over 100 bytes for each character.
MAX_LINE_LENGTH = 100_000

_MAX_FAULTS = 200
_UNCLOSED = "this variation's ( is never closed"

# What word processors make of the plain signs, and the marks that begin or end a file.
_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\ufeff\x1a", " ")
    | {"\N{MULTIPLICATION SIGN}": "x", "\N{HORIZONTAL ELLIPSIS}": ".", "\r": "\n"}
)

_RESULTS = {
    **dict.fromkeys(["1-0", "2-0"], "1-0"),
    **dict.fromkeys(["0-1", "0-2"], "0-1"),
    **dict.fromkeys(["1/2-1/2", "1-1", "½-½", "0.5-0.5"], "1/2-1/2"),
    **dict.fromkeys(["*", "0-0"], UNFINISHED),
}

_SQUARE = r"(?:[a-h][1-8]|[0-9]{1,2})"
_ANY_RESULT = "|".join(re.escape(result).replace(r"\-", " ?- ?") for result in _RESULTS)
_TOKEN = re.compile(
    rf"""
      (?P<tag> \[ \s* (?P<name>\w+) \s* ["“”] (?P<value>(?:\\.|[^\\\n])*?) ["“”] \s* \] )
    | (?P<broken_tag> \[ \s* \w+ \s* ["“”] .* | ^ \[ .* )
    | (?P<result> (?-x:{_ANY_RESULT}) (?![-x:0-9]) )
    | (?P<move> (?P<path>
          {_SQUARE} (?: [ ]?[-x:][ ]? {_SQUARE} )+ | (?:[a-h][1-8]){{2,}}
      ) (?![0-9]) [!?*]* )
    | (?P<open> \( )
    | (?P<close> \) )
    | (?P<only_moves> ; (?=.*[0-9][-x][0-9]) [-0-9x.,;!?*/ \t]*+ $ )
    | (?P<aside> [\s,.!?]+ | [;%].* | \$[0-9]+ | [0-9]+\. )
    | (?P<comment> \{{ )
    | (?P<unknown> [^\s(){{]+ )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_LONG_LINE = re.compile(f"^.{{{MAX_LINE_LENGTH + 1},}}", re.MULTILINE)
_TAG_LINE = re.compile(r'^[ \t]*\[[ \t]*\w+[ \t]*["“”]', re.MULTILINE)
_NEW_MOVETEXT = re.compile(r"[ \t]*\n[ \t]*\n\s*1\.")


class SourceText(NamedTuple):
    """A piece of text, and the line that it is on."""

    text: str
    line: int

    def refusal(self, cause: str) -> PdnError:
        return PdnError(f"line {self.line}: {cause}")


class Token(NamedTuple):
    """A tag, a move or a result, or a fault that was found in its place."""

    kind: Literal["tag", "move", "result", "bad tag", "fault"]

    written: SourceText
    """A tag's value, a move, a result, or what is wrong."""

    name: str = ""
    """The name of a tag."""


def normalize_result(text: str) -> str:
    """Return the usual spelling of a result. Anything unknown means unfinished."""
    return _RESULTS.get(text.translate(_PLAIN).replace(" ", ""), UNFINISHED)


def main_line(text: str) -> Iterator[Token]:
    """Yield the tokens outside all comments and variations, continuing after each fault."""
    scanner, in_game = _Scanner(text), Counter[str]()
    for token in _outside_variations(scanner):
        if token.kind in ("tag", "result"):
            in_game.clear()
        in_game[token.kind] += 1
        if in_game["move"] > MAX_MOVES:
            token = _fault(f"the limit on a game is {MAX_MOVES} moves", token.written.line)
        if in_game["move"] > MAX_MOVES or in_game["fault"] > _MAX_FAULTS:
            scanner.skip_to_a_tag()
            in_game.clear()
        yield token


def _outside_variations(scanner: "_Scanner") -> Iterator[Token]:
    depth, opening = 0, 1
    for match, written in scanner:
        kind, line = match.lastgroup, written.line
        ends_game = depth and kind == "result" and _NEW_MOVETEXT.match(match.string, match.end())
        if depth and (ends_game or _TAG_LINE.match(match[0])):
            yield _fault(_UNCLOSED, opening)
            depth = 0
        if kind == "open":
            opening, depth = opening if depth else line, depth + 1
            if depth > MAX_JSON_DEPTH:
                yield _fault(f"the limit on nesting is {MAX_JSON_DEPTH} levels", line)
                scanner.skip_to_a_tag()
                depth = 0
        elif depth and kind != "comment":
            depth -= kind == "close"
        elif kind == "tag":
            yield Token("tag", written, match["name"])
        elif kind in ("move", "result"):
            yield Token("move" if kind == "move" else "result", written)
        else:
            fault = SourceText(_fault_of(match), line)
            yield Token("bad tag" if kind == "broken_tag" else "fault", fault)
    if depth:
        yield _fault(_UNCLOSED, opening)


def _fault(cause: str, line: int) -> Token:
    return Token("fault", SourceText(cause, line))


class _Scanner:
    """Yields each significant match of `_TOKEN`. It yields a `comment` only if it is unclosed."""

    def __init__(self, text: str) -> None:
        self._text = text.replace("\r\n", "\n")
        # A line that is too long becomes one unknown word, which is cheap to match.
        self._plain = _LONG_LINE.sub(lambda long: "#" * len(long[0]), self._text.translate(_PLAIN))
        self._at, self._line = 0, 1
        self._next_closing = self._last_opening = self._next_tag = -1

    def __iter__(self) -> Iterator[tuple[re.Match[str], SourceText]]:
        while match := _TOKEN.match(self._plain, self._at):
            line = self._line
            comment_end = self._comment_end() if match["comment"] else None
            self._go_to(comment_end or match.end())
            if match["tag"]:  # A name in a tag keeps its own dashes.
                yield match, SourceText(self._text[slice(*match.span("value"))], line)
            elif not comment_end and match.lastgroup != "aside":
                yield match, SourceText(match["path"] or match[0], line)

    def skip_to_a_tag(self) -> None:
        """Skip the rest of a game that cannot be read."""
        tag = _TAG_LINE.search(self._plain, self._at)
        self._go_to(tag.start() if tag else len(self._plain))

    def _go_to(self, place: int) -> None:
        self._line += self._plain.count("\n", self._at, place)
        self._at = place

    def _comment_end(self) -> int | None:
        """Return the offset after the comment that opens here, or None if it is never closed."""
        plain, opening = self._plain, self._at
        # These places are kept, or each of many unclosed comments would search anew.
        if self._next_closing < opening:
            found = plain.find("}", opening)
            self._next_closing = found if found >= 0 else len(plain)
            self._last_opening = plain.rfind("{", opening, self._next_closing)
        if self._next_tag < opening:
            tag = _TAG_LINE.search(plain, opening)
            self._next_tag = tag.start() if tag else len(plain)
        # With a tag and then another { before it, the } belongs to a later game.
        if self._next_closing == len(plain) or self._next_tag < self._last_opening:
            return None
        return self._next_closing + 1


def _fault_of(token: re.Match[str]) -> str:
    if len(token[0]) > MAX_LINE_LENGTH:
        return f"the limit on a line is {MAX_LINE_LENGTH} characters"
    if token["comment"]:
        return "this comment's { is never closed"
    if token["only_moves"]:
        return "a ; would make a comment of the moves after it; part moves with spaces"
    if token["close"]:
        return "this ) closes no variation"
    if token[0].startswith("["):
        return 'a tag is written [Name "value"], on one line'
    return f"{reprlib.repr(token[0])} is not a move such as 11-15; a comment goes in {{braces}}"
