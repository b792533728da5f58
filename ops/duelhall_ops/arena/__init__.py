"""`duelhall arena`: a tournament between the bots that a class has handed in, on a private server.

`finding` reads the submissions, with `layout`, `downloads`, `lms`, `attempts`, `ladder_index`,
`sharing` and `bot_files`, and `roster` says whose they are. `preparation` builds them. Then either
`check` gives each a trial, or `tournament` plays each through a `client`, with chance from `seeds`,
and `results` writes the outcome.
"""
