"""Keeps a bot online: what `duelhall.run` and `duelhall bot run` do.

`runner` holds the connection and hands each message to `matches` or `challenges`. `worker_pool`
runs the bot's code, `workload` decides how many matches it can take, `check_in` enters tournaments
and `shutdown` takes it offline. These may import the rest of the SDK, which never imports them.
"""
