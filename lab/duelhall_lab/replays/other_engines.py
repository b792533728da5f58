"""Opens a replay that another engine of its game has recorded."""

from collections.abc import Iterator
from contextlib import suppress

from duelhall_games import Game, Json, Replay
from duelhall_games.contract import hash_of_rules
from duelhall_games.replay import Step
from duelhall_games.retired import RetiredRules, rules_for_reading
from duelhall_protocol import DuelhallError


class NoBoardError(DuelhallError):
    """No installed engine plays this game as it was played. Its record can still be shown."""

    def __init__(self, name: str, replay: Replay, rules: RetiredRules) -> None:
        super().__init__(f"{name}: not verified, and without boards: it needs {rules.name}")
        self.name, self.replay = name, replay

    def lines(self, *, with_moves: bool) -> Iterator[str]:
        replay, result = self.replay, self.replay.result
        for made, move in enumerate(replay.moves if with_moves else ()):
            yield f"{made:4}  {move}  {replay.notes.get(made, '')}".rstrip()
        if result is None:
            outcome = "unfinished"
        elif result.winner is None or result.winner >= len(replay.players):
            outcome = f"no winner ({result.reason})"
        else:
            outcome = f"{replay.players[result.winner]} won ({result.reason})"
        yield f"{self}. {' against '.join(replay.players)}, {len(replay.moves)} moves, {outcome}"

    def as_json(self) -> Json:
        replay = self.replay
        return {
            "file": self.name,
            "game": replay.rules["game"],
            "options": replay.options,
            "rules": hash_of_rules(replay.rules),
            "players": replay.players,
            "result": replay.result._asdict() if replay.result else None,
            "moves": [
                {"move": move, "note": replay.notes.get(made)}
                for made, move in enumerate(replay.moves)
            ],
            "boardless": True,
        }


def verify(name: str, replay: Replay) -> tuple[Game, list[Step]]:
    """Plays it again. The installed engine does for another if it comes to the recorded end."""
    rules = rules_for_reading(replay.rules)
    if isinstance(rules, Game):
        return rules, replay.verified(rules)
    if rules.successor:
        with suppress(Exception):  # It may fail in any way on a game that it was not written for.
            return rules.successor, replay.verified(rules.successor)
    raise NoBoardError(name, replay, rules)
