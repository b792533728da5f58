"""What counts as a valid name or password."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from duelhall_protocol import Code, Refusal

HOUSE_PREFIX = "house-"
GUEST_PREFIX = "guest-"
RESERVED_PREFIXES = (HOUSE_PREFIX, GUEST_PREFIX)

_NAME = "[A-Za-z0-9_-]{3,32}"


def _check_name(name: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise PydanticCustomError("name", "A name is 3 to 32 letters (a-z), digits, - or _")
    return name


Name = Annotated[
    str, Field(json_schema_extra={"pattern": f"^{_NAME}$"}), AfterValidator(_check_name)
]
Password = Annotated[str, Field(min_length=8, max_length=256, repr=False)]


def check_not_reserved(name: str) -> None:
    if name.lower().startswith(RESERVED_PREFIXES):
        reserved = " and ".join(RESERVED_PREFIXES)
        raise Refusal(Code.FORBIDDEN, f"names that begin with {reserved} are reserved")
