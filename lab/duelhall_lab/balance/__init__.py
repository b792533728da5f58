"""Measures a card pool by self-play: `lab balance`, `compare`, `propose` and `deck`.

`selfplay` or `history` fills a `Tally`, `findings` judges it, and `report` writes it out. Of the
lab, this package may import `replays`, `execution`, `play` and `stats`.
"""
