"""Reads JSON from outside, so that nothing that later walks it can run out of stack."""

import json
from collections.abc import Callable
from typing import Any

DEEPEST = 200


def read_json(text: str | bytes, pairs: Callable[[Any], Any] | None = None) -> Any:
    """Else `ValueError`. `pairs` makes each object from its list of names and values."""
    too_deep = ValueError(f"the limit on nesting is {DEEPEST} levels")
    try:
        data = json.loads(text, object_pairs_hook=pairs)
    except RecursionError:
        raise too_deep from None
    level = [data]
    for _ in range(DEEPEST + 1):
        holders = (each for each in level if isinstance(each, dict | list))
        level = [v for each in holders for v in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return data
    raise too_deep
