"""The bots that play only Arcomage. They may use the internals of `duelhall_games.arcomage`."""
