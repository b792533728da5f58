"""The cards and the seats of Goofspiel."""

from duelhall_games.values import Seats

CARDS = range(1, 14)
"""The values of the prizes, and of each seat's bids."""

SEATS = Seats(2, 4)
