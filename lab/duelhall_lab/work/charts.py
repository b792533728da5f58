"""Charts as SVG text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Okabe and Ito's, which stay apart with any colour blindness.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "duelhall",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


class Chart:
    text = ""

    @contextmanager
    def drawing(self, across: str, up: str, width: float = 6.4) -> Iterator[Any]:
        """Gives the axes, and afterwards has the `text`."""
        # Slow to import, and workers never need it.
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context(_STYLE):
            figure = Figure((width, 3.4), layout="constrained")
            axes = figure.subplots()
            axes.set(xlabel=across, ylabel=up)
            axes.set_prop_cycle(color=_COLOURS)
            yield axes
            figure.savefig(file := io.StringIO(), format="svg", metadata={"Date": None})
        self.text = "<svg" + file.getvalue().partition("<svg")[2]
