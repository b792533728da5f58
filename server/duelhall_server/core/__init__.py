"""What every layer shares: settings, limits, metrics, logging, background tasks and small values.

This package imports no other part of the server.
"""
