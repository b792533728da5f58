"""Routes that read matches, a page or one at a time."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import JSONResponse, Response
from typing_extensions import TypedDict

from duelhall_protocol.messages import MAX_SEATS, State
from duelhall_protocol.requests import Label
from duelhall_server.api.dependencies import AnyReader, GuestAddress, Inject, LimitKey
from duelhall_server.api.downloads import download
from duelhall_server.api.paging import Paging
from duelhall_server.history import match_queries
from duelhall_server.history.filters import Filters
from duelhall_server.history.service import HistoryService
from duelhall_server.reviews.queue import Progress
from duelhall_server.reviews.service import Review, ReviewService

router = APIRouter(prefix="/matches", tags=["matches"])
History = Inject[HistoryService]


class States(TypedDict):
    states: list[State]


class PendingReview(TypedDict):
    ahead: int
    done: float


class FilteredPage(Filters, Paging):
    pass


@router.get("")
async def list_matches(
    query: Annotated[FilteredPage, Query()], history: History
) -> match_queries.Page:
    """List finished matches, newest first. Pass `next` as `cursor` for the page after."""
    return await history.page(query, query.limit, query.before)


@router.get("/{match_id}")
async def read_match(
    match_id: Label, reader: AnyReader, key: LimitKey, history: History
) -> match_queries.MatchDetail:
    """Get a match. Once it is over, a player or a bot's owner also gets their deck and notes."""
    return await history.match(match_id, reader, key)


@router.get("/{match_id}/replay", response_class=Response)
async def read_replay(
    match_id: Label, reader: AnyReader, key: LimitKey, history: History
) -> Response:
    """Download a file for `duelhall replay`. One with hidden decks is for operators only."""
    return download(await history.replay_file(match_id, reader, key), match_id, "json")


@router.get(
    "/{match_id}/review",
    response_model=Review,
    responses={202: {"model": PendingReview, "description": "It is being worked out"}},
)
async def read_review(
    match_id: Label,
    reader: AnyReader,
    key: LimitKey,
    guest_address: GuestAddress,
    reviews: Inject[ReviewService],
) -> Review | Response:
    """Get a finished match's review. The first request starts it; ask again while it is 202."""
    review = await reviews.get(match_id, reader, key, guest_address)
    if isinstance(review, Progress):
        return JSONResponse(review._asdict(), 202, {"Retry-After": "1"})
    return review


@router.get("/{match_id}/states")
async def read_states(
    match_id: Label,
    reader: AnyReader,
    key: LimitKey,
    history: History,
    seat: Annotated[int | None, Query(ge=0, lt=MAX_SEATS)] = None,
) -> States:
    """Get the state at each turn so far: a player's own, and for anyone else a spectator's.

    Once the match is over, a bot's owner may name the bot's `seat`, and gets its states.
    """
    return States(states=await history.states(match_id, reader, key, seat))
