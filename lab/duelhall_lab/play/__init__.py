"""Plays one game in this process: seeds, loaded bots, and the lab's one match loop.

It starts no process and writes no file. Of the lab it may import only `stats`.
"""
