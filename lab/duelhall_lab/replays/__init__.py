"""Reads, verifies and displays saved games, without a server: `duelhall replay`.

Of the lab, this package may import `execution`, `play` and `stats`.
"""
