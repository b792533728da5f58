"""Improves a bot by play: `lab train`.

`trainables` finds a bot's numbers. `evolution` (PBIL and clone fight, driven by `run`) and
`dynamic` (dynamic scripting) change them, and `scoring` measures the result. Of the lab, this
package may import `replays`, `execution`, `play` and `stats`.
"""
