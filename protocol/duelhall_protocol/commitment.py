"""The hash with which the server commits to a match's seed before the first move."""

import hashlib
import json
from collections.abc import Mapping


def commitment(seed: str, match: str, rules: str, options: Mapping[str, object]) -> str:
    """Return the SHA-256 hash that commits to a match's seed, in hex.

    The arguments are the fields of the same names in the match's last `state`. If the result equals
    the `commitment` of its first `state`, the seed was not changed during play.
    """
    canonical = json.dumps(dict(options), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    lines = ["duelhall-seed-v1", seed, match, rules, canonical]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
