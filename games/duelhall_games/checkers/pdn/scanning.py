from duelhall_games.checkers.pdn.splitter import split_games as scoresheets  # noqa
