"""A value network's weights, and the `.network` file that holds them."""

from codecs import BOM_UTF8
from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from duelhall import BotError
from duelhall.loader import MAX_BYTES
from duelhall_bots.learned.evaluator import BLOCK, Layer
from duelhall_bots.learned.inputs import Inputs
from duelhall_protocol.validation import explain

SUFFIX = ".network"
MAX_WIDTH = 256

Search: TypeAlias = Literal["minimax", "beam", "playouts"]
_Row: TypeAlias = Annotated[
    list[Annotated[float, Field(ge=-1000, le=1000)]],
    Field(max_length=MAX_WIDTH + 1, fail_fast=True),
]


class Network(BaseModel):
    """Two hidden layers and one output, which corrects the game's own evaluator."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    format: Literal[1] = 1
    game: str
    search: Search
    """The search that plays with it."""

    command: str
    """The command that made it."""

    base: dict[str, float | bool] | None
    """The parameters of the evaluator that it corrects, or None if the game has no evaluator."""

    first: Annotated[dict[str, _Row], Field(fail_fast=True)]
    """The first layer's weights for each trait. A trait that is absent has none."""

    second: Annotated[list[_Row], Field(max_length=MAX_WIDTH + 1, fail_fast=True)]
    """The second layer's weights for each unit of the first, and last for a constant 1."""

    output: _Row
    """The output's weight for each unit of the second layer, and last for a constant 1."""

    @property
    def width(self) -> int:
        """The number of units in the first layer."""
        return len(self.second) - 1

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        layers = {
            "first": (self.first.values(), self.width),
            "second": (self.second, len(self.output) - 1),
        }
        for name, (rows, width) in layers.items():
            if width < 1 or width % BLOCK:
                raise ValueError(
                    f"the {name} layer has {width} units, and needs a multiple of {BLOCK}"
                )
            if any(len(row) != width for row in rows):
                raise ValueError(f"each row of the {name} layer needs {width} weights")
        return self

    @classmethod
    def read(cls, content: bytes, name: str) -> Self:
        """Parse a file. Raises `BotError`, with a message that begins with `name`."""
        if len(content) > MAX_BYTES:
            raise BotError(f"{name}: the limit on a network is {MAX_BYTES} bytes")
        try:
            return cls.model_validate_json(content.removeprefix(BOM_UTF8))
        except ValidationError as invalid:
            raise BotError(f"{name} is not a network: {explain(invalid.errors()[0])}") from None

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"

    def first_layer(self, inputs: Inputs) -> NDArray[np.float32]:
        """Return the first layer's weights, with a row for each of these traits."""
        unknown = [0.0] * self.width
        return np.array([self.first.get(name, unknown) for name in inputs.trait_names], np.float32)

    def layers(self, inputs: Inputs) -> tuple[Layer, Layer, bytes]:
        """Return the weights as `NetworkEvaluator` takes them: the first layer's by input."""
        by_entry = self.first_layer(inputs)[inputs.columns] * inputs.amounts[:, None]
        rows, starts = np.unique(inputs.rows, return_index=True)
        by_input = np.zeros((inputs.count, self.width), np.float32)
        by_input[rows] = np.add.reduceat(by_entry, starts)
        return (
            Layer(by_input.tobytes(), self.width),
            Layer(np.array(self.second, np.float32).tobytes(), len(self.output) - 1),
            np.array(self.output, np.float32).tobytes(),
        )
