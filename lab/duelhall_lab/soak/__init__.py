"""Plays many games with every invariant checked: `lab soak`.

Of the lab, this package may import `conformance`, `replays`, `execution`, `play` and `stats`.
"""
