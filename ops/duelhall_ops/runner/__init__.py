"""`duelhall runner`: builds uploaded bots, and plays them on a server as ordinary clients.

`service` asks the server for its work through `api`, and does it on the `host`. `trials` checks a
new upload, and `builds` keeps the versions that play. A `hosted_bot` is one bot's connection: it
enters `contests`, takes the challenges that `capacity` allows, and runs its code in an `executor`.
This package imports the SDK, the lab's trial and the sandbox, and nothing of the server.
"""
