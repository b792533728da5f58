"""The page of `duelhall analyse` (in `static/`), and the small local server behind it.

The server keeps no game: each request brings its own `GameRecord`. Of the lab, this package may
import `replays`, `execution`, `play` and `stats`.
"""
