"""Plays one game of a duel."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter

from duelhall import BotError, Choice
from duelhall.faults import Fault
from duelhall.jobs import Answer
from duelhall.positions import Position
from duelhall_games import Deck, FastChance, Result
from duelhall_lab.duels.journal import Journal, PartialGame
from duelhall_lab.duels.played import Played, swap
from duelhall_lab.duels.terms import Terms
from duelhall_lab.play.bot_match import BotMatch
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.play.player import Player
from duelhall_lab.play.seeds import derive_secret, derive_seed, random_decks
from duelhall_protocol.messages import RANDOM_DECK


class DuelGame:
    """The game with this number: it deals, and records each move's time, note and faults."""

    def __init__(self, terms: Terms, number: int, names: Sequence[str]) -> None:
        self._terms = terms
        self._number = number
        self._pair = number // 2
        self._players = [names[swap(number, seat)] for seat in range(2)]
        self._notes: dict[int, str] = {}
        self._seconds: list[list[float]] = [[], []]
        self._faults: list[list[Fault]] = [[], []]

    def play(self, bots: Sequence[Player], journal: Journal) -> Played:
        """Play the game. `bots` are by side, and `journal` is kept up to date throughout."""
        journal.clear()
        decks = random_decks(self._terms.game, derive_seed(self._terms.seed, "decks", self._pair))
        for side, bot in enumerate(bots):
            journal.start_call(side)
            bot.start_game()
            seat = swap(self._number, side)
            decks[seat] = self._chosen_deck(side, bot) or decks[seat]
        journal.end_call()
        journal.start_game(decks)
        game, by_seat = self._deal(decks), [bots[swap(self._number, seat)] for seat in range(2)]
        result = game.play(by_seat, partial(self._ask, journal))
        if any(fault.kind == "timeout" for faults in self._faults for fault in faults):
            result = Result(result.winner, "timeout")
        return self._played(game.match, result)

    def forfeit(self, partial_game: PartialGame, reason: str, cause: str) -> Played:
        """Rebuild the game of a worker that is gone, as a loss for the bot that was to move."""
        game = self._deal(partial_game.decks)
        for move in partial_game.moves:
            game.match.play(move)
        seat = game.match.state.to_move
        game.memories[seat] = partial_game.memory
        self._record_fault(Fault("death", partial_game.line, cause, game.position({})))
        return self._played(game.match, Result(1 - seat, reason))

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
        terms, seed, pair = self._terms, self._terms.seed, self._pair
        match = LocalMatch(terms.game, terms.options, decks, derive_secret(seed, "deal", pair))
        match.play_opening(terms.opening_moves, FastChance(derive_seed(seed, "opening", pair)))
        self._notes |= dict.fromkeys(range(len(match.moves)), "random opening")
        rng_seeds = [derive_seed(seed, "dice", self._number, seat) for seat in range(2)]
        match_id = f"duel-{self._number + 1}"
        return BotMatch(match, match_id, self._players, rng_seeds, terms.nodes, terms.budget)

    def _ask(self, journal: Journal, bot: Player, position: Position) -> Answer:
        seat, turn = position.state["to_move"], position.state["turn"]
        if not bot.is_program:  # A program cannot hang or crash this process.
            journal.start_call(swap(self._number, seat), position.memory)
        started = perf_counter()
        answer = bot.ask(position, self._record_fault)
        self._seconds[seat].append(perf_counter() - started)
        journal.end_call()
        if isinstance(answer.choice, Choice):
            journal.add_move(answer.choice.move)
            if answer.choice.note is not None:
                self._notes[turn] = answer.choice.note
        return answer

    def _record_fault(self, fault: Fault) -> None:
        # The bot may have changed its own copy of the rules.
        position = replace(fault.position, rules_document=self._terms.game.rules)
        self._faults[position.state["to_move"]].append(replace(fault, position=position))

    def _played(self, match: LocalMatch, result: Result) -> Played:
        replay = match.replay(self._players, result, self._notes)
        return Played(self._number, replay, result, self._seconds, self._faults)
