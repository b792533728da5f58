"""The stats and limits of Arcomage. Compiled code refers to a stat by its index in STATS."""

GENERATORS = ("quarry", "magic", "dungeon")
RESOURCES = ("bricks", "gems", "recruits")
STATS = ("tower", "wall", *GENERATORS, *RESOURCES)

HAND_SIZE = 6
MOVE_LIMIT = 1000
