"""Parses the text of a script into a `Script`, with helpful messages for syntax errors."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from duelhall_bots.rulebase import syntax
from duelhall_bots.rulebase.limits import MAX_BYTES, MAX_DEPTH
from duelhall_bots.rulebase.problems import ScriptError, nearest, quoted
from duelhall_bots.rulebase.syntax import FORMAT, Number, Place, Script, Term, Word
from duelhall_games.validation import LARGEST_NUMBER

GRAMMAR = files(__package__).joinpath("grammar.lark").read_text("utf-8")

_CLOSERS = {"(": ")", "#load-if-defined": "#end-if", "#load-if-not-defined": "#end-if"}
_DEFINITIONS = ("defrule", "defconst", "deffact", "defstates", "draw-one", "heaviest")
_TERMINALS = {
    "WORD": "a name",
    "NUMBER": "a number",
    "TEXT": '"text"',
    "COMPARISON": "a comparison (< <= == != >= >)",
    "OPERATOR": "+ - * /",
}
_COMMON_MISTAKES = {
    r"=(?![=>])": "compare with ==, <= or >=, and put => before the actions",
    r'["“”]': 'write text on one line, between two straight quotes (")',
    r"[-+.]?[0-9]": 'write a number like 12 or -0.5, and a move in quotes, like "2:c3"',
    r"//|/\*|#(?![a-z])": "a comment starts with ;",
    r"[-+*/]": "arithmetic puts its sign first, as in (+ turn 1)",
}


def read(content: bytes) -> Script:
    """Parse the bytes of a file, within the limit on size. Raises `ScriptError`."""
    if len(content) > MAX_BYTES:
        raise ScriptError(Place(), f"the limit on a script is {MAX_BYTES} bytes", "shorten it")
    try:
        return parse(content.decode("utf-8-sig"))
    except UnicodeDecodeError as problem:
        lines = (problem.object[: problem.start] + b"?").splitlines()
        at = Place(len(lines), len(lines[-1]))
        raise ScriptError(at, "this is not UTF-8 text", "save the file as UTF-8") from None


def parse(text: str) -> Script:
    """Parse a script's text. Raises `ScriptError`."""
    text = re.sub(r"\r\n?", "\n", text)
    parser: Any = _lark().parse_interactive(text)
    unclosed: list[Token] = []
    previous = None
    try:
        for token in parser.iter_parse():
            _track(token, previous, unclosed)
            previous = token
        if unclosed:
            raise _never_closed(unclosed[-1])
        items = parser.feed_eof()
    except (UnexpectedToken, UnexpectedCharacters) as error:
        raise _explain_syntax_error(error, text, set(parser.choices())) from None
    return Script(items)


@cache
def _lark() -> Lark:
    return Lark(GRAMMAR, start="script", parser="lalr", transformer=_Builder())


def _track(token: Token, previous: Token | None, unclosed: list[Token]) -> None:
    """Track the nesting, so that an error points at the open bracket and not at later text."""
    if token in _CLOSERS:
        unclosed.append(token)
        if len(unclosed) > MAX_DEPTH:
            message = f"the limit on nesting is {MAX_DEPTH} levels"
            raise ScriptError(_at(token), message, "close a bracket, or split the rule")
    elif unclosed and token == _CLOSERS[unclosed[-1]]:
        unclosed.pop()
    elif token.type == "WORD" and token in _DEFINITIONS and previous == "(":
        raise _never_closed(unclosed[-2])


def _never_closed(opening: Token) -> ScriptError:
    return ScriptError(_at(opening), f"this {opening} is never closed", f"add {_CLOSERS[opening]}")


def _explain_syntax_error(
    error: UnexpectedToken | UnexpectedCharacters, text: str, choices: set[str]
) -> ScriptError:
    """Turn one of Lark's errors into a `ScriptError` with a suggestion."""
    rest = text[error.pos_in_stream :]
    found = re.split(r"(?<=.)[\s()]|(?<=[()])", rest, maxsplit=1)[0]
    patterns = {terminal.name: terminal.pattern.value for terminal in _lark().terminals}
    expected = sorted(_TERMINALS.get(name, patterns[name]) for name in choices & set(patterns))
    suggestion = f"expected {' or '.join(expected)}"
    mistakes = [hint for pattern, hint in _COMMON_MISTAKES.items() if re.match(pattern, rest)]
    if mistakes:
        is_misplaced = isinstance(error, UnexpectedToken) and error.token.type != "OPERATOR"
        suggestion = suggestion if is_misplaced else mistakes[0]
    elif found == "=>" and "COMPARISON" in choices:
        suggestion = "close the fact before it with ), or compare with >="
    elif near := nearest(found, [one for one in expected if one not in _TERMINALS.values()]):
        suggestion = f"did you mean {near}?"
    at = Place(error.line, error.column)
    return ScriptError(at, f"{quoted(found)} does not belong here", suggestion)


def _at(token: Token) -> Place:
    return Place(token.line or 1, token.column or 1)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """Builds the syntax tree. It has one method for each rule of the grammar."""

    def items(self, *items: object) -> tuple[object, ...]:
        return items

    script = facts = actions = items

    def format(self, version: Number) -> syntax.Format:
        if version.value != FORMAT:
            message = f"this script is in format {version}, and this Duelhall reads {FORMAT}"
            raise ScriptError(version.at, message, "upgrade Duelhall")
        return syntax.Format(version, at=version.at)

    def games(self, *ids: Word) -> syntax.Games:
        return syntax.Games(ids, at=ids[0].at)

    def constant(self, name: Word, value: Number | Word) -> syntax.Constant:
        return syntax.Constant(name, value, at=name.at)

    def definition(self, name: Word, term: Term) -> syntax.Definition:
        return syntax.Definition(name, term, at=name.at)

    def states(self, *names: Word) -> syntax.States:
        return syntax.States(names, at=names[0].at)

    def rule(
        self, keyword: Token, name: Word | None, weight: Number | None, facts: Any, actions: Any
    ) -> syntax.Rule:
        if weight and weight.value < 0:
            raise ScriptError(weight.at, "a weight cannot be negative", "0 switches a rule off")
        return syntax.Rule(
            name.text if name else None,
            weight.value if weight else 1,
            facts,
            actions,
            at=_at(keyword),
        )

    def group(self, keyword: Token, *rules: syntax.Rule) -> syntax.Group:
        return syntax.Group(keyword.type == "DRAW_ONE", rules, at=_at(keyword))

    def section(
        self, keyword: Token, name: Word, value: Word | Number | None, then: Any, otherwise: Any
    ) -> syntax.Section:
        negated = keyword.type == "IF_NOT"
        return syntax.Section(name, value, negated, then, otherwise or (), at=_at(keyword))

    def call(self, name: Word, *arguments: Term) -> syntax.Call:
        return syntax.Call(name.text, arguments, at=name.at)

    phrase = call

    def comparison(self, left: Term, operator: Token, right: Term) -> syntax.Comparison:
        return syntax.Comparison(left, str(operator), right, at=left.at)

    def word(self, token: Token) -> Word:
        return Word(str(token), at=_at(token))

    operator = word

    def text(self, token: Token) -> syntax.Text:
        return syntax.Text(token[1:-1], at=_at(token))

    def number(self, token: Token) -> Number:
        if abs(float(token)) > LARGEST_NUMBER:
            message = f"{quoted(token)} is too large"
            raise ScriptError(_at(token), message, f"keep within {LARGEST_NUMBER} of 0")
        return Number(float(token), at=_at(token))
