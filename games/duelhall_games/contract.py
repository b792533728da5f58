"""All that the server, the searches and the tools know about any game."""

import hashlib
import json
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Self, TypeAlias

from duelhall_games.chance import Chance
from duelhall_games.columns import Column
from duelhall_games.encoding import Encoding
from duelhall_games.errors import BadOptions, BadRules, IllegalDeck
from duelhall_games.facts import Fact
from duelhall_games.ratios import Ratios
from duelhall_games.state import Evaluator, State
from duelhall_games.values import Json

Deck: TypeAlias = list[list[str]]
"""Ordered stacks of card ids, top card first."""

Options: TypeAlias = Mapping[str, str | bool | int]


def hash_of_rules(rules: Json) -> str:
    canonical = json.dumps(rules, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(canonical.encode(errors="surrogatepass")).hexdigest()


class DeckRules(ABC):
    """For a game to which each player brings a deck."""

    @abstractmethod
    def starter(self) -> Deck: ...

    @abstractmethod
    def random(self, chance: Chance) -> Deck: ...

    @abstractmethod
    def problems(self, deck: Deck) -> list[str]:
        """Every reason why `deck` cannot be played; none for a legal one."""

    def generate(
        self,
        ratios: Ratios,
        chance: Chance,
        *,
        power: float | None = None,
        start: Deck | None = None,
        against: Deck | None = None,
    ) -> Deck:
        """A deck whose cards win together and, if one is given, against that deck.

        It completes `start`. A higher `power` trusts the ratios more; None is the game's choice.
        """
        raise BadRules("this game has no deck generator")

    def check(self, deck: Deck) -> None:
        if problems := self.problems(deck):
            raise IllegalDeck("this deck cannot be played: " + "; ".join(problems))


class Game(ABC):
    """One game under one rules document: its card pool and engine revision."""

    id: ClassVar[str]
    title: ClassVar[str]

    engine: ClassVar[int]
    """Rises when the code would play a stored match differently."""

    has_sandbox: ClassVar[bool] = False
    """Whether `new_state` takes a single seat."""

    opening_moves: ClassVar[int] = 0
    """Random moves that begin a duel's games, where no deal makes one differ from the next."""

    card_columns: ClassVar[Mapping[str, Column]] = {}
    """For a game whose rules list `cards`: how to read each field from a spreadsheet's cell."""

    decks: DeckRules | None = None

    def __init__(self, rules: Json) -> None:
        if (rules.get("game"), rules.get("engine")) != (self.id, self.engine):
            raise BadRules(
                f"these rules are for {rules.get('game')} engine {rules.get('engine')}, "
                f"and this is {self.id} engine {self.engine}"
            )
        self.rules = rules
        self.rules_hash = hash_of_rules(rules)

    @classmethod
    def default_rules(cls) -> Json:
        return {"game": cls.id, "engine": cls.engine}

    def with_cards(self, cards: list[Json]) -> Self:
        """The same game with another pool; else `BadRules`."""
        return type(self)({**self.rules, "cards": cards})

    def ratios(self) -> Ratios | None:
        """Those that its package ships, if they were measured under these very rules."""
        return None

    def guide(self) -> Json:
        """The game in words, under these rules, so that no client has to know one.

        docs/bot-authors/protocol.md lists the keys that every client reads. A game's own board may read more.
        """
        return {}

    def option_choices(self) -> Mapping[str, Sequence[str | bool | int]]:
        """Each option's values, the default first."""
        return {}

    def options(self, given: Options | None = None) -> Options:
        """`given`, checked and with the defaults filled in."""
        given = given or {}
        choices = self.option_choices()
        for name, value in given.items():
            if name not in choices:
                known = ", ".join(choices) or "none"
                raise BadOptions(f"{self.id} has no option {reprlib.repr(name)}; it has: {known}")
            # Types count too, or 1 would pass for true.
            if not any(value == one and type(value) is type(one) for one in choices[name]):
                known = ", ".join(map(str, choices[name]))
                raise BadOptions(f"{name} cannot be {reprlib.repr(value)}; choose from: {known}")
        return {name: given.get(name, values[0]) for name, values in choices.items()}

    @abstractmethod
    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        """The start of a match. `decks` has one entry a seat, None where none was brought."""

    @abstractmethod
    def from_position(self, position: object, options: Options) -> State:
        """The state for any well-formed position, reachable or not; else `BadPosition`."""

    @abstractmethod
    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        """`position` less what `seat` may not see. A spectator's seat is None.

        Every route out of the server shows a match through this one function.
        """

    def remember(self, seen: Json | None, events: Sequence[Json]) -> Json | None:
        """`seen` after one more move: what was revealed and no view holds, bounded in size.

        It is made from public events alone, so it cannot hold a secret.
        """
        return None

    def card_played(self, events: Sequence[Json]) -> str | None:
        """The id of the card that a move played, by which the history can find its match."""
        return None

    @abstractmethod
    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        """A full state that fits `view` and `seen`, with the secrets drawn at random."""

    def samples(
        self, view: Json, seen: Json | None, options: Options, chance: Chance
    ) -> Iterator[State]:
        """`sample` without end, for a game that can do that faster. Callers change none."""
        while True:
            yield self.sample(view, seen, options, chance)

    def broken_invariant(self, state: State) -> str | None:
        """Why play should never have led to `state`. `lab soak` asks after every move."""
        return None

    @abstractmethod
    def evaluator(self) -> Evaluator:
        """The default judge of a state, for searches."""

    def facts(self) -> Mapping[str, Fact]:
        """What a rule script may ask about this game, besides the general facts and the options."""
        return {}

    def script(self) -> str:
        """The rule script that the bot `rulebase` plays this game by."""
        return ""

    def diagram(self, position: Json) -> str:
        """The position in plain text, for `duelhall replay`."""
        return json.dumps(position)

    def encoding(self, options: Options) -> Encoding | None:
        """The game as numbers, which makes it a PettingZoo environment."""
        return None
