"""Plays one game of a duel."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from duelhall import BotError, Resign
from duelhall.faults import Fault
from duelhall.positions import Position
from duelhall_games import Deck, FastChance, Json, Result
from duelhall_lab.duels.contestant import Contestant, seed_globals
from duelhall_lab.duels.journal import Journal, SoFar
from duelhall_lab.duels.played import Played, swap
from duelhall_lab.duels.terms import Terms
from duelhall_lab.table import Table
from duelhall_protocol.messages import RANDOM_DECK

_OPENING_NOTE = "random opening"


class Round:
    def __init__(self, terms: Terms, number: int, names: Sequence[str]) -> None:
        self._terms = terms
        self._number = number
        self._players = [names[swap(number, seat)] for seat in range(2)]
        self._dice = [self._seed("dice", number, seat) for seat in range(2)]
        self._memories: list[bytes | None] = [None, None]
        self._notes: dict[int, str] = {}
        self._seconds: list[list[float]] = [[], []]
        self._faults: list[list[Fault]] = [[], []]

    def play(self, contestants: Sequence[Contestant], journal: Journal) -> Played:
        journal.clear()
        decks = self._random_decks()
        for side, contestant in enumerate(contestants):
            journal.ask(side)
            contestant.forget()
            seat = swap(self._number, side)
            decks[seat] = self._deck(side, contestant) or decks[seat]
        journal.begin(decks)
        table = self._deal(decks)
        while not (result := table.state.result):
            seat = table.state.to_move
            side = swap(self._number, seat)
            position = self._position(table, contestants[side].rules_document())
            journal.ask(side, position.memory)
            started = perf_counter()
            choice, self._memories[seat] = contestants[side].ask(position, self._blame)
            self._seconds[seat].append(perf_counter() - started)
            journal.rest()
            if isinstance(choice, Resign):
                return self._played(table, Result(1 - seat, "resignation"))
            if choice.note is not None:
                self._notes[len(table.moves)] = choice.note
            journal.add(choice.move)
            table.play(choice.move)
        return self._played(table, result)

    def forfeit(self, so_far: SoFar, reason: str, cause: str) -> Played:
        """The game of a worker that is gone, which the bot to move loses."""
        table = self._deal(so_far.decks)
        for move in so_far.moves:
            table.play(move)
        seat = table.state.to_move
        self._memories[seat] = so_far.memory
        self._blame(Fault("death", so_far.line, cause, self._position(table, {})))
        return self._played(table, Result(1 - seat, reason))

    def seed_globals(self) -> None:
        seed_globals(self._seed("globals", self._number))

    def _seed(self, *purpose: object) -> int:
        return int.from_bytes(self._terms.secret(*purpose)[:6])

    def _random_decks(self) -> list[Deck | None]:
        rules, chance = self._terms.game.decks, FastChance(self._seed("decks", self._number // 2))
        return [rules.random(chance) if rules else None for _ in range(2)]

    def _deck(self, side: int, contestant: Contestant) -> Deck | None:
        """None leaves it the random deck of its seat."""
        rules = self._terms.game.decks
        deck: str | Deck | None = self._terms.decks[side]
        if not rules:
            return None
        if deck == "own":
            deck = contestant.deck()
            if isinstance(deck, list) and (problems := rules.problems(deck)):
                raise BotError(f"{contestant.name} chose an illegal deck: {'; '.join(problems)}")
        if deck in (None, "starter", "Starter"):
            return rules.starter()
        if isinstance(deck, str) and deck != RANDOM_DECK:
            raise BotError(f"{contestant.name} chose {deck!r}, but saved decks are on the server")
        return deck if isinstance(deck, list) else None

    def _deal(self, decks: list[Deck | None]) -> Table:
        terms, pair = self._terms, self._number // 2
        table = Table(terms.game, terms.options, decks, terms.secret("deal", pair))
        table.open(terms.opening_moves, FastChance(self._seed("opening", pair)))
        self._notes |= dict.fromkeys(range(len(table.moves)), _OPENING_NOTE)
        return table

    def _position(self, table: Table, rules: Json) -> Position:
        seat, terms = table.state.to_move, self._terms
        return Position(
            table.message(f"duel-{self._number + 1}", self._players),
            rules,
            self._memories[seat],
            self._dice[seat] + len(table.moves),
            terms.budget,
            terms.nodes,
        )

    def _blame(self, fault: Fault) -> None:
        # The bot may have changed its own copy of the rules.
        position = replace(fault.position, rules_document=self._terms.game.rules)
        self._faults[position.state["to_move"]].append(replace(fault, position=position))

    def _played(self, table: Table, result: Result) -> Played:
        replay = table.replay(self._players, result, self._notes)
        return Played(self._number, replay, result, self._seconds, self._faults)
