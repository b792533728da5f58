"""Searches that play any game through the `Game` contract, and import no particular game.

`minimax`, `mcts` and `equilibrium` are the bots. The first uses `alphabeta` or `maxn`, which
`sampled_search` extends to hidden information. The second uses `tree_search`, and the third
`payoffs`; both run their playouts in a `simulator`. `beam` and `racing` are the searches of the
bot `learned`.
"""
