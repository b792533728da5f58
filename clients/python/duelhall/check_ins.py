"""Checks a bot in for a tournament, as soon as it may."""

import asyncio
import logging

from duelhall.client import Client
from duelhall.link import PASSING, Link
from duelhall_protocol import Refusal
from duelhall_protocol.messages import Deck

log = logging.getLogger("duelhall")

# It asks again meanwhile, as an operator may bring the start forward.
_LONGEST_WAIT = 30.0


async def check_in(client: Client, tournament: str, deck: str | Deck | None) -> Refusal | None:
    """If it is too early, returns the refusal that says so."""
    try:
        await client.check_in(tournament, deck=deck)
    except Refusal as refusal:
        if refusal.retry_after_ms is None or refusal.code in PASSING:
            raise
        return refusal
    log.info("checked in for the tournament %s", tournament)
    return None


async def check_in_later(
    link: Link, tournament: str, deck: str | Deck | None, early: Refusal | None
) -> None:
    try:
        while early:
            await asyncio.sleep(min((early.retry_after_ms or 0) / 1000, _LONGEST_WAIT))
            early = await link.insist(lambda client: check_in(client, tournament, deck))
    except Refusal as refusal:
        log.error("cannot check in for %s: %s", tournament, refusal)
