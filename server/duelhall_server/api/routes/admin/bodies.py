"""Types that the bodies of several operators' requests share."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field, StringConstraints
from pydantic_core import PydanticCustomError

from duelhall_protocol.requests import GivenOptions, Label, Strict, TimeControl, printable
from duelhall_server.ladders.ladder import LADDER_CLOCK


def _check_url_safe(name: str) -> str:
    if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        message = "Use up to 64 letters (a-z), digits, - or _, beginning with a letter or digit"
        raise PydanticCustomError("name", message)
    return name


def _check_year(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 3000:
        raise PydanticCustomError("year", "The year should be from 2000 to 2999")
    return moment.astimezone(UTC)


Slug = Annotated[str, AfterValidator(_check_url_safe)]
Moment = Annotated[AwareDatetime, Field(strict=False), AfterValidator(_check_year)]
Reason = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
    AfterValidator(printable),
]


class AdminBody(Strict):
    # Elsewhere unknown fields are ignored. Here a misspelt `ends_at` would leave no deadline.
    model_config = ConfigDict(extra="forbid")


class WithReason(AdminBody):
    reason: Reason


class ContestTerms(AdminBody):
    options: GivenOptions = Field(default_factory=dict)
    clock: TimeControl = TimeControl(**LADDER_CLOCK)
    groups: list[Label] = Field(default_factory=list, max_length=100)
    names: list[Label] = Field(default_factory=list, max_length=1000)
    """Who may enter, with the groups' members and the bots of both. Two empty lists admit all."""

    entries_per_owner: Annotated[int, Field(ge=1, le=1000)] | None = None

    def given(self) -> dict[str, Any]:
        """Return the fields that the request named."""
        return self.model_dump(include=self.model_fields_set)
