from duelhall_bots.arcomage.scorer.prices import EFFECTS, effects, CardPrices as Market  # noqa
