"""Many games, with every invariant checked."""
