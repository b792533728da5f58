"""The games on offer, their card pools, and the stored rules of every match.

No rule of any game lives here: games are in `duelhall_games`. It may import `db` and `core`.
"""
