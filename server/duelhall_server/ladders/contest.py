"""The terms that ladders and tournaments share."""

from dataclasses import dataclass, field

from duelhall_protocol.messages import Options


@dataclass(frozen=True, kw_only=True)
class Contest:
    """A game with fixed options, and the lists of who may enter."""

    name: str
    game: str
    options: Options = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """Who may enter, with the groups' members and the bots of both. Two empty lists admit all."""

    entries_per_owner: int | None = None
