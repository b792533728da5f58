"""A one-to-many map."""

from collections.abc import Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Hashable)


class MultiMap(Generic[K, V]):
    """Maps each key to distinct values, in the order added. An empty key takes no memory."""

    def __init__(self) -> None:
        self._values: dict[K, dict[V, None]] = {}

    def __getitem__(self, key: K) -> list[V]:
        return list(self._values.get(key, ()))

    def __contains__(self, key: K) -> bool:
        return key in self._values

    def add(self, key: K, value: V) -> None:
        self._values.setdefault(key, {})[value] = None

    def discard(self, key: K, value: V) -> None:
        values = self._values.get(key, {})
        values.pop(value, None)
        if not values:
            self._values.pop(key, None)
