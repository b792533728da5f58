"""Tests what a game's observations give away, by playing pairs of games that differ in one action.

A seat that cannot tell the two games of a pair apart must be sent the same in both. OpenSpiel's
flags can add to a game's secrets, but are never taken as proof that it has none or keeps them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from duelhall_games.chance import Chance
from duelhall_games.spiel.history import apply_actions, legal_actions, replay
from duelhall_games.spiel.library import NativeState
from duelhall_games.spiel.observations import (
    example_actions,
    observation,
    public_observation,
    resampled,
)
from duelhall_games.spiel.state import Setup, SpielState

_CHANCE = -1
_PAIRS_PER_GAME = 12
_MAX_GAMES = 1000
_MAX_NODES = 300
_STEPS_COMPARED = 12


class LeakError(Exception):
    """A game gives secrets away. Its arguments are the cause, and then any details."""


@dataclass
class Findings:
    """What one variant of a game does about secrets. The fields are those of `Entry`."""

    has_secrets: bool
    has_public_observation: bool
    can_resample: bool


class KnownFacts(NamedTuple):
    """What a game's rules say, where a test alone would take it for a leak."""

    all_seeing: list[int]
    """The seats from which the rules hide nothing."""

    has_coarse_tensor: bool
    """Whether its tensors leave out something public that its text shows."""


class _Node(NamedTuple):
    """A state of a played game, and the actions taken there, by seat or by `_CHANCE`."""

    native: NativeState
    actions: dict[int, int]


def examine(setup: Setup, games: int, known: KnownFacts, chance: Chance) -> Findings:
    """Examine one variant in at least so many random games. Raises `LeakError`.

    A public observation and resampling are tried only if the setup's entry has them.
    """
    if setup.seed is not None:
        return _examine_deal(setup, chance)
    examiner = _Examiner(setup, known, chance)
    expected = set(range(setup.seat_count)) - set(known.all_seeing)
    for number in range(_MAX_GAMES):
        # A rare secret needs more pairs before it can be called missing.
        is_missing = examiner.has_secrets and expected - examiner.in_the_dark
        if number >= games and not is_missing:
            break
        nodes = _random_game(setup, chance)
        for _ in range(_PAIRS_PER_GAME):
            examiner.compare(nodes)
    if not examiner.has_secrets:
        return Findings(False, False, False)
    if not examiner.in_the_dark:
        raise LeakError("it has secrets, but every seat's observation shows everything")
    if seeing := sorted(expected - examiner.in_the_dark):
        raise LeakError("one seat's observation shows the others' secrets", f"seats {seeing}")
    return Findings(True, examiner.has_public_observation, examiner.can_resample)


def _examine_deal(setup: Setup, chance: Chance) -> Findings:
    """Examine a game that deals from its own seed, where no single card can be changed."""
    native = SpielState.deal(setup, chance).native
    texts = [observation(setup.entry, native, seat) for seat in range(setup.seat_count)]
    if len(set(texts)) < len(texts) or any(str(native) in text for text in texts):
        raise LeakError("it has secrets, but every seat's observation shows everything")
    return Findings(True, False, False)


def _random_game(setup: Setup, chance: Chance) -> list[_Node]:
    native, nodes = setup.game.new_initial_state(), list[_Node]()
    while len(nodes) < _MAX_NODES and (choices := _choices(native)):
        taken = {actor: _pick(actions, chance) for actor, actions in choices.items()}
        nodes.append(_Node(native.clone(), taken))
        apply_actions(native, taken)
    return nodes


def _pick(values: Sequence[int], chance: Chance) -> int:
    return values[chance.below(len(values))]


def _choices(native: NativeState) -> dict[int, list[int]]:
    if native.is_chance_node():
        return {_CHANCE: [outcome for outcome, odds in native.chance_outcomes() if odds]}
    return legal_actions(native)


