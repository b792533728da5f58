"""Takes a dataset's games from a server's history, through its HTTP API.

The server alone decides what the asker may see. It lists only finished matches, and gives a replay
only if that holds no secret from the asker. Of any other match, it gives the states of the seats
that the asker or the asker's bots have played, and only those seats get rows.
"""

import json
import time
from collections.abc import Iterator
from typing import Any, Protocol

from duelhall_games import GameError, Json, game_from_rules, load_replay
from duelhall_lab.dataset.rows import Decision, Header, Layout, Skipped, is_wanted
from duelhall_lab.dataset.source import (
    PartlySeenGame,
    Recorded,
    Selection,
    Source,
    WholeGame,
    damaged,
    jobs_for,
)
from duelhall_protocol import Code, DuelhallError, Refusal

_PAGE_SIZE = 200
_HIDDEN = Skipped("hidden cards, and no seat of yours or your bots'")


class Api(Protocol):
    """A server's HTTP API, with the asker's token if there is one."""

    @property
    def is_signed_in(self) -> bool: ...

    def request(self, method: str, *route: str, **query: Any) -> Any:
        """Return the JSON of a route under /api/v1, or raise `Refusal`."""


def history_source(api: Api, selection: Selection, pool: str | None, filters: Json) -> Source:
    """Return a source of the finished matches that pass the history's `filters`, newest first.

    They have the cards of `selection`, or else of the server's `pool` or its default one.
    """
    game = selection.game
    if not selection.has_own_cards:
        offered = _get(api, "games", game.id)
        if pool is not None and pool not in offered["pools"]:
            names = ", ".join(offered["pools"]) or "none"
            raise DuelhallError(f"the server has no pool {pool!r} of {game.id}; it has: {names}")
        rules_hash = offered["rules"] if pool is None else offered["pools"][pool]
        game = game_from_rules(_get(api, "rules", rules_hash))
    layout = Layout.of(game, selection.options, selection.seats)
    selection = selection._replace(game=game, seats=layout.seats)
    query = {**filters, "game": game.id, "player": selection.player}
    matches = _History(api, selection).games(query)
    return Source(
        layout,
        {"kind": "history", "options": selection.options, "player": selection.player, **filters},
        jobs_for(layout, matches, selection.player),
        lambda: _get(api, "history", "summary", **query)["matches"],
    )


class _History:
    """Fetches as much of each match as the server shows the asker."""

    def __init__(self, api: Api, selection: Selection) -> None:
        self._api = api
        self._selection = selection
        self._own_names: set[str] = set()
        if api.is_signed_in:
            me = _get(api, "me")
            bots = _get(api, "bots")["bots"]
            self._own_names = {each["name"] for each in (me, *bots)}

    def games(self, query: Json) -> Iterator[Recorded]:
        cursor = None
        while True:
            page = _get(self._api, "matches", **query, limit=_PAGE_SIZE, cursor=cursor)
            yield from map(self._game, page["matches"])
            if not (cursor := page["next"]):
                return

    def _game(self, match: Json) -> Recorded:
        wanted, reason = self._selection, match["result"]["reason"]
        if skipped := wanted.why_skipped(match["options"], match["players"], reason):
            return skipped
        if match["rules"] != wanted.game.rules_hash:
            return Skipped("other cards (see --pool) or an earlier engine")
        try:
            return self._whole_game(match) or self._own_seats(match)
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            return Skipped("moves that the server has pruned")

    def _whole_game(self, match: Json) -> WholeGame | Skipped | None:
        """Return a match's replay, or None if it holds secrets from the asker."""
        try:
            file = _get(self._api, "matches", match["id"], "replay")
            return WholeGame(match["id"], load_replay(json.dumps(file)))
        except GameError as error:
            return damaged(f"match {match['id']}: {error}")
        except Refusal as refusal:
            if refusal.code != Code.FORBIDDEN:
                raise
            return None

    def _own_seats(self, match: Json) -> PartlySeenGame | Skipped:
        states: dict[tuple[int, int], Json] = {}
        for seat, name in enumerate(match["players"]):
            if name in self._own_names and is_wanted(name, self._selection.player):
                answer = _get(self._api, "matches", match["id"], "states", seat=seat)
                # An older server ignores `seat`, and gives a bot's owner a spectator's states.
                states |= {(seat, s["turn"]): s for s in answer["states"] if s["seat"] == seat}
        if not states:
            return _HIDDEN
        log, decisions = _get(self._api, "matches", match["id"]), []
        for seat, turn, move in zip(
            log["move_seats"], log["move_turns"], log["moves"], strict=True
        ):
            if (state := states.get((seat, turn))) and move in (legal := state["legal"]):
                decisions.append(
                    Decision(seat, turn, state["view"], state.get("seen"), legal, move)
                )
        ranks, reason = match["result"]["ranks"], match["result"]["reason"]
        header = Header(match["id"], match["options"], match["players"], ranks, reason)
        return PartlySeenGame(header, decisions)


def _get(api: Api, *route: str, **query: Any) -> Any:
    """Get a route's JSON, and wait whenever the server's limit on requests says so."""
    while True:
        try:
            return api.request("GET", *route, **query)
        except Refusal as refusal:
            if refusal.code != Code.RATE_LIMITED:
                raise
            time.sleep((refusal.retry_after_ms or 1000) / 1000)
