"""Writes games as a Parquet file with a row for each decision: `duelhall lab dataset`.

`selfplay`, `saved` and `history` each make a `Source`, whose jobs turn games into `rows`. `run`
has an executor run them, and hands the results to `parquet`, which alone needs the extra `dataset`.
Of the lab, this package may import `replays`, `execution`, `play` and `stats`.
"""
