"""The identity of a person or a bot, which every layer passes around."""

from dataclasses import dataclass
from typing import Literal

from duelhall_protocol import messages


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    kind: Literal["human", "bot"]
    owner_id: int | None = None
    guest: bool = False
    is_operator: bool = False

    def to_message(self) -> messages.Account:
        described = messages.Account(name=self.name, kind=self.kind)
        if self.guest:
            described["guest"] = True
        if self.is_operator:
            described["operator"] = True
        return described

    @property
    def owner_key(self) -> int:
        """Shared by a person and their bots, who may not rate each other.

        A house bot has no owner, so each is a family of its own.
        """
        return self.owner_id or self.id
