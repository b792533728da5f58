"""The rule script that `duelhall bot new` writes."""

from textwrap import fill

from duelhall_bots.rulebase.syntax import FORMAT
from duelhall_games import Game

_STARTER = """\
; A bot for {title}. On each move its rules are tried from the top. A rule fires when all the
; facts before its => hold for some legal move, and the first that plays one ends the turn.
;
;   duelhall bot facts {id:<14} every fact and action, explained
;   duelhall bot check THIS-FILE      finds mistakes without playing
;   duelhall bot trace THIS-FILE      plays, and shows which rule chose each move

(format {format})
(game {id})

(defrule win
  (wins)
  =>
  (play))

; This one plays nothing. It hides moves from the rules below.
(defrule never-lose-at-once
  (loses)
  =>
  (avoid))

{invitation}

; With no facts a rule fits every move. play-best asks the game's own judge; to be the judge
; yourself, write (play-highest NUMBER), with any fact or sum of facts about the move.
(defrule otherwise
  =>
  (play-best))
"""


def starter_script(game: Game) -> str:
    """Return a commented script that can play `game` without any edit."""
    invitation = "Your own rules go here."
    if facts := game.facts():
        invitation += f" They can ask about: {', '.join(facts)}."
    comment = fill(
        invitation, 96, initial_indent="; ", subsequent_indent="; ", break_on_hyphens=False
    )
    return _STARTER.format(title=game.title, id=game.id, format=FORMAT, invitation=comment)
