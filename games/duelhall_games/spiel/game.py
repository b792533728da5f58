"""Any of OpenSpiel's games behind the `Game` contract."""

import itertools
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, ClassVar, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.chance import Chance
from duelhall_games.contract import Deck, Game, Options
from duelhall_games.errors import BadOptions, BadPosition, BadRules, Unsupported
from duelhall_games.spiel import library
from duelhall_games.spiel.guide import guide
from duelhall_games.spiel.history import replay
from duelhall_games.spiel.observations import example_actions, resampled
from duelhall_games.spiel.state import Setup, SpielState
from duelhall_games.spiel.table import Entry, Value, read_table
from duelhall_games.validation import FailFastList, validate
from duelhall_games.values import Json, Seats

PREFIX = "spiel-"
VERSION_KEY = "open_spiel"
"""The key of OpenSpiel's version in a rules document."""

_SEEDS = 2**31 - 1  # OpenSpiel's seeds are C ints.


class _Position(TypedDict):
    seats: int
    actions: FailFastList[int]
    seed: NotRequired[Annotated[int, Field(ge=0, lt=_SEEDS)]]
    movers: NotRequired[FailFastList[int]]
    observations: NotRequired[FailFastList[str]]
    public: NotRequired[str]


_POSITION = TypeAdapter(_Position)


class SpielGame(Game):
    """The base of a class for each game, which `class_for` makes."""

    entry: ClassVar[Entry]
    engine = 1
    is_featured = False

    def __init__(self, rules: Json) -> None:
        super().__init__(rules)
        if (named := rules.get(VERSION_KEY)) != (version := read_table().version):
            raise BadRules(f"these rules are for OpenSpiel {named}, and this is {version}")

    @classmethod
    def default_rules(cls) -> Json:
        return {**super().default_rules(), VERSION_KEY: read_table().version}

    def guide(self) -> Json:
        return guide(self.entry)

    def option_choices(self) -> Mapping[str, Sequence[Value]]:
        return self.entry.options

    def options(self, given: Options | None = None) -> Options:
        """Also accept OpenSpiel's parameter for the number of players, which the seats must fit."""
        others, name = dict(given or {}), self.entry.seats_parameter
        if name is None or name not in others:
            return super().options(others)
        count = others.pop(name)
        if type(count) is not int:
            raise BadOptions(f"{name} cannot be {reprlib.repr(count)}; it is the number of seats")
        self.check_seats(count)
        return {**super().options(others), name: count}

    def check_seats(self, count: int) -> None:
        super().check_seats(count)
        if count not in self.entry.seats:
            *some, last = map(str, self.entry.seats)
            raise BadOptions(f"{self.id} takes {', '.join(some)} or {last} players, not {count}")

    def _setup(self, options: Options, seat_count: int, seed: int | None) -> Setup:
        self.check_seats(seat_count)
        if (name := self.entry.seats_parameter) and options.get(name, seat_count) != seat_count:
            raise BadOptions(f"{name} is {options[name]}, but the match has {seat_count} seats")
        game = library.load(self.entry, options, seat_count, seed)
        return Setup(self.entry, game, seat_count, self.entry.keeps_secrets(options), seed)

    def new_state(
        self, options: Options, decks: Sequence[Deck | None], chance: Chance
    ) -> SpielState:
        seed = chance.below(_SEEDS) if self.entry.seed_parameter else None
        return SpielState.deal(self._setup(options, len(decks), seed), chance)

    def from_position(self, position: object, options: Options) -> SpielState:
        given = validate(_POSITION, position, "position", BadPosition)
        if ("seed" in given) != bool(self.entry.seed_parameter):
            raise BadPosition(f"position.seed is {'not used' if 'seed' in given else 'missing'}")
        try:
            setup = self._setup(options, given["seats"], given.get("seed"))
        except BadOptions as refusal:
            raise BadPosition(f"position.seats: {refusal}") from None
        state = SpielState(setup, *replay(setup.game, given["actions"]))
        actual = state.position()
        for name in ("movers", "observations", "public"):
            if given.get(name, actual[name]) != actual[name]:
                raise BadPosition(f"position.{name} does not fit the actions; leave it out")
        return state

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        text = position["public"] if seat is None else position["observations"][seat]
        view = {"observation": text, "seats": position["seats"]}
        if not self.entry.keeps_secrets(options):
            return view | {"actions": list(position["actions"])}
        if seat is None:
            view["movers"] = list(position["movers"])
        elif self.entry.can_resample and seat in position["movers"]:
            view["example"] = example_actions(self.from_position(position, options).native, seat)
        return view

    def view_move(
        self, move: str, mover: int, seat: int | None, position: Json, options: Options
    ) -> str | None:
        return None if self.entry.keeps_secrets(options) else move

    @property
    def can_sample(self) -> bool:
        return self.entry.can_sample

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> SpielState:
        return next(self.samples(view, seen, options, chance))

    def samples(
        self, view: Json, seen: Json | None, options: Options, chance: Chance
    ) -> Iterator[SpielState]:
        if not self.entry.keeps_secrets(options):
            return itertools.repeat(self._state_after(view, "actions", options))
        if not self.entry.can_resample:
            raise Unsupported(f"{self.id} cannot be searched, as OpenSpiel cannot draw its secrets")
        if "example" not in view:
            raise Unsupported(f"{self.id} can be searched only from the view of the seat to move")
        example = self._state_after(view, "example", options)
        if example.result:
            raise BadPosition("view.example is a game that is over")
        return _resamples(example, chance)

    def _state_after(self, view: Json, key: str, options: Options) -> SpielState:
        return self.from_position({"seats": view["seats"], "actions": view[key]}, options)

    def diagram(self, position: Json) -> str:
        texts = position["observations"]
        if len(set(texts)) == 1:
            return str(texts[0]).rstrip()
        return "\n".join(f"Seat {seat} sees:\n{text.rstrip()}" for seat, text in enumerate(texts))


def _resamples(example: SpielState, chance: Chance) -> Iterator[SpielState]:
    while True:
        actions = resampled(example.native, example.to_move, chance)
        yield SpielState(example.setup, *replay(example.setup.game, actions))


def class_for(entry: Entry) -> type[SpielGame]:
    """Return a new class for the game, as the contract keeps a game's id on its class."""
    attributes = {
        "entry": entry,
        "id": PREFIX + entry.name,
        "title": f"{entry.title} (OpenSpiel)",
        "seats": Seats(min(entry.seats), max(entry.seats)),
    }
    return type(SpielGame.__name__, (SpielGame,), attributes)
