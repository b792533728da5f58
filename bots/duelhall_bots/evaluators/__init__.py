"""Evaluators other than a game's own default. They import only the games."""
