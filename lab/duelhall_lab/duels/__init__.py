"""Duels: two bots play many pairs of games, each deal from both seats.

`run.duel` is the entry point. A `DuelGame` plays one game, `pool` spreads games over processes, and
`Report` adds them up. A bot's *side* is its place in the order named, whichever seat it has. Of the
lab, this package may import `replays`, `execution`, `play` and `stats`.
"""
