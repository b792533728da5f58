"""Plays a built package in the lab, with a new process for each game."""

from collections.abc import Callable
from functools import partial

from duelhall import BotError, programs
from duelhall.faults import Fault
from duelhall.jobs import Answer
from duelhall.launcher import Launcher
from duelhall.packages import Build
from duelhall.positions import Position
from duelhall.programs import Program
from duelhall_games import Deck, Game
from duelhall_lab.play.player import Player
from duelhall_protocol.messages import State


class ProgramPlayer(Player):
    """A package that plays through `Program`, whose keyword arguments these are.

    Raises `BotError` if the bot does not load, or does not play `game`.
    """

    is_program = True

    def __init__(
        self,
        build: Build,
        launcher: Launcher,
        game: Game,
        *,
        timed: bool = True,
        timeout_s: float | None = None,
        core: int | None = None,
        echo: Callable[[bytes], object] | None = None,
        keep_lines: bool = False,
    ) -> None:
        super().__init__(build.package.name, game)
        self._build, self._launcher = build, launcher
        profile = programs.read_profile(build, launcher)
        if not profile.plays(game.id):
            games = ", ".join(profile.games or ["none"])
            listing = "" if game.id in profile.declined else f"; its `games` are: {games}"
            raise BotError(f"{self.name} {profile.refusal(game.id)}{listing}")
        self._new_program = partial(
            Program,
            build,
            launcher,
            timed=timed,
            timeout_s=timeout_s,
            core=core,
            echo=echo,
            keep_lines=keep_lines,
        )
        self._program = self._new_program()

    @property
    def log(self) -> str:
        """The standard error and the faults of the latest game."""
        return self._program.log

    def start_game(self) -> None:
        self._program = self._new_program()

    def choose_deck(self) -> str | Deck | None:
        return programs.choose_deck(self._build, self._launcher, self._game.id)

    def observe(self, state: State) -> None:
        self._program.observe(state)

    def ask(self, position: Position, on_fault: Callable[[Fault], object]) -> Answer:
        return self._program.answer(position, on_fault)

    def end_game(self) -> None:
        self._program.close()
