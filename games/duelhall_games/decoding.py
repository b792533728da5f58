from duelhall_games.charsets import decode  # noqa
