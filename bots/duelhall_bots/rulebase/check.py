"""Finds a script's faults without playing: its errors, and the rules that can never fire."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from duelhall_bots.rulebase.expressions import Expression, MemoryRead
from duelhall_bots.rulebase.parser import read
from duelhall_bots.rulebase.problems import Problem, ScriptError, quoted
from duelhall_bots.rulebase.program import BoundRule, Program, Step
from duelhall_bots.rulebase.scope import scope_of
from duelhall_bots.rulebase.solver import Constraint, Domain, Interval, Junction, Solver, domain_of
from duelhall_bots.rulebase.syntax import Place, Rule

# The solver's steps for a whole script, shared among its rules.
_SOLVER_STEPS = 500_000

_Reason: TypeAlias = tuple[str, str]
"""Why a rule never fires, and what to do."""


def check(content: bytes, game: str | None = None) -> tuple[list[str], list[Problem]]:
    """Return the games that the script was checked for, and its errors and warnings."""
    try:
        script = read(content)
        scope = scope_of(script, game)
    except ScriptError as error:
        return [], [error.problem]
    rules = [item for item in script.walk() if isinstance(item, Rule)]
    max_steps = 1 + _SOLVER_STEPS // (1 + sum(len(program.rules) for program in scope.programs))
    live: set[Place] = set()
    reasons: dict[Place, _Reason] = {}
    for program in scope.programs:
        for rule, reason in _DeadRuleFinder(program, max_steps).examine(skipping=live):
            if reason:
                reasons.setdefault(rule.source.at, reason)
            else:
                live.add(rule.source.at)
    # A rule with an error is in no program either, nor is one for a game that was not asked about.
    unloaded = None
    if not (scope.problems or game):
        unloaded = ("its section never loads", "see the #load-if lines above it, and (game ...)")
    problems = list(scope.problems)
    for source in rules:
        if source.at not in live and (reason := reasons.get(source.at, unloaded)):
            message = f"{source.name or 'this rule'} can never fire: {reason[0]}"
            problems.append(Problem(source.at, message, reason[1], "warning"))
    return scope.games, sorted(problems)


class _DeadRuleFinder:
    """Finds the rules of one program that can never fire."""

    def __init__(self, program: Program, max_steps: int) -> None:
        self._steps = program.steps
        self._solver = solver = Solver(max_steps)
        self._holds: dict[BoundRule, list[Constraint]] = {}
        self._fails: dict[BoundRule, Constraint] = {}
        self._reads: dict[BoundRule, set[MemoryRead]] = {}
        for rule in program.rules:
            self._holds[rule] = [solver.constraint(fact) for fact in rule.conditions]
            negations = [solver.constraint(fact, False) for fact in rule.conditions]
            self._fails[rule] = Junction(False, negations)
            self._reads[rule] = _memory_reads(rule.conditions)
        # A rule with an error might be the one that sets something.
        self._memory = {} if program.problems else self._reachable(program.rules)

    def examine(self, skipping: set[Place]) -> Iterator[tuple[BoundRule, _Reason | None]]:
        """Yield each rule with the reason why it never fires, or with None if it may fire."""
        above: list[BoundRule] = []  # If any of these held, the turn would be over.
        for step in self._steps:
            for rule in step.rules:
                if rule.source.at not in skipping:
                    rivals = above + _heavier_rules(rule, step)
                    yield rule, self._why_never_holds(rule) or self._why_shadowed(rule, rivals)
            if all(rule.chooses for rule in step.rules):
                above += filter(_stays_on, step.rules)
            elif changed := {one.target for rule in step.rules for one in rule.actions} - {None}:
                above = [rule for rule in above if self._reads[rule].isdisjoint(changed)]

    def _reachable(self, rules: Sequence[BoundRule]) -> dict[MemoryRead, Domain]:
        """Return the values that each place in memory can get from rules that can fire."""
        memory: dict[MemoryRead, Domain] = {
            place: frozenset([place.start]) for places in self._reads.values() for place in places
        }
        waiting = [rule for rule in rules if rule.source.weight]
        while firing := {rule for rule in waiting if self._can_hold(rule, memory)}:
            waiting = [rule for rule in waiting if rule not in firing]
            for action in (action for rule in firing for action in rule.actions):
                if action.target and action.target in memory:
                    old, new = memory[action.target], action.stores()
                    if isinstance(old, Interval) or new is None:
                        memory[action.target] = domain_of(action.target.values)
                    else:
                        memory[action.target] = old.union(new)
        return memory

    def _can_hold(
        self, rule: BoundRule, memory: dict[MemoryRead, Domain], unless: Sequence[BoundRule] = ()
    ) -> bool:
        constraints = self._holds[rule] + [self._fails[other] for other in unless]
        given = {place: memory[place] for place in self._reads[rule] if place in memory}
        return self._solver.can_hold(constraints, given)

    def _why_never_holds(self, rule: BoundRule) -> _Reason | None:
        """Return why the rule's own conditions never hold, if that is so."""
        if not rule.source.weight:
            return "its weight is 0", "raise it, or remove the rule"
        facts = list(zip(rule.source.facts, rule.conditions, self._holds[rule], strict=True))
        for source, _, constraint in facts:
            if not self._solver.can_hold([constraint], {}):
                return f"{quoted(source)} is never true", "`duelhall bot facts` gives the ranges"
        if not self._can_hold(rule, {}):
            return (
                "its facts contradict each other",
                "they must all hold; for either, write (or ...)",
            )
        if not self._can_hold(rule, self._memory):
            reads = (quoted(source) for source, fact, _ in facts if _memory_reads([fact]))
            asked = " and ".join(reads)
            return f"no rule that can fire makes {asked} true", "set it in one, by the same name"
        return None

    def _why_shadowed(self, rule: BoundRule, rivals: Sequence[BoundRule]) -> _Reason | None:
        """Return why one of `rivals` always fires instead of the rule, if that is so."""
        if self._can_hold(rule, self._memory, rivals):
            return None
        advice = "put this one first, or narrow the other"
        for rival in rivals:
            if not self._can_hold(rule, self._memory, [rival]):
                return f"{rival.source.label} always fires instead", advice
        return "one of the rules before it always fires instead", advice


def _memory_reads(facts: Sequence[Expression]) -> set[MemoryRead]:
    return {part for fact in facts for part in fact.walk() if isinstance(part, MemoryRead)}


def _stays_on(rule: BoundRule) -> bool:
    return bool(rule.source.weight) and all(
        call.name != "disable-self" for call in rule.source.actions
    )


def _heavier_rules(rule: BoundRule, step: Step) -> list[BoundRule]:
    """Return the rules that win over this one in a `heaviest` group."""

    def rank(one: BoundRule) -> tuple[float, int]:
        return one.source.weight, -one.number

    return [
        one for one in step.rules if not step.drawn and rank(one) > rank(rule) and _stays_on(one)
    ]
