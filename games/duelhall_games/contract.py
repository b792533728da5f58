"""`Game` and `DeckRules`: all that the server, the searches and the tools know about any game.

The other half of the contract, `State` and `Evaluator`, is in `state`.
"""

import hashlib
import json
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.resources.abc import Traversable
from typing import ClassVar, Self, TypeAlias

from duelhall_games.cards.columns import Column
from duelhall_games.cards.numbers import CardNumbers
from duelhall_games.cards.ratios import Ratios
from duelhall_games.chance import Chance
from duelhall_games.encoding import Encoding
from duelhall_games.errors import BadOptions, BadRules, IllegalDeck, Unsupported
from duelhall_games.facts import Fact
from duelhall_games.features import Features
from duelhall_games.state import Evaluator, State
from duelhall_games.values import Json, Seats

Deck: TypeAlias = list[list[str]]
"""A player's deck: ordered stacks of card ids, top card first."""

Options: TypeAlias = Mapping[str, str | bool | int]
"""The variant of a game that one match is played in: a value for each option's name."""


def hash_of_rules(rules: Json) -> str:
    """Return the SHA-256 hash of a rules document's canonical JSON, which identifies it."""
    canonical = json.dumps(rules, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(canonical.encode(errors="surrogatepass")).hexdigest()


class DeckRules(ABC):
    """The rules of deck building, for a game to which each player brings a deck."""

    @abstractmethod
    def starter(self) -> Deck:
        """Return a new copy of the legal deck that a player gets without bringing one."""

    @abstractmethod
    def random(self, chance: Chance) -> Deck:
        """Return a random legal deck."""

    @abstractmethod
    def problems(self, deck: Deck) -> list[str]:
        """Return every reason why the deck cannot be played. A legal deck has none."""

    def generate(
        self,
        ratios: Ratios,
        chance: Chance,
        *,
        power: float | None = None,
        start: Deck | None = None,
        against: Deck | None = None,
    ) -> Deck:
        """Draw a deck at random, favouring cards that `ratios` shows to win together.

        The deck keeps the cards of `start`, and favours cards that beat the deck `against`. A
        higher `power` follows the ratios more closely; None leaves that to the game. Raises
        `BadRules` if the game has no generator, which is the default.
        """
        raise BadRules("this game has no deck generator")

    def check(self, deck: Deck) -> None:
        """Raise `IllegalDeck`, listing the problems, unless the deck is legal."""
        if problems := self.problems(deck):
            raise IllegalDeck("this deck cannot be played: " + "; ".join(problems))


class Game(ABC):
    """The rules of a turn-based game for two to eight seats, which move in turn or at once.

    A game may have chance and hidden information. It holds no state of play, so one instance serves
    any number of matches; it creates a `State` for each.

    An instance is built from a rules document, `rules`: JSON that names the game and its engine,
    and holds any data such as the cards. A match is stored with that document's `rules_hash`, and
    so can be replayed after the shipped cards change. A document for another game or engine raises
    `BadRules`.

    Three forms of a game in progress appear below. A *position* is a whole state as JSON. A *view*
    is what one seat may observe of a position. *Seen* is a summary of earlier public events. A view
    and seen together are all that a bot is told of the game.

    A subclass sets `id`, `title` and `engine`, and implements `new_state`, `from_position` and
    `view`. The other methods have defaults. Searching bots need `sample`, and some `evaluator`.
    """

    id: ClassVar[str]
    """The game's name in commands, URLs and the protocol, and the name of its entry point."""

    title: ClassVar[str]
    """The game's name as it is shown to people."""

    engine: ClassVar[int]
    """The version of the code. Raise it when a stored match would replay differently."""

    seats: ClassVar[Seats] = Seats(2, 2)
    """How many players it can seat. `new_state` learns their number from `decks`."""

    is_featured: ClassVar[bool] = True
    """Whether a server gives it ladders and house bots without being asked."""

    has_sandbox: ClassVar[bool] = False
    """Whether one player can play alone, in which case `new_state` gets a single deck."""

    opening_moves: ClassVar[int] = 0
    """How many random moves begin each game of a duel, to vary a game that has no deal."""

    card_columns: ClassVar[Mapping[str, Column]] = {}
    """How to read each field of `rules["cards"]` from a spreadsheet's cell, if there are cards."""

    card_numbers: ClassVar[CardNumbers] = CardNumbers()
    """Which numbers of a card `lab tune` may change, and which cards change together."""

    extra_pools: ClassVar[Mapping[str, Traversable]] = {}
    """Further pools by name, each a folder with a `pool.csv` and perhaps a `ratios.json`."""

    decks: DeckRules | None = None
    """The rules of deck building, if each player brings a deck."""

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
        """Return the rules document that the game's package ships."""
        return {"game": cls.id, "engine": cls.engine}

    def with_cards(self, cards: list[Json]) -> Self:
        """Return the same game with another card pool. Raises `BadRules` if it is invalid."""
        return type(self)({**self.rules, "cards": cards})

    def ratios(self) -> Ratios | None:
        """Return the shipped win rates of the cards, if they were measured under these rules."""
        return None

    def guide(self) -> Json:
        """Return the text that clients show for this game, so that they need know no rules.

        docs/bot-authors/http-api.md lists the keys that every client reads. A game's own board may
        read more.
        """
        return {}

    def option_choices(self) -> Mapping[str, Sequence[str | bool | int]]:
        """Return the allowed values of each option, with the default first."""
        return {}

    def options(self, given: Options | None = None) -> Options:
        """Return a value for every option, using the defaults for those not given.

        Raises `BadOptions` for an unknown name or value. The other methods expect options that have
        been through this one.
        """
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

    def check_seats(self, count: int) -> None:
        """Raise `BadOptions` unless the game can seat this many players.

        Override this if some number within `seats` will not do.
        """
        if not self.seats.least <= count <= self.seats.most:
            raise BadOptions(f"{self.id} takes {self.seats} players, not {count}")

    def seat_counts(self) -> list[int]:
        """Return each number of players that the game can seat, lowest first."""
        counts = []
        for count in range(self.seats.least, self.seats.most + 1):
            with suppress(BadOptions):
                self.check_seats(count)
                counts.append(count)
        return counts

    @abstractmethod
    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        """Return the initial state of a match, dealt with `chance`.

        `decks` has one entry for each seat, which is None if that player brought no deck. Raises
        `IllegalDeck` for a deck that cannot be played.
        """

    @abstractmethod
    def from_position(self, position: object, options: Options) -> State:
        """Return the state for a position. This is the inverse of `State.position`.

        `position` is untrusted. Any well-formed one is accepted, even if play could not reach it.
        Anything else raises `BadPosition`, with a message that begins with "position".
        """

    @abstractmethod
    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        """Return a seat's observation: the position without what that seat may not see.

        A spectator's seat is None. Every position that leaves the server passes through this
        method, so it alone decides what is secret. It must not change `position`.
        """

    def view_move(
        self, move: str, mover: int, seat: int | None, position: Json, options: Options
    ) -> str | None:
        """Return what another seat or a spectator learns of a move, which by default is all of it.

        A game with secret moves returns None, or the public part, such as `discard` for
        `discard:orc`. `position` is the one after the move's step. A move that waits for others of
        the same step is never shown, whatever this returns.
        """
        return move

    def remember(self, seen: Json | None, events: Sequence[Json]) -> Json | None:
        """Return `seen` updated with the events of one more move, without changing it.

        `seen` starts as None. It keeps what was revealed earlier and is no longer in any view, such
        as the cards played, and its size must be bounded. It is made from public events alone, so
        it cannot hold a secret.
        """
        return None

    def card_played(self, events: Sequence[Json]) -> str | None:
        """Return the id of the card that a move played, if any, for the history's card filter."""
        return None

    @property
    def can_sample(self) -> bool:
        return type(self).sample is not Game.sample

    @property
    def has_evaluator(self) -> bool:
        return type(self).evaluator is not Game.evaluator

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        """Return a determinization: a full state with the hidden information drawn at random.

        The state must be consistent with `view` and `seen`: the same seat's view of it equals
        `view`, and if that seat is to move, it has the same legal moves. Bots search on such
        states. `view` and `seen` come from a match, or have passed `check_view`.

        Raises `Unsupported` by default.
        """
        raise Unsupported(f"{self.id} cannot be searched, as it has no `sample`")

    def check_view(self, view: object, seen: object) -> None:
        """Raise `BadPosition` unless `sample` can be given this untrusted `view` and `seen`.

        The message begins with "view" or "seen". The default checks nothing, which is enough if
        `sample` only passes the view to `from_position`.
        """
        return

    def samples(
        self, view: Json, seen: Json | None, options: Options, chance: Chance
    ) -> Iterator[State]:
        """Yield `sample` states without end. The caller must not change them.

        Override this if a series can be drawn faster than one at a time.
        """
        while True:
            yield self.sample(view, seen, options, chance)

    def broken_invariant(self, state: State) -> str | None:
        """Describe how the state is one that play should never reach, or return None.

        `lab soak` calls this after every move.
        """
        return None

    def evaluator(self) -> Evaluator:
        """Return the evaluation function that searches use. Raises `Unsupported` by default."""
        raise Unsupported(f"{self.id} has no `evaluator`")

    def facts(self) -> Mapping[str, Fact]:
        """Return the facts that a rule script may ask about, by name.

        The facts of every game, and one for each option, are added to these.
        """
        return {}

    def script(self) -> str:
        """Return the text of the rule script by which the bot `rulebase` plays this game."""
        return ""

    def diagram(self, position: Json) -> str:
        """Return the position as plain text, for `duelhall replay`."""
        return json.dumps(position)

    def encoding(self, options: Options) -> Encoding | None:
        """Return the game's numeric encoding, if it has one. PettingZoo needs it.

        A caller passes the match's number of seats to its `for_seats`, and uses the result.
        """
        return None

    def features(self) -> Features | None:
        """Return the inputs of a value network, if the game has faster ones than its encoding."""
        return None
