"""Sums up a finished match's review in a few lines: the chances, the errors and the worst moves."""

from collections import Counter
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual import work
from textual.widgets import Static

from duelhall import DuelhallError
from duelhall_protocol.messages import State
from duelhall_terminal.boards.base import Board, side_style
from duelhall_terminal.session import Session
from duelhall_terminal.wording import count_text

_WORST_MOVES = 5
_GRAPH_WIDTH = 60
_BARS = "▁▂▃▄▅▆▇█"
_VERDICT_STYLES = {"blunder": "red", "mistake": "dark_orange", "inaccuracy": "yellow"}


class ReviewPane(Static):
    """Shows the review of a finished match, once it is told to `fetch` it."""

    def __init__(self, session: Session, match: str, board: Board) -> None:
        super().__init__()
        self._session = session
        self._match = match
        self._board = board

    @work(exclusive=True)
    async def fetch(self) -> None:
        self._show_progress(0)
        try:
            review = await self._session.review(self._match, self._show_progress)
            states = (await self._session.get(f"/matches/{self._match}/states"))["states"]
        except DuelhallError as failure:
            self.update(Text(f"There is no review: {failure}."))
        else:
            self.update(_summary(review, states, self._board))

    def _show_progress(self, done: float) -> None:
        self.update(f"Reviewing the match… {done:.0%}")


def _summary(review: dict[str, Any], states: list[State], board: Board) -> RenderableType:
    """Draw the summary. A player gets their own worst moves, and a spectator everybody's."""
    if not (turns := review["turns"]):
        return Text("There is no move to review.")
    last = states[-1]
    faulty = [each for each in turns if each["verdict"] and last["seat"] in (None, each["seat"])]
    worst = sorted(faulty, key=lambda each: -each["loss"])[:_WORST_MOVES]
    parts: list[RenderableType] = [_graph(turns, last), Text(), _totals(turns, last), Text()]
    if worst:
        parts.append(_worst_moves(worst, states, board))
    else:
        parts.append(Text(f"No move{' of yours' * (last['seat'] is not None)} gave much away."))
    if not review["calibrated"]:
        parts.append(Text("In this game the chances are only a rough guide.", "dim"))
    return Group(*parts)


def _graph(turns: list[Any], last: State) -> Text:
    """Draw the viewer's chance of winning through the match, or else the first seat's."""
    seat = last["seat"] or 0
    width = min(len(turns), _GRAPH_WIDTH)
    places = (column * (len(turns) - 1) // max(1, width - 1) for column in range(width))
    chances = (turns[place]["chances"][seat] for place in places)
    bars = "".join(_BARS[min(len(_BARS) - 1, int(chance * len(_BARS)))] for chance in chances)
    whose = f"{last['players'][seat]}'s" if last["seat"] is None else "Your"
    return Text.assemble(f"{whose} chances  ", (bars, side_style(seat, last)))


def _totals(turns: list[Any], last: State) -> Table:
    table = Table.grid(padding=(0, 2))
    for seat, name in enumerate(last["players"]):
        own = [each for each in turns if each["seat"] == seat]
        verdicts = Counter(each["verdict"] for each in own)
        counts = ", ".join(count_text(verdicts[verdict], verdict) for verdict in _VERDICT_STYLES)
        luck = round(sum(each["luck"] for each in own), 2)
        table.add_row(
            Text(name, side_style(seat, last)),
            counts.replace("inaccuracys", "inaccuracies"),
            f"luck {luck:+.2f} wins" if luck else "",
        )
    return table


def _worst_moves(worst: list[Any], states: list[State], board: Board) -> Table:
    by_turn, last = {state["turn"]: state for state in states}, states[-1]
    table = Table("Move", "Played", "Verdict", "Chance", "Better", box=None, pad_edge=False)
    for each in worst:
        seat, state = each["seat"], by_turn[each["turn"]]
        played, best = (
            Text(board.name_move(state, seat, move) if move else "(secret)")
            for move in (each["move"], each["best"])
        )
        if last["seat"] is None:
            played = Text.assemble((last["players"][seat], side_style(seat, last)), " ", played)
        table.add_row(
            str(each["turn"] + 1),  # As the log numbers it.
            played,
            Text(each["verdict"], _VERDICT_STYLES[each["verdict"]]),
            f"{each['chance']:.0%} to {max(0, each['chance'] - each['loss']):.0%}",
            best,
        )
    return table
