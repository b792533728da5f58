"""Checks a bot in for a tournament, as soon as check-in opens."""

import asyncio
import logging

from duelhall.client import Client
from duelhall.reconnect import TEMPORARY_CODES, ReconnectingClient
from duelhall_protocol import Refusal
from duelhall_protocol.messages import Deck

log = logging.getLogger("duelhall")

# An operator may bring the start forward, so a long wait is interrupted to ask again.
_MAX_RETRY_DELAY_S = 30.0


async def check_in(client: Client, tournament: str, deck: str | Deck | None) -> Refusal | None:
    """Check in. If check-in has not opened yet, return the refusal that says so."""
    try:
        await client.check_in(tournament, deck=deck)
    except Refusal as refusal:
        if refusal.retry_after_ms is None or refusal.code in TEMPORARY_CODES:
            raise
        return refusal
    log.info("checked in for the tournament %s", tournament)
    return None


async def check_in_later(
    connection: ReconnectingClient,
    tournament: str,
    deck: str | Deck | None,
    too_early: Refusal | None,
) -> None:
    """Keep trying to check in after a refusal for being too early. Log any other refusal."""
    try:
        while too_early:
            await asyncio.sleep(min((too_early.retry_after_ms or 0) / 1000, _MAX_RETRY_DELAY_S))
            too_early = await connection.call_with_retry(
                lambda client: check_in(client, tournament, deck)
            )
    except Refusal as refusal:
        log.error("cannot check in for %s: %s", tournament, refusal)
