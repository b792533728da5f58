"""Calls a bot's methods, online or offline, and turns their failures into faults or errors."""

import functools
import pickle
import reprlib
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar

from duelhall.bot import Bot, Choice, Ending, Resign, Turn
from duelhall.errors import BotError
from duelhall.faults import Fault
from duelhall.positions import Position
from duelhall.tracebacks import ReturnLine, where_raised
from duelhall.watchdog import Watchdog
from duelhall_protocol.messages import MAX_NOTE_LENGTH, Deck, State

if TYPE_CHECKING:
    from duelhall.packages import BotPackage

T = TypeVar("T")

DrawStance: TypeAlias = Literal["offer", "accept"] | None
"""Whether a bot offers a draw with its move, would only accept one, or would decline."""

watchdog = functools.cache(Watchdog)


class Profile(NamedTuple):
    """What a bot declares about itself. `learns` is whether it has an `after_match`."""

    games: list[str] | None
    version: str | None
    learns: bool
    declined: Mapping[str, str] = {}
    """Why it does not play a game, where it says so."""

    def plays(self, game: str) -> bool:
        return (self.games is None or game in self.games) and game not in self.declined

    def refusal(self, game: str) -> str:
        """Return the words, to follow the bot's name, which say that it does not play a game."""
        reason = f": {self.declined[game]}" if game in self.declined else ""
        return f"does not play {game}{reason}"

    def overridden_by(self, package: "BotPackage | None") -> "Profile":
        """Return the profile with what the bot's package, if it has one, says about it."""
        if not package:
            return self
        manifest = package.manifest
        games = self.games if manifest.games is None else list(manifest.games)
        version = manifest.version or self.version or package.digest[:8]
        return self._replace(games=games, version=version)


class Answer(NamedTuple):
    """A bot's choice, and its pickled memory for the match's next `Position`."""

    choice: Choice | Resign
    memory: bytes | None
    draw: DrawStance = None


class IllegalChoiceError(BotError):
    """`choose` returned something that is not a legal move, at the author's `line`."""

    def __init__(self, line: str, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return f"{self.line}: {self.cause}" if self.line else self.cause


def read_profile(bot: Bot) -> Profile:
    games = [bot.games] if isinstance(bot.games, str) else bot.games
    version = None if bot.version is None else str(bot.version)
    learns = type(bot).after_match is not Bot.after_match
    ids = None if games is None else [_plain_str(game) for game in games]
    declined = {_plain_str(game): _plain_str(why) for game, why in bot.declined_games().items()}
    return Profile(ids, version, learns, declined)


def choose_deck(game: str, bot: Bot) -> str | Deck | None:
    """Return the bot's deck for a game, made of plain strings."""
    deck = bot.choose_deck(game)
    if deck is None or isinstance(deck, str):
        return deck and _plain_str(deck)
    return [[_plain_str(card) for card in stack] for stack in deck]


def _plain_str(text: object) -> str:
    """Return a true `str`. An author's subclass, such as an enum, would not unpickle elsewhere."""
    return text.encode(errors="replace").decode() if isinstance(text, str) else str(text)


def after_match(state: State, seat: int, memory: bytes | None, bot: Bot) -> None:
    """Call the bot's `after_match` with the last state of a match."""
    assert state["result"]
    ending = Ending(
        match=state["match"],
        game=state["game"],
        players=state["players"],
        seat=seat,
        result=state["result"],
        memory=pickle.loads(memory) if memory else {},
    )
    bot.after_match(ending)


def run_job(job: Callable[[Any], T], argument: object) -> T | BotError:
    """Return `job(argument)`, or a `BotError` that names the author's line if it raises."""
    try:
        return job(argument)
    except BotError as error:
        return BotError(str(error))
    except (Exception, SystemExit) as error:
        return BotError(": ".join(filter(None, [where_raised(error), describe_error(error)])))


def answer_move(
    bot: Bot, position: Position, report: Callable[[Fault], object], *, timed: bool = True
) -> Answer:
    """Return the bot's answer. After an exception or an illegal choice, report it and resign.

    If the move is `timed` and slow, that is reported from another thread while it still runs.
    """
    original_state = pickle.dumps(position.state)  # The bot is free to change what it is given.

    def report_fault(kind: Literal["exception", "illegal", "slow"], line: str, cause: str) -> None:
        report(Fault(kind, line, cause, replace(position, state=pickle.loads(original_state))))

    def on_slow(line: str) -> None:
        report_fault("slow", line, describe_overrun(position.budget))

    try:
        turn = position.turn()
        with watchdog().watch(position.budget, on_slow) if timed else nullcontext():
            choice = decide(bot, turn)
            draw = draw_stance(bot, turn, choice)
        return Answer(choice, pickle_memory(turn), draw)
    except IllegalChoiceError as illegal:
        report_fault("illegal", illegal.line, illegal.cause)
    except (Exception, SystemExit) as error:
        report_fault("exception", where_raised(error), describe_error(error))
    return Answer(Resign(), None)


def decide(bot: Bot, turn: Turn) -> Choice | Resign:
    """Call `choose`, and return a choice that the server accepts. Raise `IllegalChoiceError`."""
    legal = list(turn.legal)  # The bot is free to change its own list.
    line = ReturnLine(bot.choose)
    with line:
        answer = bot.choose(turn)
    if isinstance(answer, Resign):
        return Resign()
    move, note = (answer.move, answer.note) if isinstance(answer, Choice) else (answer, None)
    if not isinstance(move, str) or move not in legal:
        cause = f"`choose` returned {reprlib.repr(move)}, which is not in turn.legal"
        cause += f" {reprlib.repr(legal)}"
        raise IllegalChoiceError(str(line), cause)
    # A malformed note is no reason to lose a match.
    text = str(note).replace("\0", "").encode(errors="replace").decode()[:MAX_NOTE_LENGTH]
    return Choice(str(move), None if note is None else text)


def draw_stance(bot: Bot, turn: Turn, choice: Choice | Resign) -> DrawStance:
    """Ask a bot that has made its choice what it thinks of a draw."""
    if isinstance(choice, Resign):
        return None
    if bot.offers_draw(turn):
        return "offer"
    return "accept" if bot.accepts_draw(turn) else None


def pickle_memory(turn: Turn) -> bytes | None:
    try:
        return pickle.dumps(turn.memory) if turn.memory else None
    except Exception as error:
        raise BotError(f"turn.memory holds something that does not pickle: {error}") from None


def describe_overrun(budget: float) -> str:
    return f"a slow move: still thinking when its budget of {budget * 1000:.0f} ms ran out"


def describe_error(error: BaseException) -> str:
    return str(error) if isinstance(error, BotError) else f"{type(error).__name__}: {error}"
