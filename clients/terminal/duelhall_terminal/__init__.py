"""The terminal client behind `duelhall play`, built on Textual.

It may import only the SDK and the protocol. It holds no rules: legal moves, previews and card text
come from the server.
"""
