from duelhall_bots.turn_state import game_of  # noqa
