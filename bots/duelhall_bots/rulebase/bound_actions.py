"""Resolves the names in a rule's actions, and checks their arguments."""

from collections.abc import Iterable
from typing import NamedTuple

from duelhall_bots.rulebase.actions import ACTIONS, PLAY_BEST, ActionType, Firing
from duelhall_bots.rulebase.binder import SEE_REFERENCE, Binder, refuse_cheating
from duelhall_bots.rulebase.expressions import Expression, LiteralValue, MemoryRead
from duelhall_bots.rulebase.problems import ScriptError, quoted, unknown_name
from duelhall_bots.rulebase.syntax import Call, Rule, Term
from duelhall_games import Words

_MAX_LISTED_RANDOM = 1000


class Action(NamedTuple):
    """An action with its arguments bound, and the place in memory that it sets, if any."""

    kind: ActionType
    target: MemoryRead | None
    arguments: tuple[Expression, ...]

    def do(self, firing: Firing) -> None:
        self.kind.do(firing, *([self.target] if self.target else []), *self.arguments)

    def stores(self) -> Iterable[float | str] | None:
        """Return every value that it may store in its target, or None if that is not known."""
        if self.kind.sets == "timer-triggered":
            return [False, True] if self.arguments else [False]
        given = self.arguments[0]
        if not isinstance(given, LiteralValue):
            return None
        if self.kind.sets != "random-number":
            return [given.constant]
        faces = max(1, int(given.constant))
        return range(1, faces + 1) if faces <= _MAX_LISTED_RANDOM else None


def bind_action(call: Call, rule: Rule, binder: Binder) -> Action:
    refuse_cheating(call)
    if call.name.startswith("chat"):
        raise ScriptError(call.at, "a script cannot chat", 'write (note "text") instead')
    if (kind := ACTIONS.get(call.name)) is None:
        raise unknown_name(call.at, "action", call.name, ACTIONS, SEE_REFERENCE)
    if call.name == PLAY_BEST and not binder.game.has_evaluator:
        message = f"{binder.game.id} has no `evaluator`, which {PLAY_BEST} needs"
        raise ScriptError(call.at, message, "write (play) or (play-highest NUMBER)")
    takes, terms = kind.takes.split(), call.arguments
    if kind.takes.endswith("..."):
        takes = [kind.takes.removesuffix("...")] * max(1, len(terms))
    if len(terms) != len(takes):
        usage = f"{call.name} {kind.takes}".rstrip()
        amount = "much" if len(terms) > len(takes) else "little"
        raise ScriptError(call.at, f"{call.name} is given too {amount}", f"write ({usage})")
    arguments = []
    for term, noun in zip(terms, takes, strict=True):
        if noun != "NAME":
            arguments.append(_argument(term, noun, binder))
            if arguments[-1].about_move and not _has_chosen(rule, call):
                message = f"{quoted(term)} is about a move, and none is chosen yet"
                raise ScriptError(term.at, message, "put this after the action that plays")
    target = binder.memory_read(kind.sets, terms) if kind.sets else None
    return Action(kind, target, tuple(arguments))


def _argument(term: Term, noun: str, binder: Binder) -> Expression:
    if noun == "STATE":
        return LiteralValue(binder.word(term, Words("state", binder.states)))
    return binder.number(term) if noun == "NUMBER" else binder.value(term)


def _has_chosen(rule: Rule, call: Call) -> bool:
    """Return whether `call`, or an action before it, chooses the move."""
    for action in rule.actions:
        if action.name in ACTIONS and ACTIONS[action.name].chooses:
            return True
        if action is call:
            break
    return False
