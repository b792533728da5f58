from duelhall_bots.search.sampling import SampledStates as Guesses  # noqa
