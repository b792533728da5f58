"""Limits on rates and counts. A refusal names the limit, and the wait."""

import math
import time

import limits
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from duelhall_protocol import Code, Refusal
from duelhall_server.settings import Settings

# A count falls when something ends, and nobody knows when that will be.
_COUNT_RETRY_MS = 5000


class Rate:
    def __init__(self, what: str, rate: str, lifted: bool) -> None:
        self._what = what
        self._rate = rate
        self._item = limits.parse(rate)
        self._windows = None if lifted else FixedWindowRateLimiter(MemoryStorage())

    def allows(self, who: str, cost: int = 1) -> bool:
        return self._windows is None or self._windows.hit(self._item, who, cost=cost)

    def charge(self, who: str, cost: int = 1) -> None:
        if self._windows is None or self.allows(who, cost):
            return
        reset = self._windows.get_window_stats(self._item, who).reset_time
        wait_ms = max(1, math.ceil((reset - time.time()) * 1000))
        message = f"the limit on {self._what} is {self._rate}; wait {math.ceil(wait_ms / 1000)} s"
        raise Refusal(Code.RATE_LIMITED, message, wait_ms)


class Count:
    def __init__(self, what: str, most: int, lifted: bool, remedy: str) -> None:
        self._most = math.inf if lifted else most
        self._message = f"the limit on {what} is {most}; {remedy}"

    def has_room(self, held: int) -> bool:
        return held < self._most

    def check(self, held: int) -> None:
        """Refuses one more on top of `held`."""
        if not self.has_room(held):
            raise Refusal(Code.RATE_LIMITED, self._message, _COUNT_RETRY_MS)


class Limiter:
    def __init__(self, settings: Settings) -> None:
        def rate(what: str, most: str) -> Rate:
            return Rate(what, most, settings.no_rate_limits)

        def count(what: str, most: int, remedy: str) -> Count:
            return Count(what, most, settings.no_rate_limits, remedy)

        self.requests = rate("one connection's requests", settings.request_rate)
        self.abuse = rate("requests past the limit", settings.abuse_rate)
        self.http = rate("one address's HTTP requests", settings.http_rate)
        self.sign_ups = rate("one address's new accounts", settings.sign_up_rate)
        self.sign_ins = rate("one address's sign-ins", settings.sign_in_rate)
        self.studies = rate("one address's exports, summaries and analyses", settings.study_rate)
        self.address_connections = count(
            "one address's connections", settings.connections_per_address, "close one"
        )
        self.account_connections = count(
            "one account's connections", settings.connections_per_account, "close one"
        )
        self.matches = count(
            "each player's running matches", settings.matches_per_account, "wait for one to end"
        )
        self.challenges = count(
            "one account's open challenges", settings.challenges_per_account, "withdraw one"
        )
        self.invitations = count(
            "one account's invitations", settings.invitations_per_account, "withdraw one"
        )
        self.watches = count(
            "one connection's watched matches", settings.watches_per_connection, "unwatch one"
        )
        self.bots = count("one owner's bots", settings.bots_per_owner, "reuse one")
        self.decks = count("one account's decks", settings.decks_per_account, "delete one")
