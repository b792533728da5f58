"""What ladders and tournaments share: a game on fixed terms, and who may enter."""

from dataclasses import dataclass, field

from duelhall_protocol.messages import Options


@dataclass(frozen=True, kw_only=True)
class Contest:
    name: str
    game: str
    options: Options = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """These accounts, the groups' members, and the bots of either. With neither list, anyone."""

    entries_per_owner: int | None = None
