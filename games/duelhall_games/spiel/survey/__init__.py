"""Makes games.json by playing each of OpenSpiel's games under each candidate for its options.

Run `python -m duelhall_games.spiel.survey [NAME...]` after a change to `candidates.toml` or to the
version of OpenSpiel. `selection` decides what is offered, `trial` plays one variant in a child
process, and `secrecy` tests what its observations give away.
"""
