"""Writes a dataset's rows as Parquet, as docs/bot-authors/datasets.md describes."""

import json
import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from duelhall.files import open_atomically
from duelhall_games import Json
from duelhall_lab.dataset.rows import GameRows, Layout, Row
from duelhall_protocol import DuelhallError

FORMAT = 1
METADATA_KEY = b"duelhall"

# A row group is all that is held in memory, here and by a reader that streams.
_GROUP_BYTES = 16 * 2**20
_GROUP_ROWS = 8192


class DatasetWriter:
    """Numbers the games that it is given, and writes them in row groups of whole games."""

    def __init__(self, file: IO[bytes], layout: Layout, source: Json) -> None:
        self._schema = _schema(layout, source)
        self._writer = pq.ParquetWriter(
            file, self._schema, compression="zstd", write_statistics=["game"]
        )
        row_bytes = 4 * math.prod(layout.shape) + layout.actions
        self._group_rows = min(_GROUP_ROWS, _GROUP_BYTES // row_bytes)
        self._pending: dict[str, list[Any]] = {name: [] for name in self._schema.names}
        self.games = self.rows = 0

    def add(self, game: GameRows) -> None:
        header, count = game.header, len(game.rows)
        for name, values in zip(Row._fields, zip(*game.rows, strict=True), strict=True):
            self._pending[name] += map(_valid_text, values) if name == "player" else values
        self._pending["game"] += [self.games] * count
        self._pending["reason"] += [header.reason] * count
        self._pending["options"] += [json.dumps(dict(header.options), sort_keys=True)] * count
        self._pending["match"] += [header.match and _valid_text(header.match)] * count
        self.games += 1
        self.rows += count
        if len(self._pending["game"]) >= self._group_rows:
            self.flush()

    def flush(self) -> None:
        if self._pending["game"]:
            columns = [_column(self._pending[field.name], field.type) for field in self._schema]
            self._writer.write_table(pa.table(columns, schema=self._schema))
            self._pending = {name: [] for name in self._pending}

    def close(self) -> None:
        self._writer.close()


def check_replaceable(path: Path) -> None:
    """Raise `DuelhallError` if a path holds anything but a dataset or an empty file."""
    with suppress(OSError, pa.ArrowException):
        if not path.exists() or (
            path.is_file()
            and (not path.stat().st_size or METADATA_KEY in (pq.read_schema(path).metadata or {}))
        ):
            return
    raise DuelhallError(f"{path} exists and is not a dataset; give another --out")


@contextmanager
def open_dataset(path: Path, layout: Layout, source: Json) -> Iterator[DatasetWriter]:
    """Yield a writer. The file appears, whole, only if the block ends without an exception."""
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # It has no name, so even a process that is killed leaves nothing behind.
        with tempfile.TemporaryFile(dir=target.parent) as draft:
            writer = DatasetWriter(draft, layout, source)
            try:
                yield writer
                writer.flush()
            finally:
                writer.close()
            draft.seek(0)
            with open_atomically(target) as file:
                shutil.copyfileobj(draft, file)
    except OSError as error:
        raise DuelhallError(f"cannot write {path}: {error.strerror or error}") from None


def _schema(layout: Layout, source: Json) -> pa.Schema:
    game = layout.config.game
    metadata = {
        "format": FORMAT,
        "duelhall": version("duelhall"),
        "game": game.id,
        "seats": layout.seats,
        "observation_shape": layout.shape,
        "actions": layout.actions,
        "source": source,
        "rules": game.rules_hash,
        "rules_document": game.rules,
    }
    columns = {
        "game": pa.int64(),
        "seat": pa.int32(),
        "turn": pa.int32(),
        "part": pa.int32(),
        "observation": pa.list_(pa.float32(), math.prod(layout.shape)),
        "action_mask": pa.list_(pa.int8(), layout.actions),
        "action": pa.int64(),
        "legal": pa.list_(pa.string()),
        "move": pa.string(),
        "points": pa.float64(),
        "player": pa.string(),
        "reason": pa.string(),
        "options": pa.string(),
        "match": pa.string(),
    }
    return pa.schema(columns, {METADATA_KEY: json.dumps(metadata)})


def _column(values: list[Any], kind: pa.DataType) -> pa.Array:
    if pa.types.is_fixed_size_list(kind):
        return pa.FixedSizeListArray.from_arrays(np.concatenate(values), type=kind)
    return pa.array(values, kind)


def _valid_text(text: str) -> str:
    """Return text that UTF-8 can hold, which a file's name need not be."""
    return text.encode(errors="replace").decode()
