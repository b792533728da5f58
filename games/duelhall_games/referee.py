from duelhall_games.rules_query import answer  # noqa
