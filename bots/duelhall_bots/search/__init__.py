"""Searches that play any game through the `Game` contract, and import no particular game.

`minimax` and `mcts` are the bots. `alphabeta` and `tree_search` are their algorithms, and
`sampled_alphabeta` extends alpha-beta to hidden information.
"""
