"""Trains a value network by self-play: `lab train selfplay`.

In each round `games` plays with the network as it stands, and labels each state by TD(lambda).
`fitting` then moves the weights towards those labels. `run` repeats that, and tests the result.
"""
