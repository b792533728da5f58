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
        """Return the account as the protocol shows it."""
        message = messages.Account(name=self.name, kind=self.kind)
        if self.guest:
            message["guest"] = True
        if self.is_operator:
            message["operator"] = True
        return message

    @property
    def owner_key(self) -> int:
        """An id that a person shares with their bots, as they may not play each other for rating.

        A house bot has no owner, so its key is its own id.
        """
        return self.owner_id or self.id
