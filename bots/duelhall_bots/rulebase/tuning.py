"""Reads and replaces the tunable numbers of a script, for training.

Each number has an address. A constant's address is its name. The weight of a rule in a group has
`weight:NAME`, or `weight:rule` if it has no name. The second with one address gets `#2` after it,
and so on. A constant that names another has no address, and follows that one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from duelhall_bots.rulebase.syntax import Constant, Group, Item, Number, Rule, Script, Section

WEIGHT = "weight:"


def numbers(script: Script) -> dict[str, float]:
    """Return the script's tunable numbers by address."""
    found: dict[str, float] = {}
    _map_numbers(script, found.setdefault)
    return found


def with_numbers(script: Script, values: Mapping[str, float]) -> Script:
    """Return the script with the numbers at these addresses replaced."""
    return _map_numbers(script, values.get)


def map_items(script: Script, change: Callable[[Item], Iterable[Item]]) -> Script:
    """Return the script with each item, in sections too, replaced by what `change` gives."""

    def each(items: Iterable[Item]) -> Iterable[Item]:
        for item in items:
            if isinstance(item, Section):
                yield replace(
                    item, then=tuple(each(item.then)), otherwise=tuple(each(item.otherwise))
                )
            else:
                yield from change(item)

    return Script(tuple(each(script.items)))


def _map_numbers(script: Script, change: Callable[[str, float], float]) -> Script:
    seen: Counter[str] = Counter()

    def changed(name: str, value: float) -> float:
        seen[name] += 1
        return change(name if seen[name] == 1 else f"{name}#{seen[name]}", value)

    def weighed(rule: Rule) -> Rule:
        return replace(rule, weight=changed(WEIGHT + (rule.name or "rule"), rule.weight))

    def one(item: Item) -> list[Item]:
        if isinstance(item, Constant) and isinstance(item.value, Number):
            value = changed(item.name.text, item.value.value)
            return [replace(item, value=replace(item.value, value=value))]
        return [
            replace(item, rules=tuple(map(weighed, item.rules)))
            if isinstance(item, Group)
            else item
        ]

    return map_items(script, one)
