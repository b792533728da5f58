"""Token Battle's implementation of `Game`."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from types import MappingProxyType
from typing import Self

from duelhall_games.cards.ratios import Ratios
from duelhall_games.chance import Chance
from duelhall_games.contract import Deck, Game, Options
from duelhall_games.encoding import Encoding
from duelhall_games.errors import BadRules
from duelhall_games.facts import Fact
from duelhall_games.features import Features
from duelhall_games.state import Evaluator, State
from duelhall_games.token_battle import constants
from duelhall_games.token_battle.board import Board
from duelhall_games.token_battle.decks import TokenBattleDeckRules
from duelhall_games.token_battle.diagram import diagram
from duelhall_games.token_battle.encoding import TokenBattleEncoding
from duelhall_games.token_battle.evaluator import TokenBattleEvaluator
from duelhall_games.token_battle.facts import facts
from duelhall_games.token_battle.features import TokenBattleFeatures
from duelhall_games.token_battle.guide import guide
from duelhall_games.token_battle.invariants import broken_invariant
from duelhall_games.token_battle.numbers import TokenBattleNumbers
from duelhall_games.token_battle.pool import COLUMNS, Pool, shipped_document
from duelhall_games.token_battle.position import check_view, read_position
from duelhall_games.token_battle.state import TokenBattleState
from duelhall_games.validation import look_up_cards
from duelhall_games.values import Json

# One more than a stack can hold, so that a stack that has come round shows a repeat.
_MAX_REMEMBERED = constants.LARGEST_STACK + 1


class TokenBattle(Game):
    """Token Battle under one card pool. Each player brings a deck, which is hidden by default."""

    id = "token-battle"
    title = "Token Battle"
    engine = 1
    seats = constants.SEATS
    has_sandbox = True
    card_columns = COLUMNS
    card_numbers = TokenBattleNumbers()
    extra_pools = MappingProxyType({"balanced": files(__package__).joinpath("balanced")})
    decks: TokenBattleDeckRules

    def __init__(self, rules: Json) -> None:
        super().__init__(rules)
        self.pool = Pool(rules)
        self.decks = TokenBattleDeckRules(self.pool)
        if problems := self.decks.problems(self.decks.starter()):
            raise BadRules(f"rules.starter_deck: {problems[0]}")

    @classmethod
    def default_rules(cls) -> Json:
        return {**super().default_rules(), **shipped_document()}

    def with_cards(self, cards: list[Json]) -> Self:
        """Replace the pool, and each starter card that is gone by the first card not in use."""
        ids, starter = [card["id"] for card in cards], self.decks.starter()
        spare = (card for card in ids if not any(card in stack for stack in starter))
        repaired = [
            [card if card in ids else next(spare, card) for card in stack] for stack in starter
        ]
        return type(self)({**self.rules, "cards": cards, "starter_deck": repaired})

    def ratios(self) -> Ratios | None:
        shipped = Ratios.read(files(__package__).joinpath("ratios.json").read_bytes())
        return shipped if shipped.rules == self.rules_hash else None

    def guide(self) -> Json:
        return guide(self.rules["cards"])

    def option_choices(self) -> Mapping[str, Sequence[str]]:
        return {"stacks": ("hidden", "open")}

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        """Return the initial state, which is the one-player sandbox if there is a single deck."""
        if len(decks) != 1:
            self.check_seats(len(decks))
        brought = [self.decks.starter() if deck is None else deck for deck in decks]
        for deck in brought:
            self.decks.check(deck)
        board, centre = Board(), list(constants.CENTRE)
        for seat, value in enumerate(constants.STARTING_VALUES[len(decks)], 1):
            cell = constants.CELLS.index(centre.pop(chance.below(len(centre))))
            board.put(cell, seat, constants.KINDS.index("plain"), value)
        stacks = [[look_up_cards(stack, self.pool.cards) for stack in deck] for deck in brought]
        return TokenBattleState(board, stacks)

    def from_position(self, position: object, options: Options) -> State:
        return read_position(position, self.pool)

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        if options["stacks"] == "open":
            return position
        decks = [None] * len(position["stacks"])
        if seat is not None and seat < len(decks):
            decks[seat] = position["stacks"][seat]
        return {**position, "stacks": decks}

    def remember(self, seen: Json | None, events: Sequence[Json]) -> Json | None:
        placed = events[0]
        if placed["type"] != "place":
            return seen
        before = seen["played"] if seen else _nothing_played(_count_scores(events))
        played, seat, stack = list(before), placed["seat"], placed["stack"] - 1
        deck = played[seat] = list(before[seat])
        deck[stack] = [*deck[stack], placed["card"]][-_MAX_REMEMBERED:]
        return {"played": played}

    def card_played(self, events: Sequence[Json]) -> str | None:
        return events[0].get("card")

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        played = seen["played"] if seen else _nothing_played(len(view["stacks"]))
        stacks = [
            self.decks.complete(cards, chance) if deck is None else deck
            for deck, cards in zip(view["stacks"], played, strict=False)
        ]
        return read_position({**view, "stacks": stacks}, self.pool)

    def check_view(self, view: object, seen: object) -> None:
        check_view(view, seen, self.pool)

    def diagram(self, position: Json) -> str:
        return diagram(position)

    def encoding(self, options: Options) -> Encoding:
        return TokenBattleEncoding(self.rules["cards"])

    def features(self) -> Features:
        return TokenBattleFeatures(list(self.pool.cards.values()))

    def broken_invariant(self, state: State) -> str | None:
        return broken_invariant(state)  # type: ignore[arg-type]

    def evaluator(self) -> Evaluator:
        return TokenBattleEvaluator()

    def facts(self) -> Mapping[str, Fact]:
        return facts(self.pool)

    def script(self) -> str:
        return files(__package__).joinpath("default.rules").read_text("utf-8")


def _count_scores(events: Sequence[Json]) -> int:
    """Count a move's `score` events, of which each seat has one."""
    return sum(event["type"] == "score" for event in events)


def _nothing_played(seats: int) -> list[Deck]:
    """Return `seen["played"]` before the first move. It has two entries even in the sandbox."""
    return [[[] for _ in range(constants.STACKS)] for _ in range(max(seats, 2))]
