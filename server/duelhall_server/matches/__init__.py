"""Running matches: the pure match, the table that commits and announces it, and whose it is."""
