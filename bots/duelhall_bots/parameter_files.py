"""Reads and writes parameter files, which configure a built-in bot in TOML."""

import tomllib
from collections.abc import Mapping
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, ValidationError

from duelhall import BotError
from duelhall_games import Parameter
from duelhall_protocol.validation import explain

MAX_BYTES = 64 * 1024

# tomllib takes the square of a dotted key's length in memory.
MAX_LINE_BYTES = 1000


class ParameterFile(BaseModel):
    """A built-in bot's name, its game, and values for some of its parameters."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    format: Literal[1] = 1
    bot: str
    game: str
    parameters: dict[str, Any] = {}
    """The bot checks these. Any that are left out keep their defaults."""

    @classmethod
    def read(cls, content: bytes, name: str) -> "ParameterFile":
        """Parse a file. Raises `BotError`, with a message that begins with `name`."""
        if len(content) > MAX_BYTES:
            raise BotError(f"{name}: the limit on a parameter file is {MAX_BYTES} bytes")
        if any(len(line) > MAX_LINE_BYTES for line in content.splitlines()):
            raise BotError(f"{name}: the limit on a line is {MAX_LINE_BYTES} bytes")
        try:
            return cls.model_validate(tomllib.loads(content.decode("utf-8-sig")))
        except UnicodeDecodeError:
            raise BotError(f"{name} is not UTF-8 text; save it as UTF-8") from None
        except ValidationError as invalid:
            raise BotError(f"{name}: {explain(invalid.errors()[0])}") from None
        except RecursionError:
            raise BotError(f"{name}: a parameter is a number or a switch, never a list") from None
        except ValueError as problem:
            raise BotError(f"{name} is not valid TOML: {problem}") from None

    def text(self, declared: Mapping[str, Parameter]) -> str:
        """Return the file as TOML, with each parameter's meaning in a comment."""
        document: Any = tomlkit.item(self.model_dump())
        for name in self.parameters:
            document["parameters"].item(name).comment(declared[name].meaning)
        return tomlkit.dumps(document)
