"""Resolves the names in a script against one game, and checks the types of its terms."""

from collections.abc import Iterable, Sequence
from itertools import chain

from duelhall_bots.rulebase.expressions import (
    ARITHMETIC,
    Arithmetic,
    Compare,
    Expression,
    FactRead,
    LiteralValue,
    Logic,
    MemoryRead,
)
from duelhall_bots.rulebase.limits import SizeCounter
from duelhall_bots.rulebase.problems import ScriptError, quoted, unknown_name
from duelhall_bots.rulebase.syntax import Call, Comparison, Number, Term, Text, Word
from duelhall_games import Game, Span, Words, YesOrNo
from duelhall_games.facts import GENERAL_FACTS, option_facts

SEE_REFERENCE = "`duelhall bot facts` lists them"

MEMORY_FACTS = {
    "in-state": ("", "The script's state. It starts in the first of `defstates`."),
    "goal": ("NAME", "The number that `set-goal` stored, 0 at first."),
    "timer-triggered": ("NAME", "The timer has run out, and was not enabled or disabled since."),
    "random-number": ("", "What `generate-random-number` drew last, 0 at first."),
    "strategic-number": ("NAME", "The present value of a strategic number."),
}
_OPERATIONS = ("and", "or", "not", "after", "gain", *ARITHMETIC)


def refuse_cheating(call: Call) -> None:
    if call.name.lower().startswith("cc-"):
        message = f"{quoted(call.name)} cheats, as all cc- facts and actions do"
        raise ScriptError(call.at, message, "a script has only its player's view and legal moves")


