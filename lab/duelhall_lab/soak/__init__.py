"""Plays many games with every invariant checked: `lab soak`.

Of the lab, this package may import `replays`, `execution`, `play` and `stats`.
"""
