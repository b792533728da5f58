"""The query parameters with which a long list is read a page at a time."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from duelhall_server.history.filters import QueryParameters


def _check_cursor(cursor: str) -> str:
    if not re.fullmatch("[0-9]{1,18}", cursor):
        raise PydanticCustomError("cursor", "must be the `next` of the page before")
    return cursor


class Paging(QueryParameters):
    limit: Annotated[int, Field(ge=1, le=200)] = 50
    cursor: Annotated[str, AfterValidator(_check_cursor)] | None = None

    @property
    def before(self) -> int | None:
        return int(self.cursor) if self.cursor else None
