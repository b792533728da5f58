"""Calls a server's HTTP API as the person whom `duelhall login` signed in."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from duelhall_protocol import Code, DuelhallError, Refusal

if TYPE_CHECKING:
    import httpx

# The server may queue a long season's analysis behind others.
_READ_TIMEOUT_S = 600
_PAGE_SIZE = 200


class ConflictError(Refusal):
    """A refusal with HTTP status 409, which means that the name is in use."""


class ApiClient:
    """A blocking client of the HTTP API.

    A route is given as the parts of its path under /api/v1. A missing or revoked token raises a
    `DuelhallError` that says how to sign in.
    """

    def __init__(self, url: str) -> None:
        from duelhall import saved_tokens
        from duelhall.http import base_url

        self._url = base_url(url)
        self._person = saved_tokens.load_tokens(url).person

    @property
    def is_signed_in(self) -> bool:
        return self._person is not None

    def request(self, method: str, *route: str, body: object = None, **query: Any) -> Any:
        """Send a request and return its JSON. Query values that are None are left out."""
        from duelhall.http import parse_response

        with self._send(method, route, body, query) as answer:
            return parse_response(answer.status_code, answer.read())

    def fetch_list(self, *route: str, limit: int, **query: Any) -> list[Any]:
        """Return up to `limit` items of a paged list, whose key is the route's last part."""
        found: list[Any] = []
        cursor = None
        while len(found) < limit:
            page = self.request(
                "GET", *route, limit=min(_PAGE_SIZE, limit - len(found)), cursor=cursor, **query
            )
            found += page[route[-1]]
            if not (cursor := page["next"]):
                break
        return found

    def download(self, *route: str, **query: Any) -> None:
        """Copy the body of a GET to standard output, byte for byte."""
        with self._send("GET", route, None, query) as answer:
            sys.stdout.flush()
            sys.stdout.buffer.writelines(answer.iter_bytes())

    def save(self, file: Path, *route: str, **query: Any) -> None:
        """Write the body of a GET to a new file. A failure leaves no part of it behind."""
        with self._send("GET", route, None, query) as answer:
            try:
                output = file.open("xb")
            except OSError as error:
                raise DuelhallError(f"cannot create {file}: {error.strerror}") from None
            try:
                with output:
                    output.writelines(answer.iter_bytes())
            except BaseException:
                file.unlink()
                raise

    @contextmanager
    def _send(
        self, method: str, route: tuple[str, ...], body: object, query: dict[str, Any]
    ) -> Iterator["httpx.Response"]:
        import httpx

        from duelhall import saved_tokens
        from duelhall.http import httpx_options, unreachable_error

        if blank := [part for part in route if not part.strip(".") or "/" in part]:
            raise DuelhallError(f"{blank[0]!r} cannot be a name or an id")
        sent: dict[str, Any] = {"content": body} if isinstance(body, bytes) else {"json": body}
        try:
            with httpx.stream(
                method,
                f"{self._url}/api/v1/" + "/".join(quote(part, safe="") for part in route),
                params={name: value for name, value in query.items() if value is not None},
                headers={"Authorization": f"Bearer {self._person.token}"} if self._person else {},
                timeout=httpx.Timeout(10, read=_READ_TIMEOUT_S, write=_READ_TIMEOUT_S),
                **httpx_options(self._url),
                **sent,
            ) as answer:
                if not answer.is_success:
                    _raise_refusal(answer)
                yield answer
        except httpx.TransportError as problem:
            raise unreachable_error(self._url, problem) from None
        except Refusal as refusal:
            if refusal.code != Code.UNAUTHORIZED:
                raise
            why = refusal.message if self._person else f"you are not signed in at {self._url}"
            remedy = f"run `duelhall login`{saved_tokens.other_servers_hint(self._url)}"
            raise DuelhallError(f"{why.partition(';')[0]}; {remedy}") from None


def _raise_refusal(answer: "httpx.Response") -> None:
    from duelhall.http import parse_response

    try:
        parse_response(answer.status_code, answer.read())
    except Refusal as refusal:
        if answer.status_code == 409:
            raise ConflictError(refusal.code, refusal.message) from None
        raise
