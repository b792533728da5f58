"""The bot `scorer`: `axes` with improvements, each of which has a switch.

`prices` values the cards, `situation` reads a view, `axis_model` evaluates a position, `planner`
scores a move by where it can lead, `chooser` ranks the moves, and `bot` writes the note.
"""
