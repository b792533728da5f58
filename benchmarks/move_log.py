"""Records what players sent and were told, and checks it against the database."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, select

from duelhall_ops.bench.client import Message
from duelhall_protocol.scoring import ranks_by_winner
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_existing
from duelhall_server.db.schema import matches, moves, ratings, seasons
from duelhall_server.ratings import recount

GAMES_IN_TURN = ("arcomage", "checkers", "tic-tac-toe", "token-battle")
"""The games that a `MoveLog` can follow, as it expects one move for each turn."""

_IDS_PER_QUERY = 500


@dataclass
class MatchEntry:
    """What the players of one match sent and were told."""

    sent: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The move and note sent for each turn. Notes are unique, so a doubled move would show."""

    acknowledged: int = 0
    """How many moves the server has confirmed, by an `ok` or a state."""

    result: Message | None = None
    other_result: Message | None = None


class MoveLog:
    """An entry for each match, kept on the players' side across failures of the server."""

    def __init__(self) -> None:
        self.entries: defaultdict[str, MatchEntry] = defaultdict(MatchEntry)
        self._unchecked: set[str] = set()

    @property
    def acknowledged(self) -> int:
        return sum(entry.acknowledged for entry in self.entries.values())

    def move_for(self, state: Message) -> Message:
        """Return a random move for this turn, and the same one again if it is retried."""
        match, turn = state["match"], state["turn"]
        choice = (random.choice(state["legal"]), f"{match} {turn}")
        move, note = self.entries[match].sent.setdefault(turn, choice)
        return {"match": match, "turn": turn, "move": move, "note": note}

    def acknowledge(self, match: str, turns: int, result: Message | None = None) -> None:
        """Record that the server has confirmed a match's first `turns` moves, and any result."""
        entry = self.entries[match]
        entry.acknowledged, entry.result = max(entry.acknowledged, turns), entry.result or result
        if result and result != entry.result:
            entry.other_result = result
        self._unchecked.add(match)

    def faults(self, db: str, *, final: bool) -> list[str]:
        """Return how the database differs, for the matches that changed since the last check.

        A `final` check covers every match, and requires that each has finished.
        """
        found: list[str] = []
        with open_existing(db) as engine, engine.connect() as reading:
            if final:
                self._unchecked |= {*self.entries, *reading.scalars(select(matches.c.id))}
            ids, self._unchecked = sorted(self._unchecked), set()
            for at in range(0, len(ids), _IDS_PER_QUERY):
                batch = ids[at : at + _IDS_PER_QUERY]
                rows = reading.execute(select(matches).where(matches.c.id.in_(batch)))
                stored: defaultdict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
                for row in reading.execute(select(moves).where(moves.c.match_id.in_(batch))):
                    stored[row.match_id][row.number] = (row.move, row.note)
                by_id = {match_row.id: match_row for match_row in rows}
                for match in batch:
                    faults = _compare(self.entries[match], by_id.get(match), stored[match], final)
                    found += (f"match {match}: {fault}" for fault in faults)
        return found


def rating_faults(db: str) -> list[str]:
    """Return the ratings that differ from a recount, as one that was applied twice would."""
    with open_existing(db) as engine, for_writing(engine).connect() as never_committed:
        figures = select(*(column for column in ratings.c if column is not ratings.c.gains))
        live = set(never_committed.execute(figures))
        for season in never_committed.scalars(select(seasons.c.id)).all():
            left: recount.Recount | None = recount.Recount(season)
            while left:
                left = recount.step(never_committed, left)
        wrong = live ^ set(never_committed.execute(figures))
    if not live:
        return ["no match was rated"]
    return [f"account {row.account_id}: its rating does not follow from history" for row in wrong]


def _compare(
    entry: MatchEntry, match_row: Row[Any] | None, stored: dict[int, tuple[str, str]], final: bool
) -> Iterator[str]:
    if match_row is None:
        yield "it is lost"
        return
    for turn in range(entry.acknowledged):
        if turn not in stored:
            yield f"acknowledged move {turn} is lost"
    for turn, move in stored.items():
        if move != entry.sent.get(turn):
            yield f"stored move {turn} was not sent for that turn"
    result = {"winner": match_row.winner, "reason": match_row.reason}
    ending = result | {"ranks": ranks_by_winner(match_row.winner, 2)} if match_row.finish else None
    if entry.result and entry.result != ending:
        yield f"its players were told {entry.result}, but {ending} is stored"
    if entry.other_result:
        yield f"it has two results: {entry.result} and {entry.other_result}"
    if match_row.reason in ("aborted", "timeout"):
        yield f"it ended as {match_row.reason}"
    if final and not (ending and entry.result):
        yield "it did not finish"
