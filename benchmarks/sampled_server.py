"""Runs `duelhall serve`, and samples which stage of a move its event loop is in.

On SIGUSR1 it writes the CPU seconds of each stage so far to the file that is its argument.
"""

import json
import signal
import sys
import time
from collections import defaultdict
from pathlib import Path
from types import FrameType

from duelhall_cli.main import main

_INTERVAL_S = 0.001
_OTHER = "The event loop itself, timers and garbage collection"
_THREADS = "Storing and committing, in the writer's thread"
_LIFE = "A share of the match's challenge, start and ending"

# By a function's name or a part of its file's path. The innermost frame that is listed decides.
STAGES = {
    "Taking the bytes from the socket": ["WebSocket.data_received"],
    "Parsing the frame": ["WebSocket.parse"],
    "Decoding and validating the request": ["Session._admit"],
    "The session and the match's handler": ["Session.", "MatchHandler."],
    "Clocks, checksum and log": ["matches/match.py"],
    "Applying the move": ["Play.after"],
    "Building the states": ["Play.states", "Match.states"],
    "Encoding the states": ["EncodedMessage.__init__"],
    "Queueing for the commit, and hearing of it": ["Writer."],
    "Framing and sending the states": [
        "EncodedMessage.send_to",
        "Connection.send",
        "WebSocket.flush",
    ],
}
_OF_A_MATCHS_LIFE = ("Session._dispatch", "MatchRegistry._finish", "Match._ended", "report_outcome")
ALL_STAGES = [*STAGES, _THREADS, _LIFE, _OTHER]

assert sys.platform != "win32", "it samples with signals"


def stage_of(frame: FrameType | None) -> str:
    places = []
    while frame:
        places.append(f"{frame.f_code.co_filename} {frame.f_code.co_qualname}")
        frame = frame.f_back
    if any(mark in place for place in places for mark in _OF_A_MATCHS_LIFE):
        return _LIFE
    for place in places:
        for stage, marks in STAGES.items():
            if any(mark in place for mark in marks):
                return stage
    return _OTHER


class Sampler:
    """Gives the loop's CPU time since the last sample to the stage that it is in now."""

    def __init__(self, report: Path) -> None:
        self._report = report
        self._seconds: dict[str, float] = defaultdict(float)
        self._sampled_at = time.thread_time()

    def sample(self, _signal: int, frame: FrameType | None) -> None:
        spent = time.thread_time() - self._sampled_at
        self._seconds[stage_of(frame)] += spent
        signal.setitimer(signal.ITIMER_REAL, _INTERVAL_S)
        self._sampled_at = time.thread_time()  # Sampling itself is not counted.

    def write_report(self, *_: object) -> None:
        self._seconds[_THREADS] = time.process_time() - time.thread_time()
        self._report.write_text(json.dumps(self._seconds))


if __name__ == "__main__":
    sampler = Sampler(Path(sys.argv.pop()))
    signal.signal(signal.SIGALRM, sampler.sample)
    signal.signal(signal.SIGUSR1, sampler.write_report)
    signal.setitimer(signal.ITIMER_REAL, _INTERVAL_S)
    sys.argv.append("serve")
    main()
