from duelhall_bots.search.outcome import OutcomeEvaluator as Judge, is_decisive as is_result  # noqa
