"""Writes a run's report, its tables and its pool."""

from collections import Counter
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from duelhall_games import Json, game_from_rules
from duelhall_games.cards.pool_files import pool_text
from duelhall_games.spreadsheets import sheet_text
from duelhall_lab.balance import findings
from duelhall_lab.balance.colours import SCALES, colour
from duelhall_lab.balance.rows import FIGURES, card_rows, pair_rows
from duelhall_lab.balance.state import BalanceState
from duelhall_lab.balance.tally import Tally
from duelhall_lab.stats.charts import chart_svg

_NAMED_LINES = 3


def write_report(state: BalanceState, settings: Json, out: Path) -> list[Json]:
    """Write the files into `out`, and return the cards' rows with the best first."""
    game, tally = game_from_rules(state.rules), state.tallies[0]
    rows = card_rows(state, settings["bots"])
    order = sorted(range(tally.size), key=lambda card: -rows[card]["win_rate"])
    ranked = [rows[card] for card in order]
    texts = {
        "cards.csv": sheet_text(list(rows[0]), ranked),
        "pairs.csv": sheet_text(["id", "other", *FIGURES], pair_rows(state, opposed=False)),
        "against.csv": sheet_text(["id", "other", *FIGURES], pair_rows(state, opposed=True)),
    }
    # These are read by programs as often as by people, so they get no byte order mark.
    texts = {name: text.removeprefix("\ufeff") for name, text in texts.items()}
    # An existing pool has these same cards, or the designer's edits of them.
    if not (out / "pool.csv").exists():
        texts["pool.csv"] = pool_text(game)
    texts["ratios.json"] = state.ratios(game).model_dump_json()
    draw_timeline = partial(_draw_timeline, state, rows, order)
    template = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    texts["report.html"] = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        game=game,
        settings=settings,
        tally=tally,
        rows=rows,
        ranked=ranked,
        typical=findings.typical_rate(tally),
        margin=findings.MARGIN,
        circles=findings.circles(tally),
        timeline=Markup(chart_svg(draw_timeline, "games", "moving average, %", width=8)),
        lengths=Markup(chart_svg(partial(_draw_lengths, tally.lengths), "moves", "games", width=5)),
        maps=_heat_map_data(tally, rows, order),
    )
    for name, text in texts.items():
        (out / name).write_text(text, "utf-8", newline="")
    return ranked


def _heat_map_data(tally: Tally, rows: list[Json], order: list[int]) -> Json:
    """Return what the page's script draws from. Ratios are in thousandths."""
    return {
        "names": [row["name"] for row in rows],
        "order": order,
        "games": tally.games.astype(int).tolist(),
        "rate": (1000 * tally.rates()).round().astype(int).tolist(),
        "average": (1000 * tally.averages()).round().astype(int).tolist(),
        "colours": {
            name: [colour(name, step / 1000) for step in range(300, 701)] for name in SCALES
        },
    }


def _draw_timeline(state: BalanceState, rows: list[Json], order: list[int], axes: Any) -> None:
    """Draw each card's moving average in grey, and the best and worst few in colour."""
    games, points = [0, *state.timeline], [[0.5] * len(rows), *state.timeline.values()]
    axes.plot(games, [[100 * ratio for ratio in point] for point in points], color="#ccc", lw=0.5)
    named = list(dict.fromkeys(order[:_NAMED_LINES] + order[-_NAMED_LINES:]))
    lines = [axes.plot(games, [100 * point[card] for point in points])[0] for card in named]
    names = [rows[card]["name"] for card in named]
    axes.legend(lines, names, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _draw_lengths(lengths: Counter[int], axes: Any) -> None:
    step = (max(lengths) - min(lengths)) // 60 + 1
    bins = range(min(lengths), max(lengths) + step + 1, step)
    axes.hist(list(lengths), bins, weights=list(lengths.values()), align="left")
