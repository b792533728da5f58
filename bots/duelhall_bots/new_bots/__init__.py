"""Writes the file that the author of a new bot starts from, for `duelhall bot new`."""

import json
from importlib.resources import files
from pathlib import Path
from textwrap import fill

from duelhall import DuelhallError
from duelhall_bots.rulebase.syntax import FORMAT
from duelhall_games import Game, UnknownGame, load_game


def write_bot(path: Path, game_id: str) -> Path:
    """Write a starter bot of the kind that the suffix names, and return its path.

    A path without a suffix gets `.py`. An existing file is never replaced. Raises `DuelhallError`.
    """
    if path.is_dir():
        raise DuelhallError(f"{path} is a folder; name a file, such as my-bot.py")
    path = path if path.suffix else path.with_suffix(".py")
    try:
        game = load_game(game_id)
    except UnknownGame as unknown:
        raise DuelhallError(str(unknown)) from None
    if path.suffix.lower() == ".py":
        template = (files(__name__) / "template.py").read_text(encoding="utf-8")
        text = template.replace('"arcomage"', json.dumps(game.id))
    elif path.suffix.lower() == ".rules":
        text = _starter_script(game)
    else:
        raise DuelhallError(f"a new bot is a .py or a .rules file, not {path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as taken:
        raise DuelhallError(f"{taken.filename} exists already; choose another name") from None
    except OSError as problem:
        raise DuelhallError(f"cannot write {path}: {problem.strerror}") from None
    return path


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


def _starter_script(game: Game) -> str:
    """Return a commented script that can play `game` without any edit."""
    invitation = "Your own rules go here."
    if facts := game.facts():
        invitation += f" They can ask about: {', '.join(facts)}."
    comment = fill(
        invitation, 96, initial_indent="; ", subsequent_indent="; ", break_on_hyphens=False
    )
    return _STARTER.format(title=game.title, id=game.id, format=FORMAT, invitation=comment)
