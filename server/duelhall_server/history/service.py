"""Answers questions about stored matches and players."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

from duelhall_games import Game
from duelhall_games.registry import RetiredRules
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_server.accounts import operator_log
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.history import match_queries, profiles, search, summaries
from duelhall_server.history.exports import Export, stream
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import MatchDetail, Page, Reader
from duelhall_server.history.replay_files import replay_file
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.matches import match_store
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.replay import moves_seen_by, replay_each_turn
from duelhall_server.rules.catalog import RulesCatalog

# Replaying so many moves costs about as much as any other request, and counts as one.
_MOVES_PER_REQUEST = 5
_MOVES_PER_REQUEST_WITHOUT_STATES = 50


@dataclass(eq=False)
class HistoryService:
    """Runs the history's queries off the event loop. Replays are charged to a `limit_key`."""

    database: Database
    catalog: RulesCatalog
    ladders: LadderRegistry
    limiter: Limiter

    async def page(self, filters: Filters, limit: int, before: int | None) -> Page:
        page = await self.database.read(match_queries.page, filters, limit, before)
        if filters.card:
            return replace(page, unsearched=await self.count_unsearched(filters))
        return page

    async def count_unsearched(self, filters: Filters) -> int:
        """Count the pruned matches that a search by card cannot look into."""
        return await self.database.read_slow(search.count_unsearchable, filters)

    async def summary(self, filters: Filters) -> summaries.Summary:
        return await self.database.read_slow(summaries.summary, filters)

    async def export(self, export: Export) -> AsyncIterator[str]:
        """Return the text of an export, piece by piece. One with decks is for operators only."""
        if export.decks:
            if not export.reader.is_operator:
                raise Refusal(Code.FORBIDDEN, "only an operator can export decks")
            operator_id = export.reader.account_id
            asked = export.filters.model_dump(exclude_defaults=True)
            await self.database.write(operator_log.record, operator_id, "export decks", None, asked)
        return stream(self.database, export)

    async def match(self, match_id: str, reader: Reader, limit_key: str) -> MatchDetail:
        """Return a match. While it runs, its moves are as a player or a spectator knows them."""
        detail = await self.database.read(match_queries.detail, match_id, reader)
        if detail.result:
            return detail
        game, log = await self._load_for_replay(
            match_id, limit_key, _MOVES_PER_REQUEST_WITHOUT_STATES
        )
        seat = log.setup.seat_of(reader.account_id)
        seen = await asyncio.to_thread(moves_seen_by, game, log, seat)
        return replace(
            detail,
            moves=[shown for _, shown in seen],
            move_seats=[move.seat for move, _ in seen],
            move_turns=[move.turn for move, _ in seen],
        )

    async def replay_file(self, match_id: str, reader: Reader, limit_key: str) -> str:
        game, log = await self._load_for_replay(match_id, limit_key)
        detail = await self.database.read(match_queries.detail, match_id, reader)
        return await asyncio.to_thread(replay_file, game, log, detail)

    async def states(
        self, match_id: str, reader: Reader, limit_key: str, seat: int | None = None
    ) -> list[State]:
        """Return the state at each turn: a player's own, and for anyone else a spectator's.

        Once the match is over, a bot's owner may name the bot's `seat`, and gets its states.
        """
        game, log = await self._load_for_replay(match_id, limit_key)
        own_seat = log.setup.seat_of(reader.account_id)
        if seat is None:
            seat = own_seat
        elif seat != own_seat:
            is_owner = await self.database.read(match_queries.owns_seat, match_id, seat, reader)
            if not (is_owner and log.ending):
                message = "a seat's states are for its player, and later for its bot's owner"
                raise Refusal(Code.FORBIDDEN, message)
        return await asyncio.to_thread(
            lambda: [match.state_for(seat, 0) for match in replay_each_turn(game, log)]
        )

    async def profile(self, name: str) -> profiles.Profile:
        return await self.database.read(profiles.profile, name)

    async def rating_curve(
        self, name: str, ladder: str, season: int | None, version: str | None
    ) -> profiles.Curve:
        ladder = self.ladders.get(ladder).name
        return await self.database.read(profiles.curve, name, ladder, season, version)

    async def versions(self, name: str, ladder: str, season: int | None) -> profiles.Versions:
        ladder = self.ladders.get(ladder).name
        return await self.database.read(profiles.versions, name, ladder, season)

    async def _load_for_replay(
        self, match_id: str, limit_key: str, moves_per_request: int = _MOVES_PER_REQUEST
    ) -> tuple[Game | RetiredRules, MatchLog]:
        log = await self.database.read(match_store.load, match_id)
        if log is None:
            raise Refusal(Code.NOT_FOUND, f"there is no match {match_id!r}")
        self.limiter.http.charge(limit_key, len(log.moves) // moves_per_request)
        return await self.catalog.for_reading(log.setup.rules), log
