"""The source of randomness for real matches."""

import hmac
from functools import cached_property

from duelhall_games.chance import Chance

_DRAW_RANGE = 2**64


class KeyedChance(Chance):
    """An unpredictable stream that a secret determines. Real matches are dealt with it.

    Draw number n is the first 8 bytes of HMAC-SHA256(secret, n as 8 bytes), both big-endian. Stored
    matches are replayed from their secret, so this must never change. `draws` counts the draws so
    far; pass it to the constructor to resume a stream.
    """

    def __init__(self, secret: bytes, draws: int = 0) -> None:
        self._secret = secret
        self.draws = draws

    @cached_property
    def _keyed_mac(self) -> hmac.HMAC:
        # `hmac.digest` would hash the key again for each draw, and let go of the GIL each time.
        return hmac.new(self._secret, digestmod="sha256")

    def below(self, bound: int) -> int:
        # Draws past the last whole multiple of `bound` are skipped: they would favour low numbers.
        unbiased_limit = _DRAW_RANGE - _DRAW_RANGE % bound
        while True:
            mac = self._keyed_mac.copy()
            mac.update(self.draws.to_bytes(8, "big"))
            self.draws += 1
            if (draw := int.from_bytes(mac.digest()[:8], "big")) < unbiased_limit:
                return draw % bound
