"""`duelhall bench`: a load generator, whose guests play random moves over the public protocol.

`load` runs one measurement. `pairs` and `spectators` make the load, through `client` and
`websocket`. The benchmarks use these parts too. It reaches a server only over the network.
"""
