"""Reviews of finished matches, and hints in running ones.

The server searches no game itself. It asks a `Judge`, which is defined in `judge`, and which
whoever starts the server supplies. `service` answers a reader, `queue` has each review worked out
once, `secrecy` decides which moves a reader may be shown, and `review_store` has the queries.
`hints` answers the request `hint`.

This package may import any other of the server's except `app`, `cluster`, `api` and `admin`.
"""
