"""Decides whether a bot may connect with a runner's play token or with one of its own."""

from dataclasses import dataclass

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.token_store import Bearer
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database
from duelhall_server.hosting import runner_store, version_store


@dataclass(eq=False)
class BotSignIns:
    database: Database

    async def admit(self, bearer: Bearer, version: str | None) -> str:
        """Return the label that the bot's new matches are recorded under, or refuse its `hello`."""
        if bearer.is_runner:
            return await self.database.read(_hosted_label, bearer.account.id, version)
        if bearer.account.owner_id:
            await self.database.read(_check_not_hosted, bearer.account)
        return version or ""


def _hosted_label(db: Connection, account_id: int, label: str | None) -> str:
    """Return the label if one of the bot's versions has it, and otherwise the live one's."""
    labels = {each.id: each.label for each in version_store.of_bots(db, [account_id]) if each.label}
    if label and label in labels.values():
        return label
    settings = version_store.settings_of(db, account_id)
    if not (settings and settings.live_id):
        raise Refusal(Code.UNAUTHORIZED, "this bot has been deleted")
    return labels[settings.live_id]


def _check_not_hosted(db: Connection, bot: Account) -> None:
    """Refuse the bot's own token, as it could take a losing match from the runner and drop it.

    A bot that has just gone live may still finish the matches that it began with that token.
    """
    if (settings := version_store.settings_of(db, bot.id)) is None:
        return
    seats_hosted = {is_hosted for is_hosted, _ in version_store.running_seats(db, bot.id)}
    is_with_runner = True in seats_hosted or runner_store.runner_of(db, bot.id)
    if settings.paused and is_with_runner:
        message = (
            f"{bot.name} is paused, but a runner is finishing its matches; try again after them"
        )
        raise Refusal(Code.FORBIDDEN, message)
    if is_with_runner or (settings.live_id and not settings.paused and not seats_hosted):
        remedy = f"to play it from here, pause it first with `duelhall bot pause {bot.name}`"
        raise Refusal(Code.FORBIDDEN, f"{bot.name} is hosted, so a runner plays it; {remedy}")
