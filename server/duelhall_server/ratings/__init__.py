"""How players are rated. There are two kinds of rating, and a new rule belongs to one of them.

**Live ratings** change after each rated match, and order a ladder's standings. A rule for them
goes in `rules.py`, whose `rate_match` is a pure function. The formula under it is `glicko` for
two seats and `openskill_model` for more. `rating_store` saves its results, and `recount` applies it
again to a whole season.

**Marks** are fitted to all of a season's games at once, and are what a teacher grades by. A rule
for them goes in `marks.py`. It takes `season_results`, asks `marked_games` which games count for
each entry, and fits strengths with `bradley_terry`.

Both kinds read a match as a game between each two of its seats, which `pairs` weighs. `outcomes`
counts wins, draws and losses. This package may import `accounts`, `rules`, `connections`, `rpc`,
`db` and `core`.
"""
