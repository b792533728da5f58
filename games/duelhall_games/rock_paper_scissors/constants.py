"""The throws and the limits of rock-paper-scissors."""

THROWS = ("rock", "paper", "scissors")
"""The moves by number. Each beats the one before it, and the first beats the last."""

LETTERS = "rps"
"""The letter of each throw in a position's `recent`."""

ROUNDS = (100, 1, 3, 10, 1000)
"""The choices for the length of a match, with the default first."""

RECENT_ROUNDS = 100
"""How many rounds a position remembers."""
