"""Checks that a game keeps the `Game` contract: `lab check`.

`suite` runs the checks of `rules`, `positions` and `secrets` on the random games of `sampling`.
`lab soak` and the audit use `secrets` too. This package imports nothing else of the lab.
"""
