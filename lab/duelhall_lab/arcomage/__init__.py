"""Measures what Arcomage's effects are worth and how its games are won: `lab prices`.

`scripts/` holds the default learner and opponents of `lab train dynamic`. Of the lab, this package
may import `replays`, `execution`, `play` and `stats`.
"""
