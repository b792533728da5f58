"""Routes that export or count all the matches that fit some filters."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import ConfigDict
from starlette.responses import Response

from duelhall_server.api.dependencies import SLOW_QUERY, AnyReader, Inject
from duelhall_server.api.downloads import download
from duelhall_server.history import summaries
from duelhall_server.history.exports import Export
from duelhall_server.history.filters import Filters
from duelhall_server.history.service import HistoryService

router = APIRouter(prefix="/history", tags=["history"], dependencies=SLOW_QUERY)
History = Inject[HistoryService]


class ExportQuery(Filters):
    # A misspelt filter would export everything.
    model_config = ConfigDict(extra="forbid")

    format: Literal["csv", "jsonl"] = "jsonl"
    moves: bool = False
    decks: bool = False
    """For operators only."""


@router.get("/export", response_class=Response)
async def export_matches(
    query: Annotated[ExportQuery, Query()], reader: AnyReader, history: History
) -> Response:
    """Download the matches that had finished when the request began, newest first.

    With `card`, the header `Duelhall-Unsearched` counts the pruned matches whose cards are unknown.
    """
    export = Export(query, query.format, reader, moves=query.moves, decks=query.decks)
    response = download(await history.export(export), "matches", query.format)
    if query.card:
        response.headers["Duelhall-Unsearched"] = str(await history.count_unsearched(query))
    return response


@router.get("/summary")
async def summarise_matches(
    query: Annotated[Filters, Query()], history: History
) -> summaries.Summary:
    """Count wins, draws and losses by seat and by the reason for the ending."""
    return await history.summary(query)
