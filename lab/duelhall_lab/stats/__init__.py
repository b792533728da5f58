"""Statistics and charts: win rates, intervals and the SPRT. It imports nothing else of the lab."""
