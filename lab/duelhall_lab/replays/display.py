"""Formats a saved game as text, JSON or PDN. `shown` is how many of its moves to show."""

from collections.abc import Iterator

from duelhall_games import GameError, Json, Replay
from duelhall_games.contract import hash_of_rules
from duelhall_lab.replays.pdn import to_pdn
from duelhall_lab.replays.verification import NoBoardError, VerifiedGame
from duelhall_protocol import DuelhallError
from duelhall_protocol.scoring import ranks_by_winner


def headline(saved: VerifiedGame) -> str:
    replay = saved.replay
    moves = f"{len(replay.moves)} move{'s' * (len(replay.moves) != 1)}"
    parts = [saved.game.id, " against ".join(replay.players), moves, _outcome(replay)]
    return printable(f"{saved.name}: verified. {', '.join(parts)}")


def title(saved: VerifiedGame) -> str:
    replay = saved.replay
    seats = [f"seat {seat}: {name}" for seat, name in enumerate(replay.players)]
    options = [f"{name}={str(value).lower()}" for name, value in replay.options.items()]
    return printable(", ".join([saved.game.title, *seats, *options]))


def lines(saved: VerifiedGame, shown: int, boards: bool) -> Iterator[str]:
    """Yield the moves up to `shown` and the position there, or with `boards` every position."""
    replay = saved.replay
    yield title(saved)
    yield ""
    names = [printable(name)[:30] for name in replay.players]
    name_width, move_width = max(map(len, names)), max(map(len, replay.moves), default=0)
    for made, move in enumerate(replay.moves[:shown]):
        step = saved.steps[made]
        if boards and (made == 0 or step.turn > saved.steps[made - 1].turn):
            yield from _board_lines(saved, made)
        name = names[saved.steps[made + 1].seat or 0]
        note = printable(replay.notes.get(made, ""))
        yield f"{step.turn:4}  {name:{name_width}}  {move:{move_width}}  {note}".rstrip()
    yield from _board_lines(saved, shown)
    yield headline(saved)


def as_json(saved: VerifiedGame, shown: int) -> Json:
    replay, steps = saved.replay, saved.steps
    return {
        **summary_json(saved.name, replay, saved.game.rules_hash),
        "moves": [
            {
                "turn": steps[made].turn,
                "seat": steps[made + 1].seat,
                "move": move,
                "note": replay.notes.get(made),
                "events": steps[made + 1].events,
            }
            for made, move in enumerate(replay.moves[:shown])
        ],
        "position": steps[shown].state.position(),
    }


def as_pdn(saved: VerifiedGame) -> str:
    try:
        return "\n".join(map(printable, to_pdn(saved.replay).split("\n")))
    except GameError as error:
        raise DuelhallError(f"{saved.name}: {error}") from None


def boardless_lines(unverified: NoBoardError, *, with_moves: bool) -> Iterator[str]:
    """Yield what can be said of a game that no installed engine plays."""
    replay = unverified.replay
    for made, move in enumerate(replay.moves if with_moves else ()):
        name = f"{replay.players[replay.seats[made]]}  " if replay.seats else ""
        yield printable(f"{made:4}  {name}{move}  {replay.notes.get(made, '')}".rstrip())
    players = " against ".join(replay.players)
    yield printable(f"{unverified}. {players}, {len(replay.moves)} moves, {_outcome(replay)}")


def boardless_json(unverified: NoBoardError) -> Json:
    replay = unverified.replay
    return {
        **summary_json(unverified.name, replay, hash_of_rules(replay.rules)),
        "moves": [
            {"move": move, "note": replay.notes.get(made)}
            | ({"seat": replay.seats[made]} if replay.seats else {})
            for made, move in enumerate(replay.moves)
        ],
        "boardless": True,
    }


def printable(text: str) -> str:
    """Replace control characters, which a terminal would obey, as a file may come from anyone."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _outcome(replay: Replay) -> str:
    if (result := replay.result) is None:
        return "unfinished"
    if result.winner is None or result.winner >= len(replay.players):
        outcome = f"no winner ({result.reason})"
    else:
        outcome = f"{replay.players[result.winner]} won ({result.reason})"
    if len(replay.players) <= 2 or not replay.ranks:
        return outcome
    places = sorted(zip(replay.ranks, replay.players, strict=True))
    return f"{outcome}: {', '.join(f'{rank}. {name}' for rank, name in places)}"


def summary_json(name: str, replay: Replay, rules_hash: str) -> Json:
    result = replay.result
    ranks = replay.ranks or (result and ranks_by_winner(result.winner, len(replay.players)))
    return {
        "file": name,
        "game": replay.rules["game"],
        "options": replay.options,
        "rules": rules_hash,
        "players": replay.players,
        "result": result._asdict() | {"ranks": ranks} if result else None,
    }


def _board_lines(saved: VerifiedGame, shown: int) -> list[str]:
    diagram = saved.game.diagram(saved.steps[shown].state.position())
    return ["", *(f"      {printable(line)}" for line in diagram.splitlines()), ""][shown == 0 :]
