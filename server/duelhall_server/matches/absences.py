"""Works out the state's `away`: who has no connection, and how long until they lose by it."""

from duelhall_protocol.messages import SeatAway
from duelhall_server.matches.match import Match, MatchTimeouts


def absences(match: Match, timeouts: MatchTimeouts, now: int) -> list[SeatAway]:
    """Return the seats that still play and whose players are away."""
    if match.away_since.count(None) == len(match.away_since) or match.ending:
        return []
    return [
        {"seat": seat, "left_ms": _time_left(match, seat, since, timeouts, now)}
        for seat, since in enumerate(match.away_since)
        if since is not None and not match.play.is_out(seat)
    ]


def _time_left(
    match: Match, seat: int, away_since: int, timeouts: MatchTimeouts, now: int
) -> int | None:
    if match.setup.players[seat].is_hosted:  # It never loses on time.
        return None
    if not (clocks := match.clocks):
        return max(0, away_since + timeouts.absence_ms - now)
    if seat not in match.movers:
        return None
    stopped_at = match.restart_paused_at
    if stopped_at is None:
        stopped_at = clocks.held_since.get(seat)
    if stopped_at is None:
        starts_at = clocks.running_since.get(seat, now)
    else:
        starts_at = stopped_at + timeouts.restart_pause_ms
    return max(0, starts_at + clocks.left[seat] - now)
