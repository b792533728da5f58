"""Keeps the tokens from `login` and `bot create`, by server, in a file private to its owner."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import httpx
from filelock import FileLock
from platformdirs import user_config_path
from pydantic import BaseModel, Field, ValidationError

from duelhall.files import write_atomically
from duelhall.http import base_url
from duelhall_protocol import DuelhallError
from duelhall_protocol.validation import explain


class Person(BaseModel):
    """The person who is signed in."""

    name: str
    token: Annotated[str, Field(repr=False)]


class Tokens(BaseModel):
    """The tokens for one server. They are never sent to another."""

    person: Person | None = None
    bots: Annotated[dict[str, str], Field(repr=False)] = {}

    def bot(self, name: str) -> str | None:
        """Return a bot's token. As on the server, the case of its name does not matter."""
        return next(
            (token for each, token in self.bots.items() if each.lower() == name.lower()), None
        )


class _TokenFile(BaseModel):
    format: Literal[1]
    servers: dict[str, Tokens]


def path() -> Path:
    """Return the path of the token file."""
    return user_config_path("duelhall", appauthor=False) / "tokens.json"


def load_tokens(url: str) -> Tokens:
    """Return the saved tokens for a server."""
    return _read().servers.get(_server_key(url), Tokens())


@contextlib.contextmanager
def edit_tokens(url: str) -> Iterator[Tokens]:
    """Yield a server's tokens and save the changes, under a lock against other commands."""
    try:
        path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path().with_suffix(".lock")):
            file = _read()
            yield file.servers.setdefault(_server_key(url), Tokens())
            file.servers = {key: each for key, each in file.servers.items() if each != Tokens()}
            write_atomically(path(), file.model_dump_json(indent=2).encode(), private=True)
    except OSError as error:
        raise DuelhallError(f"cannot save tokens in {path()}: {error.strerror}") from None


def default_bot_name(bot: Path) -> str:
    """Return the account name that a bot's file or folder suggests."""
    return bot.resolve().name if bot.is_dir() else bot.stem


def bot_token(url: str, account: str | None, bot: str) -> str:
    """Return the token of `account`, else of the bot named like the file, else the only one."""
    tokens = load_tokens(url)
    if token := tokens.bot(account or default_bot_name(Path(bot))):
        return token
    if account:
        remedy = f"`duelhall bot create {account}` gets one"
        raise DuelhallError(f"no token is saved for {account} at {base_url(url)}; {remedy}")
    if not tokens.bots:
        remedy = "run `duelhall login` and `duelhall bot create NAME`, or give --token"
        raise DuelhallError(
            f"no bot's token is saved for {base_url(url)}; {remedy}{other_servers_hint(url)}"
        )
    if len(tokens.bots) > 1:
        raise DuelhallError(f"say which of your bots it is, with --as: {', '.join(tokens.bots)}")
    return next(iter(tokens.bots.values()))


def other_servers_hint(url: str) -> str:
    """Return words that name the other servers with saved tokens, for whoever forgot --url."""
    others = [key for key in _read().servers if key != _server_key(url)]
    return f" (you have tokens for --url {', '.join(others)})" if others else ""


def _server_key(url: str) -> str:
    """Return the address without a default port, and with its host in lower case."""
    return str(httpx.URL(base_url(url)))


def _read() -> _TokenFile:
    try:
        return _TokenFile.model_validate_json(path().read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return _TokenFile(format=1, servers={})
    except OSError as error:
        raise DuelhallError(f"cannot read {path()}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DuelhallError(f"{path()} is not UTF-8 text; save it as UTF-8") from None
    except ValidationError as invalid:
        cause = explain(invalid.errors()[0])
        raise DuelhallError(f"{path()} is not a token file of format 1: {cause}") from None