class _Examiner:
    """Compares pairs of games of one variant, and keeps what they have shown."""

    def __init__(self, setup: Setup, known: KnownFacts, chance: Chance) -> None:
        self._setup, self._known, self._chance = setup, known, chance
        self.has_secrets = setup.game.get_type().information.name == "IMPERFECT_INFORMATION"
        self.in_the_dark: set[int] = set()
        """The seats from which something was hidden that another seat knew."""

        self.has_public_observation = setup.entry.has_public_observation
        self.can_resample = setup.entry.can_resample

    def compare(self, nodes: list[_Node]) -> None:
        """Change one action of a played game, and follow both games while they take the same."""
        # The deal comes first, so early actions are changed more often.
        start = self._chance.below(1 + self._chance.below(len(nodes)))
        native, taken = nodes[start]
        actor = _pick(list(taken), self._chance)
        others = [action for action in _choices(native)[actor] if action != taken[actor]]
        if not others:
            return
        changed, twin = _pick(others, self._chance), native.clone()
        apply_actions(twin, {**taken, actor: changed})
        unaware, steps = set(range(self._setup.seat_count)) - {actor}, 0
        for native, actions in nodes[start + 1 :]:
            choices = _choices(twin)
            if choices.keys() != actions.keys() or steps == _STEPS_COMPARED:
                return
            if _CHANCE not in actions:
                unaware = self._compare_states(native, twin, unaware, actor)
                steps += 1
            elif actor == _CHANCE and actions[_CHANCE] not in choices[_CHANCE]:
                actions = taken  # The card has gone to the other place, so the two are swapped.
            if not unaware or any(actions[each] not in choices[each] for each in actions):
                return
            apply_actions(twin, actions)

    def _compare_states(
        self, one: NativeState, twin: NativeState, unaware: set[int], actor: int
    ) -> set[int]:
        """Check what each seat is sent, and return those that still cannot tell the games apart."""
        seats = range(self._setup.seat_count)
        legal, twin_legal = legal_actions(one), legal_actions(twin)
        told = {seat for seat in seats if len(self._texts(one, twin, seat)) > 1}
        if told and unaware - told:
            self.has_secrets = True
        if not self.has_secrets:
            return unaware - told
        told |= {seat for seat in seats if legal.get(seat) != twin_legal.get(seat)}
        for seat in unaware & told:
            self._check_may_know(one, twin, seat)
        unaware = unaware - told
        if told or actor != _CHANCE:
            self.in_the_dark |= unaware
        if unaware:
            self.has_public_observation = self.has_public_observation and _holds(
                lambda: self._public(one) == self._public(twin)
            )
        for seat in unaware & set(legal):
            self._check_labels(one, twin, seat)
            self.can_resample = self.can_resample and _holds(self._resamples, one, twin, seat)
        return unaware

    def _check_may_know(self, one: NativeState, twin: NativeState, seat: int) -> None:
        """Check that a difference which a seat sees is also in OpenSpiel's other accounts of it."""
        kind, texts = self._setup.game.get_type(), self._texts(one, twin, seat)
        accounts = [["information_state_string"]] * kind.provides_information_state_string
        tensors = ["observation_tensor"] * kind.provides_observation_tensor
        tensors += ["information_state_tensor"] * kind.provides_information_state_tensor
        if tensors and len(texts) > 1 and not self._known.has_coarse_tensor:
            accounts.append(tensors)
        for methods in accounts:
            if all(getattr(one, each)(seat) == getattr(twin, each)(seat) for each in methods):
                what = "observation shows" if len(texts) > 1 else "legal moves show"
                raise LeakError(f"a seat's {what} more than that seat may know", texts)

    def _texts(self, one: NativeState, twin: NativeState, seat: int) -> set[str]:
        return {observation(self._setup.entry, each, seat) for each in (one, twin)}

    def _check_labels(self, one: NativeState, twin: NativeState, seat: int) -> None:
        for action in one.legal_actions(seat):
            labels = {each.action_to_string(seat, action) for each in (one, twin)}
            if len(labels) > 1:
                raise LeakError("the names of its moves give secrets away", labels)

    def _public(self, native: NativeState) -> str:
        return public_observation(self._setup.entry, self._setup.game, native)

    def _resamples(self, one: NativeState, twin: NativeState, seat: int) -> bool:
        """Return whether a view's example hides the secrets, and its samples fit the view."""
        example = example_actions(one, seat)
        start, _ = replay(self._setup.game, example)
        sample, _ = replay(self._setup.game, resampled(start, seat, self._chance))
        return (
            example == example_actions(twin, seat) == example_actions(sample, seat)
            and legal_actions(sample) == legal_actions(one)
            and len(self._texts(one, sample, seat)) == 1
        )


def _holds(check: Callable[..., object], *arguments: object) -> bool:
    """Return whether a check of an optional feature passes. OpenSpiel raises if it lacks one."""
    try:
        return bool(check(*arguments))
    except Exception:
        return False
