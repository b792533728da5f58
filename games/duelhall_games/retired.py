from duelhall_games.registry import RetiredRules, rules_for_reading  # noqa
