"""Bots that get better by playing."""
