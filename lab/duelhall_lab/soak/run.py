"""Runs a soak, and saves a replay of the first games that break."""

from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from pydantic import BaseModel

from duelhall import BotError
from duelhall_games import dump_replay
from duelhall_lab.conformance.sampling import ContractError
from duelhall_lab.execution.checkpoints import Checkpointer, RunState
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.play.bots import describe_bot
from duelhall_lab.play.games import check_bots
from duelhall_lab.soak.game import SoakConfig, SoakGame

_MAX_REPLAYS = 20


class BrokenGame(BaseModel):
    game: int
    cause: str
    file: str


class SoakState(RunState, frozen=True):
    # A soak is repeated because some code has changed.
    REUSE_WHEN_FINISHED: ClassVar = False

    moves: int = 0
    broken: int = 0
    kept: list[BrokenGame] = []  # noqa: RUF012
    """The broken games whose replays were saved."""


class _BatchResult(NamedTuple):
    done: int
    moves: int
    broken: int
    replays: list[tuple[int, str, str]]
    """The number, cause and replay file's text of the first broken games."""


def run_soak(config: SoakConfig, games: int, out: Path, executor: JobExecutor) -> SoakState:
    """Play until the run in `out` has this many games, or until Ctrl-C."""
    check_bots(config.game_config, *config.bots, seats=config.game_config.game.seat_counts()[0])
    settings = {"bots": [describe_bot(bot) for bot in config.bots], "seed": config.seed}
    settings |= config.game_config.describe() | {"deep_every": config.deep_every}
    size = 500 if config.bots == ["random"] else 20
    with Checkpointer(out, "soak", settings, SoakState(), games) as run:
        jobs = (partial(_play_batch, config, b) for b in batches(run.state.done, games, size))
        for batch in executor.run(jobs):
            kept = list(run.state.kept)
            for number, cause, text in batch.replays[: _MAX_REPLAYS - len(kept)]:
                file = out / f"{config.game_config.game.id}-{config.seed}-{number}.json"
                file.write_text(text, "utf-8")
                kept.append(BrokenGame(game=number, cause=cause, file=str(file)))
            moves, broken = run.state.moves + batch.moves, run.state.broken + batch.broken
            state = SoakState(done=batch.done, moves=moves, broken=broken, kept=kept)
            run.update(state, f"{broken} broken")
    return run.state


def _play_batch(config: SoakConfig, numbers: range) -> _BatchResult:
    moves, broken, replays = 0, 0, list[tuple[int, str, str]]()
    for number in numbers:
        game = SoakGame(config, number)
        try:
            moves += game.play()
        except Exception as error:
            broken += 1
            cause = str(error) if isinstance(error, ContractError | BotError) else repr(error)
            if len(replays) < _MAX_REPLAYS:
                replays.append((number, cause, dump_replay(game.replay())))
    return _BatchResult(numbers.stop, moves, broken, replays)
