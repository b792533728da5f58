"""Plays one game: its seeds, its players, and the lab's one match loop.

A Python bot plays in this process, and a program in one of its own. `trial` uses the loop to try
out a bot that has been built. Of the lab, this package may import only `stats`.
"""
