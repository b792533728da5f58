"""The files that a training run writes, and its learning curve."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from duelhall_games.spreadsheets import csv_lines
from duelhall_lab.stats.charts import chart_svg
from duelhall_lab.stats.rates import Rate

BOT_KINDS = ("toml", "rules", "py", "network")
BOT_FILES = (
    *(
        f"{name}.{kind}"
        for name in ("trained", "rejected", "untested", "previous")
        for kind in BOT_KINDS
    ),
    "rulebases.rules",
)
ALL_FILES = (*BOT_FILES, "curve.svg", "curve.csv", "result.json")


def write_curves(out: Path, x_label: str, curves: Mapping[str, Mapping[int, Rate]]) -> None:
    """Write `curve.svg` and `curve.csv`, with a line for each named curve."""

    def draw(axes: Any) -> None:
        axes.axhline(50, color="#999", lw=0.8)
        for name, curve in curves.items():
            scores = [100 * rate.value for rate in curve.values()]
            (line,) = axes.plot(list(curve), scores, ".-", label=name)
            lows, highs = ([100 * rate.interval[end] for rate in curve.values()] for end in (0, 1))
            axes.fill_between(list(curve), lows, highs, color=line.get_color(), alpha=0.15, lw=0)
        axes.legend(frameon=False)

    chart = chart_svg(draw, x_label, "score, %, with its 95% interval")
    (out / "curve.svg").write_text(chart, "utf-8")
    rows = [
        [name, x, rate.games, rate.value, *rate.interval]
        for name, curve in curves.items()
        for x, rate in curve.items()
    ]
    heading = ["line", x_label, "games", "score", "low", "high"]
    (out / "curve.csv").write_text(csv_lines([heading, *rows]), "utf-8", newline="")
