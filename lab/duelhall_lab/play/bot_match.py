"""The match loop: it asks bots for their moves until the game ends."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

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
    reason_for_leaving: Callable[[int], str] = lambda seat: "resignation"
    """Says whether a seat whose answer is to resign leaves by `resignation` or by `timeout`."""

    def __post_init__(self) -> None:
        self.memories: list[bytes | None] = [None] * len(self.players)
        """Each bot's `Turn.memory`, pickled."""

    def play(
        self,
        bots: Sequence[Player],
        ask: Callable[[Player, Position], Answer],
        observe: Callable[[State], object] | None = None,
    ) -> Result:
        """Play until the rules end the game, or all bots but one have left it.

        `ask` gets a bot's answer, and so decides how a move is timed and what a fault leads to.
        `observe` is shown the state before each step. A program gets one state for each turn until
        it is out, and its process has ended when this returns.
        """
        programs = {seat: bot for seat, bot in enumerate(bots) if bot.is_program}
        with ExitStack() as cleanup:
            for bot in bots:
                cleanup.callback(bot.end_game)
            for play in self.match.opening:
                self._show(programs, play)
            result = self._play_moves(bots, programs, ask, observe)
            self._show(programs, self.match.current)
        return result

    def _play_moves(
        self,
        bots: Sequence[Player],
        programs: dict[int, Player],
        ask: Callable[[Player, Position], Answer],
        observe: Callable[[State], object] | None,
    ) -> Result:
        match = self.match
        while not (result := (play := match.current).result):
            if observe:
                observe(play.state)
            movers = play.movers
            if programs:
                self._show({seat: programs[seat] for seat in programs.keys() - movers}, play)
                for seat in [seat for seat in programs if play.is_out(seat)]:
                    programs.pop(seat).end_game()
            for seat in movers:
                position = self.position(seat, bots[seat].rules_document())
                answer = ask(bots[seat], position)
                choice, self.memories[seat] = answer.choice, answer.memory
                if not isinstance(choice, Resign):
                    match.play(choice.move, seat)
                    continue
                match.leave(seat, self.reason_for_leaving(seat))
                if match.current.result:
                    break
        return result

    def _show(self, programs: dict[int, Player], play: Play) -> None:
        """Give these programs, by seat, a state that asks for no move."""
        for seat, program in programs.items():
            state = state_message(play, self.match_id, self.players, seat)
            if state["legal"]:  # The opening has made this move for it.
                state["legal"], state["movers"] = [], []
                state.pop("labels", None)
            program.observe(state)

    def position(self, seat: int, rules_document: Json) -> Position:
        """Return all that the bot of a seat that is to move is given."""
        return Position(
            self.match.message(self.match_id, self.players, seat),
            rules_document,
            self.memories[seat],
            self.rng_seeds[seat] + len(self.match.moves),
            self.budget_s,
            self.nodes,
        )
