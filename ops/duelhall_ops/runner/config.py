"""The settings of a runner."""

from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class RunnerConfig:
    """What `duelhall runner` is given. The fields are named like its flags."""

    url: str
    token: str = field(repr=False)
    _: KW_ONLY
    trusted: bool = False
    name: str | None = None
    memory_mb: int = 1024
    seats: int | None = None
    max_bots: int = 1000
    private: tuple[Path, ...] = ()
    """Files with secrets. The runner refuses to start if a bot could read one."""
