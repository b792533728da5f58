"""Every limit on a rate or a count, built from the settings."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cachetools import TTLCache

from duelhall_protocol import Code, Refusal
from duelhall_server.core.limits import (
    ConcurrencyLimiter,
    CountLimit,
    KeyedSemaphore,
    RateLimit,
    Throttle,
)
from duelhall_server.core.settings import Settings

PASSWORDS_AT_ONCE = 16
"""How many passwords of one address are checked at a time. With fewer, hashing stands idle while a
busy server reads and writes for each."""

_TOKEN_MEMORY_S = 600
_UPLOADS_AT_ONCE = 32
_OWN_WAITING_REVIEWS = 5
_WAITING_HINTS = 16
_CHALLENGES_TO_ONE_OPPONENT = 3
_GUESTS_CHALLENGES_TO_ONE_PLAYER = 5


class Limiter:
    """The limits of one server. Each service charges or checks those that concern it."""

    def __init__(self, settings: Settings) -> None:
        def rate(name: str, allowance: str) -> RateLimit:
            return RateLimit(name, allowance, settings.no_rate_limits)

        def count(name: str, maximum: int, remedy: str) -> CountLimit:
            return CountLimit(name, maximum, settings.no_rate_limits, remedy)

        self.requests = rate("one connection's requests", settings.request_rate)
        self.address_requests = rate(
            "one address's requests on sockets", settings.address_request_rate
        )
        self.keep_alives = rate("pings that take no turn", "4 per second")
        self.abuse = rate("requests past the limit", settings.abuse_rate)
        self.http = rate("one account's or address's HTTP requests", settings.http_rate)
        self.sign_ups = rate("one address's new accounts", settings.sign_up_rate)
        self.guests = rate("one address's new guests", settings.guest_rate)
        self.tokens = rate("one account's sign-ins, new bots and new tokens", settings.token_rate)
        self.sign_ins = rate("one address's failed sign-ins", settings.sign_in_rate)
        self._guesses = rate("wrong passwords for one account", settings.guess_rate)
        self._guarded_sign_ins = rate(
            "one address's sign-ins to an account that is being guessed at",
            settings.guarded_sign_in_rate,
        )
        self.slow_queries = rate(
            "one account's or address's exports, summaries and analyses", settings.study_rate
        )
        self.uploads = rate("one owner's uploads", settings.upload_rate)
        self.hosting_changes = rate("one owner's changes to hosted bots", settings.token_rate)
        self.reviews = rate("one account's or address's new reviews", settings.review_rate)
        self.hints = rate("one player's hints", settings.hint_rate)
        self.rated_aborts = rate("one owner's aborts of rated matches", settings.rated_abort_rate)
        self.declined_challenges = rate(
            "your correspondence challenges that one player declines", "3 per day"
        )
        # Nodes count these together. They report a rare use at once, and frequent ones in batches.
        self.rare_rates = (
            self.sign_ups,
            self.guests,
            self.tokens,
            self.sign_ins,
            self._guesses,
            self._guarded_sign_ins,
            self.slow_queries,
            self.uploads,
            self.hosting_changes,
            self.reviews,
            self.hints,
            self.rated_aborts,
            self.declined_challenges,
        )
        self.frequent_rates = (self.http, self.address_requests)

        self.sockets = ConcurrencyLimiter(
            count("one address's connections", settings.connections_per_address, "close one")
        )
        maximum = settings.http_connections_per_address
        self.http_connections = ConcurrencyLimiter(
            count("one address's HTTP connections", maximum, "close one")
        )
        self.passwords = KeyedSemaphore(
            count("one address's waiting passwords", maximum, "await the answers"),
            PASSWORDS_AT_ONCE,
        )
        self.uploading = KeyedSemaphore(
            count("one owner's uploads at once", _UPLOADS_AT_ONCE, "await the answers"), 1
        )
        self.hinting = KeyedSemaphore(count("hints that wait", _WAITING_HINTS, "try again"), 1)
        self.guests_hinting = KeyedSemaphore(
            count("the waiting hints of one address's guests", _WAITING_HINTS, "try again"), 1
        )
        self.guests_waiting_reviews = count(
            "the waiting reviews of one address's guests",
            max(1, settings.waiting_reviews // 5),
            "try later, or register",
        )
        self.waiting_reviews = count("reviews that wait", settings.waiting_reviews, "try later")
        self.own_waiting_reviews = count(
            "one account's or address's reviews that wait", _OWN_WAITING_REVIEWS, "await one"
        )
        self.throttle = Throttle(0 if settings.no_rate_limits else settings.spacing_ms)
        self.account_connections = count(
            "one account's connections", settings.connections_per_account, "close one"
        )
        self.matches = count(
            "each player's running matches", settings.matches_per_account, "wait for one to end"
        )
        self.correspondence = count(
            "each player's correspondence matches",
            settings.correspondence_per_account,
            "wait for one to end",
        )
        self.waiting_challenges = count(
            "the correspondence challenges that wait for one player",
            settings.correspondence_per_account,
            "send an invitation's link instead",
        )
        self.guests_waiting_challenges = count(
            "the guests' correspondence challenges that wait for one player",
            _GUESTS_CHALLENGES_TO_ONE_PLAYER,
            "register, or send an invitation's link instead",
        )
        self.own_waiting_challenges = count(
            "your correspondence challenges that wait for one player",
            _CHALLENGES_TO_ONE_OPPONENT,
            "await an answer, or withdraw one",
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
        self._token_keys: TTLCache[str, str] = TTLCache(math.inf, _TOKEN_MEMORY_S)

    def remember(self, token: str, key: str) -> None:
        """Count requests with this valid token against `key`, for a while."""
        self._token_keys[token] = key

    def key_for(self, token: str, address: str) -> str:
        """Return whom a request counts against: its token's holder if known, or its address.

        It does not ask the database, or a flood of false tokens would not be limited first.
        """
        return self._token_keys.get(token, address)

    @asynccontextmanager
    async def password_attempt(self, name: str, address: str) -> AsyncIterator[None]:
        """Apply the limits on signing in around the check of a password.

        Only a failure counts against the address. Nobody is refused for what other addresses did,
        or a stranger could lock anyone out.
        """
        name = name.lower()
        async with self.passwords.turn(address):
            self.sign_ins.check(address)
            self.tokens.check(f"name {name}")
            if not self._guesses.allows(name, cost=0):
                self._guarded_sign_ins.charge(f"{name} {address}")
            try:
                yield
            except Refusal as refusal:
                if refusal.code in (Code.UNAUTHORIZED, Code.FORBIDDEN):
                    self.sign_ins.allows(address)
                    self._guesses.allows(name)
                raise
            self.tokens.allows(f"name {name}")
