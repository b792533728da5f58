"""Derives all of an arena's chance from one seed, so that no part of it reveals another."""

import hashlib
import hmac
import json
import secrets
from collections.abc import Iterable, Sequence

from duelhall_server.tournaments.presets import Preset

_LEAST_UNGUESSABLE = 10**19


def random_seed() -> int:
    return _LEAST_UNGUESSABLE + secrets.randbits(96)


def is_guessable(seed: int) -> bool:
    """Whether a bot could find the seed by trying numbers until one gives the hand that it has."""
    return abs(seed) < _LEAST_UNGUESSABLE


class Seeds:
    """The deals, random decks, match ids and bots' seeds of one arena.

    Each is an HMAC of what it is for, so the order in which games are played does not matter. A
    guessable seed is mixed with the `digests` of all the submissions, which no one bot can read.
    """

    def __init__(self, seed: int, digests: Iterable[str]) -> None:
        secret = [seed, sorted(digests) if is_guessable(seed) else []]
        self._key = hashlib.sha256(json.dumps(secret).encode()).digest()

    def preset(self, players: Sequence[str], earlier_games: int) -> Preset:
        """Return the values for the next game between the accounts `players`, given by seat."""
        game = (list(players), earlier_games)
        return Preset(
            match_id=self._derive("id", *game)[:16],
            seed=self._derive("deal", *game),
            deck_seeds=[int(self._derive("deck", *game, name)[:16], 16) for name in players],
        )

    def bot_seed(self, account: str) -> int:
        """Return the seed from which an entrant's `rng_seed` for each move is drawn."""
        return int(self._derive("bot", account), 16)

    def _derive(self, *purpose: object) -> str:
        return hmac.new(self._key, json.dumps(purpose).encode(), "sha256").hexdigest()
