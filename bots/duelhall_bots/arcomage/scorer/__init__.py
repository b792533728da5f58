"""The bot `scorer`: `axes` with improvements, each of which has a switch.

`prices` values the cards, `axis_model` evaluates a position, `planner` scores a move by where it
can lead, `chooser` picks the best, and `bot` explains the choice.
"""
