"""The settings that say who may use a server, and how much. `Settings` includes them."""

from typing import Annotated

import limits
from pydantic import AfterValidator, Field, PositiveInt
from pydantic_settings import BaseSettings


def _rate(text: str) -> str:
    limits.parse(text)
    return text


Rate = Annotated[str, AfterValidator(_rate)]


class AccessSettings(BaseSettings):
    no_rate_limits: bool = False
    """Lifts every limit below."""

    spacing_ms: Annotated[float, Field(ge=0, le=1000)] = 4
    request_rate: Rate = "500 per 5 seconds"
    address_request_rate: Rate = "10000 per 5 seconds"
    abuse_rate: Rate = "2000 per minute"
    http_rate: Rate = "1000 per 5 seconds"
    sign_up_rate: Rate = "300 per hour"
    sign_in_rate: Rate = "60 per minute"
    guess_rate: Rate = "100 per hour"
    guarded_sign_in_rate: Rate = "3 per minute"
    study_rate: Rate = "600 per minute"
    connections_per_address: PositiveInt = 512
    http_connections_per_address: PositiveInt = 1024
    connections_per_account: PositiveInt = 16
    matches_per_account: PositiveInt = 100
    challenges_per_account: PositiveInt = 100
    invitations_per_account: PositiveInt = 50
    watches_per_connection: PositiveInt = 100
    bots_per_owner: PositiveInt = 25
    decks_per_account: PositiveInt = 200
