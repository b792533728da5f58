from duelhall_games.checkers.constants import row_and_column  # noqa
