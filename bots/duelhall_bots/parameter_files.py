"""A parameter file: a built-in bot, its game and its named numbers, in TOML."""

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
LONGEST_LINE = 1000


class ParameterFile(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    format: Literal[1] = 1
    bot: str
    game: str
    parameters: dict[str, Any] = {}
    """Checked by whatever declares them. Those left out keep their defaults."""

    @classmethod
    def read(cls, content: bytes, name: str) -> "ParameterFile":
        if len(content) > MAX_BYTES:
            raise BotError(f"{name}: the limit on a parameter file is {MAX_BYTES} bytes")
        if any(len(line) > LONGEST_LINE for line in content.splitlines()):
            raise BotError(f"{name}: the limit on a line is {LONGEST_LINE} bytes")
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
        """With each parameter's meaning beside it."""
        document: Any = tomlkit.item(self.model_dump())
        for name in self.parameters:
            document["parameters"].item(name).comment(declared[name].meaning)
        return tomlkit.dumps(document)
