"""The server's two interfaces: the websocket and HTTP.

`session.py` dispatches each request on a socket, and `routes/` has the HTTP routes. Both only
parse, call a service and answer. It may import every layer but `cluster` and `app`.
"""
