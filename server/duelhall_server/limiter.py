"""The limits on rates and counts, as the operator has set them."""

from duelhall_server.quotas import Count, Lines, Pace, Rate, Tally
from duelhall_server.settings import Settings


class Limiter:
    def __init__(self, settings: Settings) -> None:
        def rate(what: str, most: str) -> Rate:
            return Rate(what, most, settings.no_rate_limits)

        def count(what: str, most: int, remedy: str) -> Count:
            return Count(what, most, settings.no_rate_limits, remedy)

        self.requests = rate("one connection's requests", settings.request_rate)
        self.address_requests = rate(
            "one address's requests on sockets", settings.address_request_rate
        )
        self.keep_alives = rate("pings that take no turn", "4 per second")
        self.abuse = rate("requests past the limit", settings.abuse_rate)
        self.http = rate("one address's HTTP requests", settings.http_rate)
        self.sign_ups = rate("one address's new accounts", settings.sign_up_rate)
        self.sign_ins = rate("one address's sign-ins", settings.sign_in_rate)
        self._guesses = rate("wrong passwords for one account", settings.guess_rate)
        self._guarded_sign_ins = rate(
            "one address's sign-ins to an account that is being guessed at",
            settings.guarded_sign_in_rate,
        )
        self.studies = rate("one address's exports, summaries and analyses", settings.study_rate)
        self.seldom = (
            self.sign_ups,
            self.sign_ins,
            self._guesses,
            self._guarded_sign_ins,
            self.studies,
        )
        self.often = (self.http, self.address_requests)
        """With `seldom`, the rates that several nodes must count together."""

        self.sockets = Tally(
            count("one address's connections", settings.connections_per_address, "close one")
        )
        most = settings.http_connections_per_address
        self.http_connections = Tally(count("one address's HTTP connections", most, "close one"))
        self.passwords = Lines(count("one address's waiting passwords", most, "await the answers"))
        self.pace = Pace(0 if settings.no_rate_limits else settings.spacing_ms)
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

    def charge_guess(self, name: str, address: str) -> None:
        """Nobody is refused for what other addresses did, or a stranger could lock anyone out."""
        if not self._guesses.allows(name.lower(), cost=0):
            self._guarded_sign_ins.charge(f"{name.lower()} {address}")

    def note_wrong_guess(self, name: str) -> None:
        self._guesses.allows(name.lower())
