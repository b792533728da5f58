"""Who someone is."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from duelhall_protocol import Code, Refusal, messages

HOUSE_PREFIX = "house-"
GUEST_PREFIX = "guest-"
RESERVED_PREFIXES = (HOUSE_PREFIX, GUEST_PREFIX)

_NAME = "[A-Za-z0-9_-]{3,32}"


def _well_formed(name: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise PydanticCustomError("name", "A name is 3 to 32 letters (a-z), digits, - or _")
    return name


Name = Annotated[
    str, Field(json_schema_extra={"pattern": f"^{_NAME}$"}), AfterValidator(_well_formed)
]
Password = Annotated[str, Field(min_length=8, max_length=256, repr=False)]


def check_not_reserved(name: str) -> None:
    if name.lower().startswith(RESERVED_PREFIXES):
        reserved = " and ".join(RESERVED_PREFIXES)
        raise Refusal(Code.FORBIDDEN, f"names that begin with {reserved} are reserved")


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    kind: Literal["human", "bot"]
    owner_id: int | None = None
    guest: bool = False
    is_operator: bool = False

    def described(self) -> messages.Account:
        described = messages.Account(name=self.name, kind=self.kind)
        if self.guest:
            described["guest"] = True
        if self.is_operator:
            described["operator"] = True
        return described

    @property
    def family(self) -> int:
        """Shared by a person and their bots, who may not rate each other.

        A house bot has no owner, so each is a family of its own.
        """
        return self.owner_id or self.id
