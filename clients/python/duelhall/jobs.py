"""What is asked of a bot, online or offline. All of an author's code runs from here."""

import functools
import pickle
import reprlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

from duelhall.bot import Bot, Choice, Ending, Resign, Turn
from duelhall.errors import BotError
from duelhall.faults import Fault
from duelhall.own_lines import ReturnLine, where_raised
from duelhall.positions import Position
from duelhall.watchdog import Watchdog
from duelhall_protocol.messages import MAX_NOTE_LENGTH, Deck, State

T = TypeVar("T")

watchdog = functools.cache(Watchdog)


class Profile(NamedTuple):
    games: list[str] | None
    version: str | None
    learns: bool

    def plays(self, game: str) -> bool:
        return self.games is None or game in self.games


class Answer(NamedTuple):
    choice: Choice | Resign
    memory: bytes | None
    """For the match's next `Position`."""


class IllegalChoice(BotError):
    def __init__(self, line: str, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return f"{self.line}: {self.cause}" if self.line else self.cause


def profile(bot: Bot) -> Profile:
    games = [bot.games] if isinstance(bot.games, str) else bot.games
    version = None if bot.version is None else str(bot.version)
    learns = type(bot).after_match is not Bot.after_match
    return Profile(None if games is None else [_plain(game) for game in games], version, learns)


def choose_deck(game: str, bot: Bot) -> str | Deck | None:
    deck = bot.choose_deck(game)
    if deck is None or isinstance(deck, str):
        return deck and _plain(deck)
    return [[_plain(card) for card in stack] for stack in deck]


def _plain(text: object) -> str:
    """A class of the author's own, such as an enum, would not unpickle outside this process."""
    return text.encode(errors="replace").decode() if isinstance(text, str) else str(text)


def after_match(state: State, seat: int, memory: bytes | None, bot: Bot) -> None:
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


def attempt(job: Callable[[Any], T], argument: object) -> T | BotError:
    """For what is not a move: loading the bot, its profile and its deck."""
    try:
        return job(argument)
    except BotError as problem:
        return BotError(str(problem))
    except (Exception, SystemExit) as problem:
        return BotError(": ".join(filter(None, [where_raised(problem), cause_of(problem)])))


def ask(
    bot: Bot, position: Position, report: Callable[[Fault], object], *, timed: bool = True
) -> Answer:
    """The bot's answer, which after an exception or an illegal choice is to resign.

    A slow move is reported from another thread, while it still runs.
    """
    untouched = pickle.dumps(position.state)  # The bot is free to change what it is given.

    def blame(kind: Literal["exception", "illegal", "slow"], line: str, cause: str) -> None:
        report(Fault(kind, line, cause, replace(position, state=pickle.loads(untouched))))

    def on_slow(line: str) -> None:
        blame("slow", line, overrun(position.budget))

    try:
        turn = position.turn()
        with watchdog().watching(position.budget, on_slow) if timed else nullcontext():
            choice = decide(bot, turn)
        return Answer(choice, pickled_memory(turn))
    except IllegalChoice as illegal:
        blame("illegal", illegal.line, illegal.cause)
    except (Exception, SystemExit) as problem:
        blame("exception", where_raised(problem), cause_of(problem))
    return Answer(Resign(), None)


def decide(bot: Bot, turn: Turn) -> Choice | Resign:
    """The bot's choice, in a form that the server will take."""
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
        raise IllegalChoice(str(line), cause)
    # A clumsy note is no reason to lose a match.
    text = str(note).replace("\0", "").encode(errors="replace").decode()[:MAX_NOTE_LENGTH]
    return Choice(str(move), None if note is None else text)


def pickled_memory(turn: Turn) -> bytes | None:
    try:
        return pickle.dumps(turn.memory) if turn.memory else None
    except Exception as problem:
        raise BotError(f"turn.memory holds something that does not pickle: {problem}") from None


def overrun(budget: float) -> str:
    return f"a slow move: still thinking when its budget of {budget * 1000:.0f} ms ran out"


def cause_of(problem: BaseException) -> str:
    return str(problem) if isinstance(problem, BotError) else f"{type(problem).__name__}: {problem}"
