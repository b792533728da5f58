"""Cuts PDN text into games: tags, the main line's moves and the result, with no rule applied."""

import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from duelhall_games.checkers.pdn.record import RULE_TAGS, UNFINISHED, BadPdn
from duelhall_games.json_text import DEEPEST
from duelhall_games.replay_files import MOST_MOVES

MOST_GAMES = 25_000

# A tag or a move stays on its line, and matching one takes over 100 bytes for each character.
LONGEST_LINE = 100_000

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
    | (?P<broken_tag> \[ \s* \w+ \s* ["“”] )
    | (?P<result> (?-x:{_ANY_RESULT}) (?![-x:0-9]) )
    | (?P<move> (?P<path>
          {_SQUARE} (?: [ ]?[-x:][ ]? {_SQUARE} )+ | (?:[a-h][1-8]){{2,}}
      ) (?![0-9]) [!?*]* )
    | (?P<open> \( )
    | (?P<close> \) )
    | (?P<only_moves> ; (?=.*[0-9][-x][0-9]) [-0-9x.,;!?*/ \t]*+ $ )
    | (?P<aside> [\s,.!?]+ | \{{[^}}]*\}} | [;%].* | \$[0-9]+ | [0-9]+\. )
    | (?P<unknown> [^\s(){{]+ | \{{ )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)

_RULE_TAGS = {name.lower(): name for name in RULE_TAGS}


class Written(NamedTuple):
    text: str
    line: int

    def refusal(self, cause: str) -> BadPdn:
        return BadPdn(f"line {self.line}: {cause}")


@dataclass
class Scoresheet:
    tags: dict[str, Written] = field(default_factory=dict)
    moves: list[Written] = field(default_factory=list)
    result: str = UNFINISHED

    def add_tag(self, name: str, value: Written) -> None:
        if name in RULE_TAGS and self.tags.get(name, value).text != value.text:
            raise value.refusal(f"this game already has another {name} tag")
        self.tags[name] = value
        if name == "Result":
            self.add_result(value)

    def add_result(self, written: Written) -> None:
        """The tag may hold any text, and what is not a score says nothing."""
        result = _RESULTS.get(written.text.translate(_PLAIN).replace(" ", ""), UNFINISHED)
        if self.result == UNFINISHED:
            self.result = result
        elif result not in (self.result, UNFINISHED):
            raise written.refusal(f"the game ends {result}, but its Result tag says {self.result}")


def scoresheets(text: str) -> Iterator[Scoresheet]:
    for number, sheet in enumerate(_scoresheets(text), 1):
        if number > MOST_GAMES:
            raise BadPdn(f"the limit on one file is {MOST_GAMES} games; split it")
        yield sheet


def _scoresheets(text: str) -> Iterator[Scoresheet]:
    sheet = Scoresheet()
    for token, written in _main_line(text):
        if token["tag"]:
            name = _RULE_TAGS.get(token["name"].lower(), token["name"])
            # A game need not end in a result, and a problem has no moves either.
            if sheet.moves or name == next(iter(sheet.tags), None):
                yield sheet
                sheet = Scoresheet()
            value = re.sub(r'\\(["“”\\])', r"\1", written.text).strip()
            sheet.add_tag(name, Written(value, written.line))
        elif token["move"]:
            sheet.moves.append(written)
            if len(sheet.moves) > MOST_MOVES:
                raise written.refusal(f"the limit on a game is {MOST_MOVES} moves")
        elif sheet.tags or sheet.moves:
            sheet.add_result(written)
            yield sheet
            sheet = Scoresheet()
    if sheet.tags or sheet.moves:
        yield sheet


def _main_line(text: str) -> Iterator[tuple[re.Match[str], Written]]:
    """The tags, moves and results outside all comments and variations."""
    line, depth, opening = 1, 0, Written("(", 1)
    text = text.replace("\r\n", "\n")
    plain = text.translate(_PLAIN)
    if long := re.search(f"^.{{{LONGEST_LINE + 1}}}", plain, re.MULTILINE):
        at = Written("", plain.count("\n", 0, long.start()) + 1)
        raise at.refusal(f"the limit on a line is {LONGEST_LINE} characters")
    for token in _TOKEN.finditer(plain):
        # A name in a tag keeps its own dashes.
        said = text[slice(*token.span("value"))] if token["tag"] else token["path"] or token[0]
        kind, written = token.lastgroup, Written(said, line)
        line += token[0].count("\n")
        if token[0] == "{":
            raise written.refusal("this comment's { is never closed")
        if kind == "open":
            opening, depth = opening if depth else written, depth + 1
            if depth > DEEPEST:
                raise written.refusal(f"the limit on nesting is {DEEPEST} levels")
        elif depth and kind in ("tag", "broken_tag"):
            break
        elif depth:
            depth -= kind == "close"
        elif kind in ("tag", "move", "result"):
            yield token, written
        elif kind != "aside":
            raise written.refusal(_fault_of(token))
    if depth:
        raise opening.refusal("this variation's ( is never closed")


def _fault_of(token: re.Match[str]) -> str:
    if token["only_moves"]:
        return "a ; would make a comment of the moves after it; part moves with spaces"
    if token["close"]:
        return "this ) closes no variation"
    if token[0].startswith("["):
        return 'a tag is written [Name "value"], on one line'
    return f"{reprlib.repr(token[0])} is not a move such as 11-15; a comment goes in {{braces}}"
