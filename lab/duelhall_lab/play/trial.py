"""Tries out a built bot: it plays random movers from two seats, and must make no losing fault."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random, SystemRandom

from duelhall import BotError, Choice
from duelhall.faults import Fault
from duelhall.jobs import Answer
from duelhall.launcher import Launcher
from duelhall.packages import Build
from duelhall.positions import Position
from duelhall.supervisor import core_numbers
from duelhall_games import Deck, Game, Options, load_game
from duelhall_games.play import Play
from duelhall_lab.play.bot_match import BotMatch
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.play.player import Player
from duelhall_lab.play.program_player import ProgramPlayer
from duelhall_lab.play.seeds import derive_secret, derive_seed, random_decks
from duelhall_protocol.messages import RANDOM_DECK

_GAMES = 2


@dataclass(frozen=True)
class Trial:
    """How a trial went. Slow moves are among its `faults`, but do not fail it."""

    passed: bool
    log: str
    """For the bot's author: each game's standard error and outcome, and then the verdict."""

    faults: list[Fault]


def play_trial(
    build: Build,
    launcher: Launcher,
    game: Game | str,
    *,
    move_ms: int,
    seed: int = 0,
    options: Options | None = None,
    seats: int | None = None,
) -> Trial:
    """Play two games, and stop at the first failure. Any thread may call this.

    The bot has the first seat, and then the last. A game has `seats` seats, or by default the
    fewest that it takes.

    Raises:
        LaunchError: This machine has failed, and not the bot.
    """
    game = load_game(game) if isinstance(game, str) else game
    trial, failure = _TrialGames(game, game.options(options), move_ms, seed), None
    seats = seats or game.seat_counts()[0]
    try:
        bot = ProgramPlayer(build, launcher, game, core=SystemRandom().choice(core_numbers()))
        for number, seat in enumerate((0, seats - 1), 1):
            trial.play(bot, number, seat, seats)
    except BotError as error:
        failure = str(error)
    verdict = "The trial passed." if failure is None else f"The trial failed: {failure}"
    return Trial(failure is None, "\n".join([*trial.lines, verdict, ""]), trial.faults)


class _RandomMover(Player):
    def ask(self, position: Position, on_fault: Callable[[Fault], object]) -> Answer:
        return Answer(Choice(Random(position.seed).choice(position.state["legal"])), None)


class _TrialGames:
    """Plays the games of one trial, and collects their log and faults."""

    def __init__(self, game: Game, options: Options, move_ms: int, seed: int) -> None:
        self._game, self._options, self._move_ms, self._seed = game, options, move_ms, seed
        self.lines: list[str] = []
        self.faults: list[Fault] = []

    def play(self, bot: ProgramPlayer, number: int, seat: int, seats: int) -> None:
        """Play a game with the bot in this seat. Raise `BotError` if the bot fails."""
        game, seed = self._game, derive_seed(self._seed, "trial", seat)
        rivals = "random moves" if seats == 2 else f"{seats - 1} random movers"
        self.lines.append(
            f"Trial game {number} of {_GAMES}: {game.id} in seat {seat} against {rivals}, "
            f"with {self._move_ms} ms a move."
        )
        decks = random_decks(game, seed, seats)
        decks[seat] = self._checked_deck(bot) or decks[seat]
        match = LocalMatch(game, self._options, decks, derive_secret(seed, "deal"))
        players = [bot if each == seat else _RandomMover("random", game) for each in range(seats)]
        names = ["bot" if player is bot else player.name for player in players]
        rng_seeds = [derive_seed(seed, "dice", each) for each in range(seats)]
        bot.start_game()
        BotMatch(match, f"trial-{number}", names, rng_seeds, None, self._move_ms / 1000).play(
            players, lambda player, position: player.ask(position, self.faults.append)
        )
        if log := bot.log.rstrip():
            self.lines.append(log)
        if fault := next((fault for fault in self.faults if fault.loses), None):
            raise BotError(f"on turn {fault.position.state['turn']} of game {number}, {fault}")
        outcome = _describe_outcome(match.current, seat)
        self.lines.append(f"It {outcome} after {len(match.moves)} moves.")

    def _checked_deck(self, bot: Player) -> Deck | None:
        """Return the deck that the bot brings, or None for a random one."""
        if not (rules := self._game.decks) or (deck := bot.choose_deck()) == RANDOM_DECK:
            return None
        if isinstance(deck, list):
            if problems := rules.problems(deck):
                raise BotError(f"its deck cannot be played: {'; '.join(problems)}")
            return deck
        if deck and deck.lower() != "starter":
            self.lines.append(f"A trial has no saved decks, so {deck!r} is not checked.")
        return rules.starter()


def _describe_outcome(play: Play, seat: int) -> str:
    result = play.result
    assert result
    if play.seat_count > 2:
        return f"took rank {play.ranks[seat]} of {play.seat_count} ({result.reason})"
    outcome = "drew" if result.winner is None else "won" if result.winner == seat else "lost"
    return f"{outcome} ({result.reason})"
