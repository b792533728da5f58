"""Draws the line under the clocks: a draw offer, an absence, a hint, a rematch or the score."""

import time

from rich.text import Text

from duelhall_protocol.messages import Challenged, SeatAway, State
from duelhall_protocol.scoring import points_by_rank
from duelhall_terminal.players_line import out_ranks
from duelhall_terminal.session import Session, is_correspondence
from duelhall_terminal.wording import duration_text, list_text

_URGENT = "bold grey3 on gold1"


def notice_line(state: State, session: Session, hint: str | None, *, wants_rematch: bool) -> Text:
    """Draw what needs the viewer's attention, or else the running score."""
    score = (_series(state), "")
    if state["result"]:
        offer = session.rematch_offer(state["match"])
        parts = [(_rematch(offer, has_agreed=wants_rematch), _URGENT), score]
    else:
        away, since = session.absences.get(state["match"], ([], 0))
        absence = _absence(state, away, 1000 * (time.monotonic() - since))
        urgent = [_draw_offer(state), absence, f"Hint: {hint}" if hint and state["legal"] else ""]
        may_leave = state["seat"] is not None and is_correspondence(state["clock"])
        calm = [score, ("You can leave, and the game goes on." * may_leave, "dim")]
        parts = [(words, _URGENT) for words in urgent] if any(urgent) else calm
    return Text(" ").join(Text(words, style) for words, style in parts if words)


def _draw_offer(state: State) -> str:
    """Say who offers a draw, and how the viewer can answer."""
    if not (agreeing := state["draw_offers"]):
        return ""
    seat, players = state["seat"], state["players"]
    playing = [each for each in range(len(players)) if each not in out_ranks(state)]
    if seat in agreeing:
        awaited = list_text(players[each] for each in playing if each not in agreeing)
        return f"You offer a draw to {awaited}. N takes it back."
    names = list_text(players[each] for each in agreeing)
    answer = " Y accepts, N declines." * (seat in playing)
    return f"{names} offer{'s' * (len(agreeing) == 1)} a draw.{answer}"


def _absence(state: State, away: list[SeatAway], elapsed_ms: float) -> str:
    """Say who has gone, and how long they have to return. `away` came `elapsed_ms` ago."""
    sentences = []
    for each in away:
        if each["seat"] != state["seat"]:
            gone, left_ms = f"{state['players'][each['seat']]} has gone", each["left_ms"]
            if left_ms is not None:
                gone += f", and loses in {duration_text(left_ms - elapsed_ms)} unless they return"
            sentences.append(f"{gone}.")
    return " ".join(sentences)


def _rematch(offer: Challenged | None, *, has_agreed: bool) -> str:
    """Say how a rematch stands. `offer` is another player's, if there is one."""
    if has_agreed:
        return "Waiting for an answer to the rematch. N takes it back."
    return f"{offer['challenger']} wants a rematch. Y accepts, N declines." if offer else ""


def _series(state: State) -> str:
    """Give the score of a run of rematches, with this match once it has a result that counts."""
    if not (series := state.get("series")):
        return ""
    games, score, result = series["games"], series["score"], state["result"]
    if result and result["reason"] not in ("aborted", "void"):
        games += 1
        score = [own + points_by_rank(seat, result["ranks"]) for seat, own in enumerate(score)]
    seats = sorted(range(len(score)), key=lambda seat: seat != state["seat"])
    points = ", ".join(f"{state['players'][seat]} {round(score[seat], 2):g}" for seat in seats)
    return f"Score after game {games}: {points}."
