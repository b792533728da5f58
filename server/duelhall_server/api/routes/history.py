"""All the matches that fit some filters: as a file, or counted."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import ConfigDict
from starlette.responses import Response

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import operator_log
from duelhall_server.api.dependencies import SLOW_QUERY, AnyReader, TheHall
from duelhall_server.api.downloads import streamed
from duelhall_server.history import search, summaries
from duelhall_server.history.exports import Export, stream
from duelhall_server.history.filters import Filters

router = APIRouter(prefix="/history", tags=["history"], dependencies=SLOW_QUERY)


class Wanted(Filters):
    # A misspelt filter would export everything.
    model_config = ConfigDict(extra="forbid")

    format: Literal["csv", "jsonl"] = "jsonl"
    moves: bool = False
    decks: bool = False
    """For operators only."""


@router.get("/export", response_class=Response)
async def export_matches(
    application: TheHall, reader: AnyReader, query: Annotated[Wanted, Query()]
) -> Response:
    """Newest first, streamed. It holds the matches that had finished when it began.

    With `card`, the header `Duelhall-Unsearched` counts the pruned matches whose cards are unknown.
    """
    if query.decks:
        if not reader.is_operator:
            raise Refusal(Code.FORBIDDEN, "only an operator can export decks")
        asked = query.model_dump(exclude_defaults=True)
        await application.database.write(
            operator_log.record, reader.account_id, "export decks", None, asked
        )
    export = Export(query, query.format, reader, moves=query.moves, decks=query.decks)
    response = streamed(stream(application.database, export), "matches", query.format)
    if query.card:
        unsearched = await application.database.read_slow(search.unsearchable, query)
        response.headers["Duelhall-Unsearched"] = str(unsearched)
    return response


@router.get("/summary")
async def summarise_matches(
    application: TheHall, query: Annotated[Filters, Query()]
) -> summaries.Summary:
    """Wins, draws and losses by seat and by the reason for the ending."""
    return await application.database.read_slow(summaries.summary, query)
