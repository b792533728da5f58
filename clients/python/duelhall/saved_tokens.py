"""The tokens that `login` and `bot create` keep, by server, in a file that only its owner reads."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import httpx
from filelock import FileLock
from platformdirs import user_config_path
from pydantic import BaseModel, Field, ValidationError

from duelhall.http import base_url
from duelhall_protocol import DuelhallError
from duelhall_protocol.validation import explain


class Person(BaseModel):
    name: str
    token: Annotated[str, Field(repr=False)]


class Tokens(BaseModel):
    """One server's. They are never sent to another."""

    person: Person | None = None
    bots: Annotated[dict[str, str], Field(repr=False)] = {}

    def bot(self, name: str) -> str | None:
        """As on the server, a name's case does not count."""
        return next(
            (token for own, token in self.bots.items() if own.lower() == name.lower()), None
        )


class _File(BaseModel):
    format: Literal[1]
    servers: dict[str, Tokens]


def path() -> Path:
    return user_config_path("duelhall", appauthor=False) / "tokens.json"


def saved(url: str) -> Tokens:
    return _read().servers.get(_key(url), Tokens())


@contextlib.contextmanager
def changing(url: str) -> Iterator[Tokens]:
    """Saves what the block changes. The lock keeps two commands from undoing each other."""
    try:
        path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path().with_suffix(".lock")):
            file = _read()
            yield file.servers.setdefault(_key(url), Tokens())
            file.servers = {key: own for key, own in file.servers.items() if own != Tokens()}
            _write(file)
    except OSError as problem:
        raise DuelhallError(f"cannot save tokens in {path()}: {problem.strerror}") from None


def bot_token(url: str, account: str | None, bot: str) -> str:
    """That of `account` if one is named, else of the bot's namesake, else the only one."""
    tokens = saved(url)
    if token := tokens.bot(account or Path(bot).stem):
        return token
    if account:
        remedy = f"`duelhall bot create {account}` gets one"
        raise DuelhallError(f"no token is saved for {account} at {base_url(url)}; {remedy}")
    if not tokens.bots:
        remedy = "run `duelhall login` and `duelhall bot create NAME`, or give --token"
        raise DuelhallError(
            f"no bot's token is saved for {base_url(url)}; {remedy}{elsewhere(url)}"
        )
    if len(tokens.bots) > 1:
        raise DuelhallError(f"say which of your bots it is, with --as: {', '.join(tokens.bots)}")
    return next(iter(tokens.bots.values()))


def elsewhere(url: str) -> str:
    """A hint for whoever has left out --url."""
    others = [key for key in _read().servers if key != _key(url)]
    return f" (you have tokens for --url {', '.join(others)})" if others else ""


def _key(url: str) -> str:
    """Without a default port, or capitals in the host."""
    return str(httpx.URL(base_url(url)))


def _read() -> _File:
    try:
        return _File.model_validate_json(path().read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return _File(format=1, servers={})
    except OSError as problem:
        raise DuelhallError(f"cannot read {path()}: {problem.strerror}") from None
    except UnicodeDecodeError:
        raise DuelhallError(f"{path()} is not UTF-8 text; save it as UTF-8") from None
    except ValidationError as invalid:
        cause = explain(invalid.errors()[0])
        raise DuelhallError(f"{path()} is not a token file of format 1: {cause}") from None


def _write(file: _File) -> None:
    # A temporary file is private from its first byte, and a crash leaves the old one whole.
    with tempfile.NamedTemporaryFile(dir=path().parent, delete=False) as draft:
        draft.write(file.model_dump_json(indent=2).encode())
    Path(draft.name).replace(path())
