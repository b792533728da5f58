"""Decides which versions are kept, within the limits on their number and their size."""

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_protocol.bot_archives import size_in_words
from duelhall_server.accounts import account_store
from duelhall_server.core.account import Account
from duelhall_server.core.settings import Settings
from duelhall_server.hosting import freezes, version_store
from duelhall_server.hosting.version_store import PENDING, StoredVersion


def counted_versions(db: Connection, owner_id: int) -> list[StoredVersion]:
    """Return the versions that count towards an owner's limits, which frozen ones do not."""
    bots = [bot.id for bot in account_store.bots_of(db, owner_id)]
    frozen = freezes.ladders_by_version(db, bots)
    return [version for version in version_store.of_bots(db, bots) if version.id not in frozen]


def make_room(db: Connection, bot: Account, size: int, settings: Settings) -> None:
    """Delete old versions of a bot until one more of that size fits, or refuse.

    Rejected versions go first, and then the oldest.
    """
    counted = counted_versions(db, bot.owner_key)
    own = [version for version in counted if version.account_id == bot.id]
    count, used = len(own), sum(version.size for version in counted)
    in_use = _in_use(db, bot.id)
    spare = [each for each in own if each.id not in in_use and each.status not in PENDING]
    spare.sort(key=lambda version: (version.status != "rejected", version.number))
    while count >= settings.versions_per_bot or used + size > settings.upload_bytes_per_owner:
        if not spare:
            raise _no_room_refusal(settings, has_too_many=count >= settings.versions_per_bot)
        version_store.remove(db, oldest := spare.pop(0))
        count, used = count - 1, used - oldest.size


def delete_version(db: Connection, account_id: int, number: int) -> None:
    """Delete a version at its owner's request. Refuses one that is still needed."""
    version = version_store.get_numbered(db, account_id, number)
    reason = _in_use(db, account_id).get(version.id)
    if ladders := freezes.ladders_by_version(db, [account_id]).get(version.id):
        reason = f"is frozen by the deadline of {' and '.join(ladders)}"
    if reason:
        raise Refusal(Code.FORBIDDEN, f"version {number} {reason}, so it cannot be deleted")
    version_store.remove(db, version)


def _in_use(db: Connection, account_id: int) -> dict[str, str]:
    """Return the ids of the bot's versions that are live or playing, each with which it is."""
    playing = version_store.running_seats(db, account_id)
    versions = version_store.of_bots(db, [account_id])
    found = {each.id: "is playing a match" for each in versions if (True, each.label) in playing}
    settings = version_store.settings_of(db, account_id)
    return found | ({settings.live_id: "is live"} if settings and settings.live_id else {})


def _no_room_refusal(settings: Settings, *, has_too_many: bool) -> Refusal:
    if has_too_many:
        limit = f"the limit on one bot's versions is {settings.versions_per_bot}"
        return Refusal(Code.RATE_LIMITED, f"{limit}, and all are in use or waiting to be built")
    limit = f"the limit on one owner's versions is {size_in_words(settings.upload_bytes_per_owner)}"
    return Refusal(Code.RATE_LIMITED, f"{limit} in all; delete versions of your other bots")
