"""The rule script that `duelhall bot new` writes."""

from textwrap import fill

from duelhall import DuelhallError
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

; With no facts a rule fits every move. {action} {meaning}; to be the judge
; yourself, write (play-highest NUMBER), with any fact or sum of facts about the move.
(defrule otherwise
  =>
  ({action}))
"""

# By whether the game has an evaluator.
_LAST_ACTIONS = {
    True: ("play-best", "asks the game's own judge"),
    False: ("play", "makes one at random"),
}


def starter_script(game: Game) -> str:
    """Return a commented script that can play `game` without any edit. Raises `DuelhallError`."""
    if not game.can_sample:
        raise DuelhallError(f"a rule script cannot play {game.id}, which has no `sample`")
    invitation = "Your own rules go here."
    if facts := game.facts():
        invitation += f" They can ask about: {', '.join(facts)}."
    comment = fill(
        invitation, 96, initial_indent="; ", subsequent_indent="; ", break_on_hyphens=False
    )
    action, meaning = _LAST_ACTIONS[game.has_evaluator]
    return _STARTER.format(
        title=game.title,
        id=game.id,
        format=FORMAT,
        invitation=comment,
        action=action,
        meaning=meaning,
    )
