"""Plays the seats of an environment that fixed bots hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from duelhall import BotError, Resign
from duelhall.faults import Fault
from duelhall_games import BadOptions, Game
from duelhall_lab.play.bot_match import BotMatch
from duelhall_lab.play.bots import Source, bot_name, load_player, pin_bot
from duelhall_lab.play.local_match import LocalMatch, state_message
from duelhall_lab.play.player import Player
from duelhall_lab.play.seeds import derive_seed

_MATCH_ID = "environment"


class Opponents:
    """The bots that hold every seat but the agent's. They search `nodes` states for a move.

    A copy keeps each bot's `Turn.memory`, and loads the bot itself again.
    """

    def __init__(self, game: Game, seats: int, bots: Source | Sequence[Source], nodes: int) -> None:
        # A pinned bot is a named tuple, and so is no list of bots.
        given: Any = bots if type(bots) in (list, tuple) else [bots] * (seats - 1)
        if len(given) != seats - 1:
            raise BadOptions(f"`opponent` needs one bot, or {seats - 1}: one for each other seat")
        if nodes < 1:
            raise BadOptions(f"`nodes` must be at least 1, not {nodes}")
        self._sources = [pin_bot(bot) if isinstance(bot, str | Path) else bot for bot in given]
        self._nodes = nodes
        self._memories: list[bytes | None] = [None] * seats
        self.load(game)

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("_sources", "_nodes", "_memories")}

    def load(self, game: Game) -> None:
        """Load the bots. Raises `BotError` if one fails, or does not play the game."""
        self._players = [load_player(source, game, self._nodes) for source in self._sources]

    def start(self, match: LocalMatch, names: Sequence[str], agent_seat: int) -> None:
        """Begin a new game, in which the bots follow the agent in turn order."""
        self.close()
        for player in self._players:
            player.start_game()
        self._memories = [None] * len(names)
        self.join(match, names, agent_seat)

    def join(self, match: LocalMatch, names: Sequence[str], agent_seat: int) -> None:
        """Take the bots' seats in a game, with what they remember of it."""
        count = len(names)
        self._agent_seat = agent_seat
        self._seated = {(agent_seat + n) % count: bot for n, bot in enumerate(self._players, 1)}
        seeds = [derive_seed(match.current.secret, "dice", seat) for seat in range(count)]
        self._game = BotMatch(match, _MATCH_ID, names, seeds, self._nodes)
        self._game.memories = self._memories

    @property
    def names(self) -> list[str]:
        return [bot_name(source) for source in self._sources]

    def play(self) -> None:
        """Make the bots' moves until only the agent's is awaited, or its game is over."""
        match = self._game.match
        while not match.current.result and not match.current.is_out(self._agent_seat):
            movers = match.current.movers
            self._show_programs(self._seated.keys() - movers)
            for seat in movers:
                if seat in self._seated and not match.current.result:
                    self._move(seat, self._seated[seat])
            if self._agent_seat in movers and not match.current.result:
                return
        self._show_programs(set(self._seated))
        self.close()

    def close(self) -> None:
        """End the processes of the bots that are programs."""
        for player in self._players:
            player.end_game()

    def _move(self, seat: int, bot: Player) -> None:
        def fail(fault: Fault) -> None:
            # A forfeit would reward the agent for something that it has not done.
            raise BotError(f"the opponent {bot.name} has failed: {fault}")

        answer = bot.ask(self._game.position(seat, bot.rules_document()), fail)
        self._memories[seat] = answer.memory
        if isinstance(answer.choice, Resign):
            self._game.match.leave(seat, "resignation")
        else:
            self._game.match.play(answer.choice.move, seat)

    def _show_programs(self, seats: set[int]) -> None:
        """Give the programs among these seats this turn's state, as the line protocol promises."""
        play, names = self._game.match.current, self._game.players
        for seat in seats:
            if self._seated[seat].is_program:
                self._seated[seat].observe(state_message(play, _MATCH_ID, names, seat))