class Binder:
    """Turns terms into expressions. Its methods raise `ScriptError` for an invalid term.

    Where they take `after`, it says that facts are read in the position after the move.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.facts = {**GENERAL_FACTS, **option_facts(game), **game.facts()}
        self.numbers = game.evaluator().parameters if game.has_evaluator else {}
        self.constants: dict[str, float] = {"true": True, "false": False}
        self.states: tuple[str, ...] = ()
        self._defined: dict[str, Term | ScriptError] = {}
        self._names = (self.facts, MEMORY_FACTS, self.constants, self._defined, _OPERATIONS)
        self._size = SizeCounter()

    def define(self, name: str, term: Term) -> None:
        """Declare a `deffact`, which is expanded wherever it is used."""
        try:
            self.value(term)
        except ScriptError as error:
            # Its uses then repeat this one error, and add none of their own.
            self._defined[name] = error
            raise
        self._defined[name] = term

    def constant(self, value: Number | Word) -> float:
        """Return the value of a `defconst`: a number, or the value of an earlier constant."""
        if isinstance(value, Number):
            return value.value
        if value.text in self.constants:
            return self.constants[value.text]
        if self.knows(value.text):
            message = f"{quoted(value)} is not a constant"
            raise ScriptError(value.at, message, "give a fact another name with deffact")
        raise unknown_name(
            value.at, "earlier constant", value.text, self.constants, "define it above"
        )

    def knows(self, name: str) -> bool:
        return any(name in names for names in self._names)

    def condition(self, term: Term, after: bool = False) -> Expression:
        bound = self.value(term, after)
        if not isinstance(bound.values, YesOrNo):
            example = "== NAME" if isinstance(bound.values, Words) else "> 0"
            message = f"{quoted(term)} is not a yes or a no"
            raise ScriptError(term.at, message, f"compare it with something, as in {example}")
        return bound

    def number(self, term: Term, after: bool = False) -> Expression:
        bound = self.value(term, after)
        if isinstance(bound.values, Words):
            raise ScriptError(term.at, f"{quoted(term)} is a word", "a number belongs here")
        return bound

    def word(self, term: Term, words: Words) -> str:
        text = term.text if isinstance(term, Word | Text) else str(term)
        if isinstance(term, Call | Comparison):
            raise ScriptError(term.at, f"{quoted(term)} is no {words.noun}", "write a plain name")
        if words.choices is not None and text not in words.choices:
            otherwise = "declare it in (defstates ...)" if words.noun == "state" else SEE_REFERENCE
            raise unknown_name(term.at, words.noun, text, words.choices, otherwise)
        return text

    def memory_read(self, fact: str, names: Sequence[Term] = ()) -> MemoryRead:
        """Return the expression that reads one of MEMORY_FACTS."""
        if fact == "in-state":
            first_state = self.states[0] if self.states else ""
            return MemoryRead(fact, first_state, Words("state", self.states))
        if fact == "random-number":
            return MemoryRead(fact, 0, Span(0))
        if fact == "strategic-number":
            name = self.word(names[0], Words("strategic number", tuple(self.numbers)))
            return MemoryRead(f"{fact} {name}", self.numbers[name], Span(whole=False))
        name = self.word(names[0], Words("name", None))
        return MemoryRead(f"{fact} {name}", 0, Span(whole=False) if fact == "goal" else YesOrNo())

    def value(self, term: Term, after: bool = False) -> Expression:
        with self._size.counting(term):
            return self._value(term, after)

    def _value(self, term: Term, after: bool) -> Expression:
        match term:
            case Number(number):
                return LiteralValue(number)
            case Text(text):
                return LiteralValue(text)
            case Comparison(left, sign, right):
                if self._is_plain_word(left) and self._is_word_fact(right):
                    left, right = right, left  # Words have no order, so the sign can stay.
                return self._compare(self.value(left, after), sign, right, after)
        call = Call(term.text, at=term.at) if isinstance(term, Word) else term
        refuse_cheating(call)
        return self._operation(call, after) if call.name in _OPERATIONS else self._fact(call, after)

    def _is_plain_word(self, term: Term) -> bool:
        return isinstance(term, Text) or (isinstance(term, Word) and not self.knows(term.text))

    def _is_word_fact(self, term: Term) -> bool:
        name = term.name if isinstance(term, Call) else str(term)
        fact = self.facts.get(name)
        return isinstance(fact.values, Words) if fact else name == "in-state"

    def _compare(self, left: Expression, sign: str, right: Term, after: bool) -> Expression:
        words = left.values
        if not isinstance(words, Words):
            return Compare(sign, (left, self.number(right, after)))
        if sign not in ("==", "!="):
            raise ScriptError(right.at, f"a {words.noun} has no order", "compare with == or !=")
        is_choice = isinstance(right, Word) and right.text in (words.choices or ())
        if is_choice or isinstance(right, Number) or self._is_plain_word(right):
            return Compare(sign, (left, LiteralValue(self.word(right, words))))
        other = self.value(right, after)
        if not isinstance(other.values, Words):
            raise ScriptError(right.at, f"{quoted(right)} is a number", f"name a {words.noun} here")
        return Compare(sign, (left, other))

    def _operation(self, call: Call, after: bool) -> Expression:
        name, terms = call.name, call.arguments
        if name in ("after", "gain"):
            if not terms or after:
                message = f"{name} takes one fact about the position"
                raise ScriptError(call.at, message, f"write ({name} FACT)")
            first, *words = terms  # (after my-tokens turret) needs no inner brackets.
            if words and not isinstance(first, Word):
                raise ScriptError(words[0].at, f"{name} takes one fact", f"write ({name} FACT)")
            term = Call(str(first), tuple(words), at=first.at) if words else first
            if name == "after":
                return self.value(term, after=True)
            return Arithmetic("-", (self.number(term, after=True), self.number(term)))
        if name in ARITHMETIC:
            numbers = tuple(self.number(term, after) for term in terms)
            if name == "-" and len(numbers) == 1:
                numbers = (LiteralValue(0), *numbers)
            if len(numbers) < 2:
                raise ScriptError(
                    call.at, f"{name} takes two numbers or more", f"write ({name} A B)"
                )
            return Arithmetic(name, numbers)
        if not terms or (name == "not" and len(terms) > 1):
            count = "one fact" if name == "not" else "one fact or more"
            raise ScriptError(call.at, f"{name} takes {count}", f"write ({name} (FACT))")
        return Logic(name, tuple(self.condition(term, after) for term in terms))

    def _fact(self, call: Call, after: bool) -> Expression:
        name = call.name
        bound: Expression
        rest: Sequence[Term]
        if name in self.constants:
            bound, rest = LiteralValue(self.constants[name]), call.arguments
        elif defined := self._defined.get(name):
            if isinstance(defined, ScriptError):
                raise defined
            bound, rest = self.value(defined, after), call.arguments
        elif name in MEMORY_FACTS:
            names, rest = _split(call, MEMORY_FACTS[name][0].split())
            bound = self.memory_read(name, names)
        elif fact := self.facts.get(name):
            if after and fact.about != "position":
                why = "is about the move already" if fact.about == "move" else "cannot be foreseen"
                raise ScriptError(call.at, f"{name} {why}", "use it without after or gain")
            names, rest = _split(call, (words.noun.upper() for words in fact.takes))
            bound = FactRead(name, tuple(map(self.word, names, fact.takes)), after, fact)
        elif name == "weight":
            raise ScriptError(
                call.at, "a weight is not a fact", "write (defrule NAME :weight 2 ..."
            )
        else:
            noun = f"{self.game.id} fact or constant"
            raise unknown_name(call.at, noun, name, [*chain(*self._names)], SEE_REFERENCE)
        if rest and isinstance(bound.values, YesOrNo):
            raise ScriptError(rest[0].at, f"{name} takes no more", f"remove {quoted(rest[0])}")
        # (card orc ogre) and (goal plan 1) ask whether the fact is one of those.
        matches = tuple(self._compare(bound, "==", term, after) for term in rest)
        return Logic("or", matches) if matches else bound


def _split(call: Call, nouns: Iterable[str]) -> tuple[Sequence[Term], Sequence[Term]]:
    """Split a call's arguments into those that the fact takes and the rest."""
    takes = list(nouns)
    if len(call.arguments) < len(takes):
        usage = " ".join([call.name, *takes])
        raise ScriptError(call.at, f"{call.name} is incomplete", f"write ({usage})")
    return call.arguments[: len(takes)], call.arguments[len(takes) :]
