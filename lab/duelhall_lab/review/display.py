"""Formats a review as text or JSON, for `duelhall replay --review`."""

from collections.abc import Iterator, Sequence

from duelhall_games import Json
from duelhall_lab.replays.display import headline, printable, summary_json, title
from duelhall_lab.replays.verification import VerifiedGame
from duelhall_lab.review.game_review import Review, ReviewedMove

_HEADINGS = ("Turn", "Player", "Move", "Chance", "Loss", "Luck", "Verdict", "Better", "Note")
_NUMBER_COLUMNS = ("Turn", "Chance", "Loss", "Luck")
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}

# Less luck than this is within the noise of the estimates.
_LEAST_LUCK = 0.05
_WORST_MOVES = 3


def lines(saved: VerifiedGame, review: Review) -> Iterator[str]:
    """Yield a table of the moves, each player's totals, and the moves that lost most."""
    names = [printable(name)[:30] for name in saved.replay.players]
    yield from (title(saved), "")
    if review.turns:
        yield from _table([_row(each, names) for each in review.turns])
        yield ""
        yield "Chance is the player's own before the move, by what it could see. A draw is half."
        if not review.is_calibrated:
            yield "These chances are not calibrated for this game or this number of players."
        yield ""
        for seat, name in enumerate(names):
            yield f"{name}: {_totals([each for each in review.turns if each.seat == seat])}"
        yield from _worst_moves(review, names)
        yield ""
    yield headline(saved)


def as_json(saved: VerifiedGame, review: Review) -> Json:
    return summary_json(saved.name, saved.replay, saved.game.rules_hash) | review.as_json()


def _row(move: ReviewedMove, names: Sequence[str]) -> list[str]:
    has_loss = round(move.loss * 100) > 0
    return [
        str(move.turn),
        names[move.seat],
        printable(move.move),
        f"{move.chance:.0%}",
        f"{move.loss:.0%}" if has_loss else "",
        f"{move.luck:+.0%}" if abs(move.luck) >= _LEAST_LUCK else "",
        move.verdict or "",
        printable(move.best) if has_loss else "",
        printable(move.note or ""),
    ]


def _table(rows: list[list[str]]) -> Iterator[str]:
    """Yield the rows in aligned columns under their headings, without the empty columns."""
    columns = []
    for heading, cells in zip(_HEADINGS, zip(*rows, strict=True), strict=True):
        if any(cells):
            width = max(map(len, (heading, *cells)))
            align = str.rjust if heading in _NUMBER_COLUMNS else str.ljust
            columns.append([align(cell, width) for cell in (heading, *cells)])
    return ("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _totals(moves: Sequence[ReviewedMove]) -> str:
    parts = []
    for verdict, plural in _PLURALS.items():
        count = sum(each.verdict == verdict for each in moves)
        parts.append(f"{count} {verdict if count == 1 else plural}")
    parts.append(f"{sum(each.loss for each in moves):.0%} given away")
    if luck := round(100 * sum(each.luck for each in moves)):
        parts.append(f"luck {luck:+}%")
    return ", ".join(parts)


def _worst_moves(review: Review, names: Sequence[str]) -> Iterator[str]:
    faults = sorted((each for each in review.turns if each.verdict), key=lambda each: -each.loss)
    if faults:
        yield from ("", "The moves that lost most:")
    for each in faults[:_WORST_MOVES]:
        change = f"from {each.chance:.0%} to {each.chance - each.loss:.0%}"
        yield printable(
            f"  turn {each.turn}: {each.move} took {names[each.seat]} {change}; "
            f"{each.best} was better"
        )
