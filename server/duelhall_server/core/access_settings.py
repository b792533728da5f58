"""The settings that say who may use a server, and how much. `Settings` includes them."""

from typing import Annotated, Literal

import limits
from pydantic import AfterValidator, Field, PositiveInt
from pydantic_settings import BaseSettings


def _check_rate(text: str) -> str:
    limits.parse(text)
    return text


Rate = Annotated[str, AfterValidator(_check_rate)]

_DAY_MS = 24 * 60 * 60_000
_IdleTime = Annotated[int, Field(gt=0, le=36_500 * _DAY_MS)]


class AccessSettings(BaseSettings):
    """Who may see a server, how long tokens last, and the limits on rates and counts."""

    public_viewing: bool = False
    """Lets strangers see a server whose registration is not open."""

    metrics_token: Annotated[str, Field(min_length=16)] | None = Field(default=None, repr=False)
    """Opens `/metrics`. Once it is set, a request from loopback needs a token too."""

    token_idle_ms: _IdleTime = 90 * _DAY_MS
    """A person's or a guest's token lapses when it is unused for so long."""

    guest_idle_ms: _IdleTime = 30 * _DAY_MS
    """A guest who has played no game is deleted when it is away for so long."""

    uploads: Literal["roster", "all"] = "roster"
    """Who may upload a bot: operators and the people on a roster, or every registered person."""

    versions_per_bot: Annotated[int, Field(ge=2)] = 10
    upload_bytes_per_owner: PositiveInt = 200 * 2**20
    logs_per_bot: PositiveInt = 200

    no_rate_limits: bool = False
    """Lifts every limit below."""

    spacing_ms: Annotated[float, Field(ge=0, le=1000)] = 4
    request_rate: Rate = "500 per 5 seconds"
    address_request_rate: Rate = "10000 per 5 seconds"
    abuse_rate: Rate = "2000 per minute"
    http_rate: Rate = "10000 per 30 seconds"
    sign_up_rate: Rate = "1000 per hour"
    guest_rate: Rate = "1000 per hour"
    token_rate: Rate = "60 per minute"
    sign_in_rate: Rate = "300 per 5 minutes"
    guess_rate: Rate = "100 per hour"
    guarded_sign_in_rate: Rate = "3 per minute"
    study_rate: Rate = "600 per minute"
    upload_rate: Rate = "60 per hour"
    review_rate: Rate = "120 per hour"
    hint_rate: Rate = "20 per minute"
    rated_abort_rate: Rate = "3 per day"
    waiting_reviews: PositiveInt = 100
    connections_per_address: PositiveInt = 2048
    http_connections_per_address: PositiveInt = 4096
    connections_per_account: PositiveInt = 16
    matches_per_account: PositiveInt = 100
    correspondence_per_account: PositiveInt = 50
    challenges_per_account: PositiveInt = 100
    invitations_per_account: PositiveInt = 50
    watches_per_connection: PositiveInt = 100
    bots_per_owner: PositiveInt = 25
    decks_per_account: PositiveInt = 200
