"""Accounts, with their tokens, bots, decks, preferences and rosters, and the operators' log.

The services are `service.py`, `bots.py` and `decks.py`; the `_store` modules hold the queries.
It may import `rules`, `connections`, `rpc`, `db` and `core`.
"""
