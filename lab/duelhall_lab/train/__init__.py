"""Improves a bot by play: `lab train`.

`trainables` finds a bot's numbers. `evolution` (PBIL and clone fight, driven by `run`) and
`dynamic` (dynamic scripting) change them, `scoring` measures the result, and `acceptance` keeps
the start unless the result is better. Of the lab, this package
may import `replays`, `execution`, `play` and `stats`.
"""
