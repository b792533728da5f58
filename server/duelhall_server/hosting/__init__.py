"""Hosted bots: their uploaded versions, and the runners that build and play them.

The server runs none of their code. `uploads` stores a version, and `service` is all else that an
owner does. `dispatcher` gives builds and bots to the runners, which then play as ordinary clients.
`freezes` works out which versions a ladder's deadline has frozen.

This package may import `tournaments` and everything below it.
"""
