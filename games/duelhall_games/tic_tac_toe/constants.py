"""The marks, cells and lines of tic-tac-toe."""

MARKS = ("x", "o")
"""The mark of each seat."""

CELLS = ("a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3")
"""The cells by index. The letter is the column from the left; the digit, the row from below."""

LINES = (
    ("a1", "b1", "c1"),
    ("a2", "b2", "c2"),
    ("a3", "b3", "c3"),
    ("a1", "a2", "a3"),
    ("b1", "b2", "b3"),
    ("c1", "c2", "c3"),
    ("a1", "b2", "c3"),
    ("a3", "b2", "c1"),
)

LINE_MASKS = tuple(sum(1 << CELLS.index(cell) for cell in line) for line in LINES)
"""Each line as a set of cells, one bit for each."""
