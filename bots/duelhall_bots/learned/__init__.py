"""The bot `learned`: a search whose evaluator is a small value network.

`network` holds the weights and reads their file, `inputs` says what a game feeds them, `evaluator`
runs them, and `bot` searches. `duelhall lab train selfplay` made the `.network` files here.
"""
