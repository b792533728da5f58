"""The match loop: it asks two bots for their moves until the game ends."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from duelhall import Resign
from duelhall.jobs import Answer
from duelhall.positions import Position
from duelhall_games import Json, Result, State
from duelhall_games.play import Play
from duelhall_lab.play.local_match import LocalMatch, state_message
from duelhall_lab.play.player import Player

NOMINAL_BUDGET_S = 0.1
"""What `Turn.budget` says under a node budget, for bots that know only the clock."""


@dataclass
class BotMatch:
    """A local match, and all else that its bots are given on a move. Lists are by seat."""

    match: LocalMatch
    match_id: str
    players: Sequence[str]
    rng_seeds: Sequence[int]
    nodes: int | None
    budget_s: float = NOMINAL_BUDGET_S
    memories: list[bytes | None] = field(default_factory=lambda: [None, None])
    """Each bot's `Turn.memory`, pickled."""

    def play(
        self,
        bots: Sequence[Player],
        ask: Callable[[Player, Position], Answer],
        observe: Callable[[State], object] | None = None,
    ) -> Result:
        """Play until the rules end the game or a bot resigns.

        `ask` gets a bot's answer, and so decides how a move is timed and what a fault leads to.
        `observe` is shown the state before each move. A program gets every state of its seat, and
        its process has ended when this returns.
        """
        programs = {seat: bot for seat, bot in enumerate(bots) if bot.is_program}
        with ExitStack() as cleanup:
            for bot in bots:
                cleanup.callback(bot.end_game)
            for play in self.match.opening:
                self._show(programs, play)
            result = self._play_moves(bots, programs, ask, observe)
            self._show(programs, self.match.current, result)
        return result

    def _play_moves(
        self,
        bots: Sequence[Player],
        programs: dict[int, Player],
        ask: Callable[[Player, Position], Answer],
        observe: Callable[[State], object] | None,
    ) -> Result:
        match = self.match
        while not (result := match.state.result):
            if observe:
                observe(match.state)
            seat = match.state.to_move
            if programs:
                waiting = {other: bot for other, bot in programs.items() if other != seat}
                self._show(waiting, match.current)
            position = self.position(bots[seat].rules_document())
            choice, self.memories[seat] = ask(bots[seat], position)
            if isinstance(choice, Resign):
                return Result(1 - seat, "resignation")
            match.play(choice.move)
        return result

    def _show(self, programs: dict[int, Player], play: Play, result: Result | None = None) -> None:
        """Give these programs, by seat, a state that asks for no move."""
        for seat, program in programs.items():
            state = state_message(play, self.match_id, self.players, seat, result)
            program.observe({**state, "legal": []})

    def position(self, rules_document: Json) -> Position:
        """Return all that the bot to move is given."""
        seat = self.match.state.to_move
        return Position(
            self.match.message(self.match_id, self.players),
            rules_document,
            self.memories[seat],
            self.rng_seeds[seat] + len(self.match.moves),
            self.budget_s,
            self.nodes,
        )
