"""Gives a match's review to a reader, with only what that reader may see."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import NotRequired

from pydantic_core import to_json
from typing_extensions import TypedDict

from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.history import match_queries
from duelhall_server.history.match_queries import Reader
from duelhall_server.reviews import rated_play, review_store
from duelhall_server.reviews.judge import Verdict
from duelhall_server.reviews.queue import Progress, ReviewQueue
from duelhall_server.reviews.secrecy import StoredEstimate

# Reading so many turns costs about as much as any other request, and counts as one.
_TURNS_PER_REQUEST = 50


class ReviewedTurn(TypedDict):
    """One move, judged on what its player could see."""

    turn: int
    seat: int
    move: str | None
    best: str | None
    chance: float
    chances: list[float]
    loss: float
    luck: float
    verdict: Verdict | None
    note: NotRequired[str]


class Review(TypedDict):
    turns: list[ReviewedTurn]
    calibrated: bool


@dataclass(eq=False)
class ReviewService:
    database: Database
    queue: ReviewQueue
    limiter: Limiter

    async def get(
        self, match_id: str, reader: Reader, limit_key: str, guest_address: str | None
    ) -> Review | Progress:
        """Return a match's review. If it has none yet, see that it gets one, and say how soon."""
        if reader.account_id is not None:
            await self.database.read(rated_play.check_review, reader.account_id, match_id)
        while (stored := await self.database.read(review_store.load, match_id)) is None:
            if progress := await self.queue.request(match_id, limit_key, guest_address):
                return progress
        self.limiter.http.charge(limit_key, len(stored.turns) // _TURNS_PER_REQUEST)
        own_seat = await self.database.read(match_queries.seat_of, match_id, reader)
        detail = await self.database.read(match_queries.detail, match_id, reader)
        notes = {(note.turn, note.seat): note.text for note in detail.notes}
        turns = [_for_seat(estimate, own_seat) for estimate in stored.turns]
        for turn in turns:
            if note := notes.get((turn["turn"], turn["seat"])):
                turn["note"] = note
        return Review(turns=turns, calibrated=stored.calibrated)

    async def export(self, account: Account) -> AsyncIterator[str]:
        """Yield JSON Lines: for each reviewed match of an account, how its moves were judged."""
        reviewed = await self.database.read_slow(review_store.reviewed_seats, account.id)
        for match_id, seat in reviewed:
            if stored := await self.database.read(review_store.load, match_id):
                turns = [_for_seat(each, seat) for each in stored.turns if each.seat == seat]
                line = {"review": {"match": match_id, "turns": turns}}
                yield to_json(line, ensure_ascii=True).decode() + "\n"


def _for_seat(estimate: StoredEstimate, seat: int | None) -> ReviewedTurn:
    is_own = estimate.seat == seat
    return ReviewedTurn(
        turn=estimate.turn,
        seat=estimate.seat,
        move=estimate.move if is_own else estimate.public_move,
        best=estimate.best if is_own else estimate.public_best,
        chance=estimate.chance,
        chances=estimate.chances,
        loss=estimate.loss,
        luck=estimate.luck,
        verdict=estimate.verdict,
    )
