"""Starts the match that a challenge, an invitation or the queue has brought players to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from duelhall_games import Game
from duelhall_protocol.messages import SeatRating
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.lobby.invitation_store import Terms
from duelhall_server.lobby.terms import Arrangement, can_be_rated
from duelhall_server.matches.log import Player
from duelhall_server.matches.starter import MatchStarter, seat_rating
from duelhall_server.ratings import rating_store
from duelhall_server.ratings.glicko import Rating


@dataclass(eq=False)
class OfferStarter:
    """Decides whether such a match is rated, reads its players' ratings, and starts it."""

    database: Database
    starter: MatchStarter
    ladders: LadderRegistry

    async def start(
        self,
        game: Game,
        terms: Terms,
        players: Mapping[Account, Player],
        offer_id: str | None = None,
        *,
        arrangement: Arrangement | None = None,
        requesters: Sequence[Player] | None = None,
    ) -> str:
        """Start the match and return its id. `requesters` is as in `MatchStarter.start`."""
        ladder = self.ladders.open_ladder(game.id, len(players))
        is_rated = terms.rated and can_be_rated(players)
        ratings = await self._ratings(ladder, list(players), is_rated=is_rated) if ladder else {}
        seated = list(players.values())
        if arrangement:
            seated.sort(key=lambda player: arrangement.seating.index(player.account_id))
        return await self.starter.start(
            game,
            terms.options,
            seated,
            terms.clock,
            ladder=ladder if is_rated else None,
            challenge=offer_id,
            requesters=requesters,
            keep_order=arrangement is not None,
            ratings=ratings,
            series=arrangement.series if arrangement else None,
            start=arrangement.start if arrangement else None,
        )

    async def _ratings(
        self, ladder: str, accounts: Sequence[Account], *, is_rated: bool
    ) -> dict[int, SeatRating]:
        """Return the ratings to show, by account.

        An unrated match shows only those that have been earned, and only if a person plays, so
        that bots' unrated matches cost no read.
        """
        members = [account.id for account in accounts if not account.guest]
        if not members or not (is_rated or any(each.kind == "human" for each in accounts)):
            return {}
        found = await self.database.read(rating_store.current_ratings, ladder, members)
        return {
            key: seat_rating(each) for key, each in found.items() if is_rated or each != Rating()
        }
