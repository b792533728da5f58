"""Asks a built bot about itself, outside a match.

A program answers through its `bot.toml`. Any other bot is loaded in a process, and asked.
"""

import threading
from typing import Annotated, Any, TypeVar

from cachetools import LRUCache, cached
from pydantic import BaseModel, Field, ValidationError

from duelhall.errors import BotError
from duelhall.jobs import Profile
from duelhall.launcher import Launch, Launcher
from duelhall.packages import Build
from duelhall.programs.allowance import LOAD_TIMEOUT_S
from duelhall.programs.answers import ProgramError, quote, read_object
from duelhall.programs.conversation import Conversation, python_command, without_folder
from duelhall.streams import CappedLog
from duelhall_protocol.messages import Deck

Reply = TypeVar("Reply", bound=BaseModel)

_Name = Annotated[str, Field(max_length=200)]


class _Description(BaseModel):
    games: list[_Name] | None = None
    version: _Name | None = None
    chooses_deck: bool = False
    declined: dict[_Name, _Name] = {}


class _DeckReply(BaseModel):
    deck: _Name | list[list[_Name]] | None


def read_profile(build: Build, launcher: Launcher) -> Profile:
    """Return a bot's games and version. Raise `BotError` if it does not load."""
    own = _describe(build, launcher)
    # A program learns from the last state, and needs no further call.
    profile = Profile(own.games, own.version, learns=False, declined=own.declined)
    return profile.overridden_by(build.package)


def choose_deck(build: Build, launcher: Launcher, game: str) -> str | Deck | None:
    """Return the deck that a bot brings to its next match of a game. Raise `BotError`."""
    manifest = build.package.manifest
    if manifest.deck is not None or not _describe(build, launcher).chooses_deck:
        return manifest.deck
    return _ask(build, launcher, _DeckReply, "deck", game).deck


def _build_key(build: Build, _: Launcher) -> tuple[Any, ...]:
    return build.folder, build.package.manifest.entry


@cached(LRUCache(4096), key=_build_key, lock=threading.Lock())
def _describe(build: Build, launcher: Launcher) -> _Description:
    if build.package.is_program:
        return _Description()
    return _ask(build, launcher, _Description, "describe")


def _ask(build: Build, launcher: Launcher, reply: type[Reply], mode: str, *more: str) -> Reply:
    command = python_command(mode, str(build.package.manifest.entry), *more)
    conversation = Conversation(launcher, Launch(command, build.folder), CappedLog())
    try:
        line, _ = conversation.next_line(LOAD_TIMEOUT_S)
        return reply.model_validate(read_object(line))
    except ProgramError as error:
        raise BotError(without_folder(str(error), build)) from None
    except ValidationError:
        raise BotError(f"its answer cannot be read: {quote(line)}") from None
    finally:
        conversation.close()
