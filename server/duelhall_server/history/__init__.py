"""Finished matches: searching them, showing them to a reader, and exporting them.

`service` is what the routes call. `filters` defines what a search can ask, and `search` finds the
matches that fit. `match_queries` loads matches as their reader may see them. `summaries` counts
results, and `profiles` describes one player. `exports`, with `csv_pages`, and `replay_files` write
matches out, and `pruning` deletes old moves.

This package may import any other of the server's except `app`, `cluster`, `api`, `admin` and
`reviews`.
"""
