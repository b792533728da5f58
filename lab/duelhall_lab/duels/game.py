"""Plays one game of a duel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from duelhall import BotError, Choice, Resign
from duelhall.faults import Fault
from duelhall.jobs import Answer
from duelhall.positions import Position
from duelhall_games import Deck, FastChance
from duelhall_lab.duels.journal import Journal, PartialGame
from duelhall_lab.duels.played import Played, sides_by_seat
from duelhall_lab.duels.terms import Terms
from duelhall_lab.play.bot_match import BotMatch
from duelhall_lab.play.local_match import DEPARTURE_FOR, OPENING_NOTE, LocalMatch
from duelhall_lab.play.player import Player
from duelhall_lab.play.seeds import derive_secret, derive_seed, random_decks
from duelhall_protocol.messages import RANDOM_DECK


class Forfeit(NamedTuple):
    """How a bot hung or killed its worker. `reason` is `timeout` or `resignation`."""

    fault: Fault
    reason: str


class DuelGame:
    """The game with this number: it deals, and records each move's time, note and faults.

    `forfeits`, by seat, are from earlier attempts at this game. Such a bot is not asked again at
    the turn at which it failed, but leaves there.
    """

    def __init__(
        self, terms: Terms, number: int, names: Sequence[str], forfeits: Mapping[int, Forfeit]
    ) -> None:
        self._terms = terms
        self._number = number
        self._deal_number = number // len(names)
        self._sides = sides_by_seat(number, len(names))
        self._players = [names[side] for side in self._sides]
        self.forfeits = dict(forfeits)
        self._notes: dict[int, str] = {}
        self._seconds: list[list[float]] = [[] for _ in names]
        self._faults: list[list[Fault]] = [[] for _ in names]

    def play(self, bots: Sequence[Player], journal: Journal) -> Played:
        """Play the game. `bots` are by side, and `journal` is kept up to date throughout."""
        journal.clear()
        seed = derive_seed(self._terms.seed, "decks", self._deal_number)
        decks = random_decks(self._terms.game, seed, len(bots))
        for side, bot in enumerate(bots):
            journal.start_call(side)
            bot.start_game()
            seat = self._sides.index(side)
            decks[seat] = self._chosen_deck(side, bot) or decks[seat]
        journal.end_call()
        journal.start_game(decks)
        game = self._deal(decks)
        game.play([bots[side] for side in self._sides], partial(self._ask, journal, game.match))
        return self._played(game.match)

    def forfeit(self, so_far: PartialGame, side: int, reason: str, cause: str) -> Played | None:
        """Rebuild the game of a worker that is gone, and add the running bot to `forfeits`.

        Returns None if another seat plays on or has left. The game must then be played again, as
        what its bots knew and did has gone with the worker.
        """
        game, seat = self._deal(so_far.decks), self._sides.index(side)
        for mover, move in so_far.moves:
            game.match.play(move, mover)
        game.memories[seat] = so_far.memory
        position = game.position(seat, self._terms.game.rules)
        self.forfeits[seat] = Forfeit(Fault("death", so_far.line, cause, position), reason)
        game.match.leave(seat, reason)
        is_settled = game.match.current.result and len(game.match.current.out) == 1
        return self._played(game.match) if is_settled else None

    def _chosen_deck(self, side: int, bot: Player) -> Deck | None:
        """Return the deck that a bot brings, or None if it takes the random one of its seat."""
        rules = self._terms.game.decks
        deck: str | Deck | None = self._terms.decks[side]
        if not rules:
            return None
        if deck == "own":
            deck = bot.choose_deck()
            if isinstance(deck, list) and (problems := rules.problems(deck)):
                raise BotError(f"{bot.name} chose an illegal deck: {'; '.join(problems)}")
        if deck in (None, "starter", "Starter"):
            return rules.starter()
        if isinstance(deck, str) and deck != RANDOM_DECK:
            raise BotError(f"{bot.name} chose {deck!r}, but saved decks are on the server")
        return deck if isinstance(deck, list) else None

    def _deal(self, decks: list[Deck | None]) -> BotMatch:
        terms, seed, deal = self._terms, self._terms.seed, self._deal_number
        match = LocalMatch(terms.game, terms.options, decks, derive_secret(seed, "deal", deal))
        match.play_opening(terms.opening_moves, FastChance(derive_seed(seed, "opening", deal)))
        self._notes |= dict.fromkeys(range(len(match.moves)), OPENING_NOTE)
        rng_seeds = [derive_seed(seed, "dice", self._number, seat) for seat in range(len(decks))]
        match_id = f"duel-{self._number + 1}"
        return BotMatch(
            match,
            match_id,
            self._players,
            rng_seeds,
            terms.nodes,
            terms.budget,
            self._reason_for_leaving,
        )

    def _ask(self, journal: Journal, match: LocalMatch, bot: Player, position: Position) -> Answer:
        seat, forfeit = position.state["to_move"], self.forfeits.get(position.state["to_move"])
        if forfeit and position.state["turn"] >= forfeit.fault.position.state["turn"]:
            answer = Answer(Resign(), None)
        else:
            if not bot.is_program:  # A program cannot hang or crash this process.
                journal.start_call(self._sides[seat], position.memory)
            started = perf_counter()
            answer = bot.ask(position, self._record_fault)
            self._seconds[seat].append(perf_counter() - started)
            journal.end_call()
        if isinstance(answer.choice, Choice):
            journal.add_move(seat, answer.choice.move)
            if answer.choice.note is not None:
                self._notes[len(match.moves)] = answer.choice.note
        else:
            journal.add_move(seat, DEPARTURE_FOR[self._reason_for_leaving(seat)])
        return answer

    def _reason_for_leaving(self, seat: int) -> str:
        if forfeit := self.forfeits.get(seat):
            return forfeit.reason
        is_late = any(fault.kind == "timeout" for fault in self._faults[seat])
        return "timeout" if is_late else "resignation"

    def _record_fault(self, fault: Fault) -> None:
        # The bot may have changed its own copy of the rules.
        position = replace(fault.position, rules_document=self._terms.game.rules)
        self._faults[position.state["to_move"]].append(replace(fault, position=position))

    def _played(self, match: LocalMatch) -> Played:
        for seat, forfeit in self.forfeits.items():
            self._faults[seat].append(forfeit.fault)
        replay, ranks = match.replay(self._players, self._notes), match.current.ranks
        assert replay.result
        return Played(self._number, replay, replay.result, ranks, self._seconds, self._faults)
