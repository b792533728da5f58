"""A load generator: guests who play random moves, and what the server makes of them."""
