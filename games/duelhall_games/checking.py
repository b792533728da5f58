from duelhall_games.validation import LARGEST_NUMBER  # noqa
