"""Another name for `Match.state_for`."""

from duelhall_server.matches.match import Match

state_for = Match.state_for
