"""Compares committed Token Battle moves per CPU-second with a bare relay's.

The same generator plays 100 matches at once against each, as fast as it can, and starting matches
counts. The relay (`bare_relay.py`) sends states that were recorded from Duelhall in this run. It is
measured twice: encoding each state as it sends it, and with the bytes ready-made.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgpack

from benchmarks.bare_relay import Recording
from benchmarks.harness import (
    Sample,
    argument_parser,
    compare,
    connections_allowed,
    new_database,
    sample_flat_out,
    scaled,
)
from duelhall_ops.bench.client import Message
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import Guest, make_guests
from duelhall_ops.bench.pairs import Pair, connected_pairs
from duelhall_ops.bench.server_process import server_process, temporary_server
from duelhall_ops.bench.stats import LoadStats

_GAME = "token-battle"
_RECORDINGS = 20
_RELAYS = ("encoding", "ready-made")


class _Recorder(Pair):
    def __init__(self, guests: list[Guest]) -> None:
        super().__init__(guests, _GAME, 0, LoadStats())
        self.seen: list[list[Message]] = [[], []]

    def on_state(self, side: int, state: Message, frame: bytes) -> None:
        self.seen[side].append(msgpack.unpackb(frame))
        super().on_state(side, state, frame)


async def record(url: str, guests: list[Guest]) -> Recording:
    pair = _Recorder(guests)
    async with connected_pairs(url, [pair]):
        await pair.play()
    return [list(turn) for turn in zip(*pair.seen, strict=True)]


async def main(matches: int, seconds: float, db: str, recordings: Path) -> None:
    async def measure_relay(mode: str) -> Sample:
        command = [sys.executable, "-m", "benchmarks.bare_relay", str(recordings), mode]
        async with server_process(command) as relay:
            named = [Guest(name, token=name) for name, _ in guests]
            return await sample_flat_out(relay, named, _GAME, seconds)

    async with temporary_server(db) as ours:
        guests = await make_guests(ours.url, 2 * matches)
        recorded = [await record(ours.url, guests[:2]) for _ in range(_RECORDINGS)]
        recordings.write_bytes(msgpack.packb(recorded))  # noqa: ASYNC240
        rates = await compare(
            {"duelhall": partial(sample_flat_out, ours, guests, _GAME, seconds)}
            | {f"{mode} relay": partial(measure_relay, mode) for mode in _RELAYS}
        )
    own = rates.pop("duelhall")
    print(f"\n{matches:,} matches, medians: {own:,.0f} moves a CPU-second")
    for name, rate in rates.items():
        print(f"{own / rate:.3f} of the {name}'s {rate:,.0f}")


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=3).parse_args()
    size = connections_allowed(2 * scaled(100, args.scale)) // 2
    with new_database(args.db) as database, TemporaryDirectory() as folder:
        run(main(size, args.seconds, database, Path(folder, "tapes")))
