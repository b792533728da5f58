"""Draws charts as SVG text. It needs matplotlib, which the extra `lab` installs."""

import io
from collections.abc import Callable
from typing import Any

from duelhall_protocol.extras import require_extra

# Okabe and Ito's palette, whose colours stay distinct under any colour blindness.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "duelhall",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def require_charts() -> None:
    """Raise `DuelhallError` if charts cannot be drawn. Call it before any long work."""
    require_extra("lab", "matplotlib")


def chart_svg(draw: Callable[[Any], None], x_label: str, y_label: str, width: float = 6.4) -> str:
    """Return an `<svg>` element of what `draw` puts on the matplotlib axes that it is given."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        figure = Figure((width, 3.4), layout="constrained")
        axes = figure.subplots()
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.set_prop_cycle(color=_COLOURS)
        draw(axes)
        figure.savefig(file := io.StringIO(), format="svg", metadata={"Date": None})
    return "<svg" + file.getvalue().partition("<svg")[2]
