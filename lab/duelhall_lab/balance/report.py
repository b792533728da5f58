"""All that a run leaves in its folder."""

from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup

from duelhall_games import Json, game_from_rules
from duelhall_games.pools import pool_text
from duelhall_games.spreadsheets import sheet_text
from duelhall_lab.balance import findings
from duelhall_lab.balance.colours import SCALES, colour
from duelhall_lab.balance.selfplay import Balance, card_ids
from duelhall_lab.balance.sheets import FIGURES, card_rows, pair_rows
from duelhall_lab.work.charts import Chart

_NAMED_LINES = 3


def write_report(work: Balance, terms: Json, out: Path) -> list[Json]:
    """Returns the cards' rows, the best first."""
    game, tally = game_from_rules(work.rules), work.tallies[0]
    rows = card_rows(work, terms["bots"])
    order = sorted(range(tally.size), key=lambda card: -rows[card]["win_rate"])
    ranked = [rows[card] for card in order]
    texts = {
        "cards.csv": sheet_text(list(rows[0]), ranked),
        "pairs.csv": sheet_text(["id", "other", *FIGURES], pair_rows(work, opposed=False)),
        "against.csv": sheet_text(["id", "other", *FIGURES], pair_rows(work, opposed=True)),
    }
    # These are read by programs as often as by people, so they get no byte order mark.
    texts = {name: text.removeprefix("\ufeff") for name, text in texts.items()}
    # One that is there has these cards, or the designer's edits of them.
    if not (out / "pool.csv").exists():
        texts["pool.csv"] = pool_text(game)
    texts["ratios.json"] = tally.ratios(
        game.rules_hash, card_ids(game), moving=False
    ).model_dump_json()
    template = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    texts["report.html"] = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        game=game,
        terms=terms,
        tally=tally,
        rows=rows,
        ranked=ranked,
        typical=findings.typical_rate(tally),
        margin=findings.MARGIN,
        circles=findings.circles(tally),
        timeline=Markup(_timeline(work, rows, order)),
        lengths=Markup(_lengths(work)),
        maps=_maps(work, rows, order),
    )
    for name, text in texts.items():
        (out / name).write_text(text, "utf-8", newline="")
    return ranked


def _maps(work: Balance, rows: list[Json], order: list[int]) -> Json:
    tally = work.tallies[0]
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


def _timeline(work: Balance, rows: list[Json], order: list[int]) -> str:
    games, points = [0, *work.timeline], [[0.5] * len(rows), *work.timeline.values()]
    chart = Chart()
    with chart.drawing("games", "moving average, %", width=8) as axes:
        axes.plot(
            games, [[100 * ratio for ratio in point] for point in points], color="#ccc", lw=0.5
        )
        named = list(dict.fromkeys(order[:_NAMED_LINES] + order[-_NAMED_LINES:]))
        lines = [axes.plot(games, [100 * point[card] for point in points])[0] for card in named]
        names = [rows[card]["name"] for card in named]
        axes.legend(lines, names, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return chart.text


def _lengths(work: Balance) -> str:
    lengths, chart = work.tallies[0].lengths, Chart()
    with chart.drawing("moves", "games", width=5) as axes:
        step = (max(lengths) - min(lengths)) // 60 + 1
        bins = range(min(lengths), max(lengths) + step + 1, step)
        axes.hist(list(lengths), bins, weights=list(lengths.values()), align="left")
    return chart.text
