from duelhall_games.spreadsheets import Row, Sheet, read_sheet  # noqa
