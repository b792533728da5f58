"""Round robins and knockouts."""
