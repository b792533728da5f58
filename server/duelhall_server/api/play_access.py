"""Lists all that a runner may do with a hosted bot's play token. Anything else is refused."""

import re

from duelhall_protocol import Code, Refusal, requests

_SOCKET_REQUESTS = (
    requests.Hello,
    requests.Move,
    requests.Preview,
    requests.Resign,
    requests.OfferDraw,
    requests.AcceptDraw,
    requests.DeclineDraw,
    requests.Accept,
    requests.Decline,
    requests.JoinLadder,
    requests.LeaveLadder,
    requests.CheckIn,
    requests.CheckOut,
    requests.Watch,
    requests.Unwatch,
)
_HTTP_REQUESTS = re.compile(
    r"GET /api/v1/(me|games(/.*)?|rules/.*|(ladders|tournaments)(/[^/]+)?|matches/[^/]+(/states)?)"
    r"|POST /api/v1/games/[^/]+/check-deck"
)
_ONLY_TO_PLAY = "a runner's token for a bot can only play as that bot"


def check_socket_request(request: requests.Request) -> None:
    if not isinstance(request, _SOCKET_REQUESTS):
        raise Refusal(Code.FORBIDDEN, _ONLY_TO_PLAY)


def check_http_request(method: str, path: str) -> None:
    if not _HTTP_REQUESTS.fullmatch(f"{method} {path}"):
        raise Refusal(Code.FORBIDDEN, _ONLY_TO_PLAY)
