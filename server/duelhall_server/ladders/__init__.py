"""Ladders: their terms and seasons, who may enter, the pairing of bots, and the standings.

`service.py` answers requests, and `scheduler.py` starts the matches, as fast as `back_pressure.py`
allows. How a result changes a rating is in `ratings`. It may import `matches`, `ratings`,
`accounts` and the layers below those.
"""
