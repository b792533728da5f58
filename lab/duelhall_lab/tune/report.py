"""Writes the tuned pool, the report and the table of a run of `lab tune`."""

import itertools
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from duelhall.files import write_atomically
from duelhall_games import Json
from duelhall_games.cards.pool_files import pool_text
from duelhall_games.spreadsheets import sheet_text
from duelhall_lab.execution.progress import notify
from duelhall_lab.stats.charts import chart_svg
from duelhall_lab.tune.families import TunablePool
from duelhall_lab.tune.findings import summarise
from duelhall_lab.tune.planner import Band
from duelhall_lab.tune.state import TuneState


def write_report(pool: TunablePool, state: TuneState, settings: Json, out: Path) -> Json:
    """Write the files into `out` as of the last whole round, and return the summary."""
    band = Band(*settings["band"])
    summary, tuned = summarise(pool, state, band), pool.game_with(state.whole_rounds[-1].settings)
    rows = [_flat(card) for card in summary["cards"]]
    chart = chart_svg(partial(_draw_rates, summary["cards"], band), "", "win rate, %", width=11)
    template = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        summary,
        band=band,
        settings=settings,
        game=tuned,
        old_texts=pool.game.guide().get("cards", {}),
        new_texts=tuned.guide().get("cards", {}),
        chart=Markup(chart),
    )
    _keep_edited_pool(pool, state, out / "pool.csv")
    write_atomically(out / "pool.csv", pool_text(tuned).encode())
    write_atomically(out / "report.html", page.encode())
    table = sheet_text(list(rows[0]), rows).removeprefix("\ufeff")
    write_atomically(out / "cards.csv", table.encode())
    return summary


def _keep_edited_pool(pool: TunablePool, state: TuneState, file: Path) -> None:
    """Rename a pool file that this run did not write, so that the designer's edits survive."""
    if not file.exists():
        return
    content = file.read_bytes()
    written = (pool_text(pool.game_with(each.settings)) for each in reversed(state.rounds))
    if not any(text.encode() == content for text in written):
        names = (file.with_stem(f"pool-edited-{number}") for number in itertools.count(1))
        kept = file.rename(next(name for name in names if not name.exists()))
        notify(f"{file} had been edited, and is now {kept}.")


def _flat(card: Json) -> Json:
    """Return a card's summary with a column for each part of its figures."""
    row: Json = {}
    for name, value in card.items():
        parts = value.items() if isinstance(value, dict) else [("", value)]
        row |= {f"{name}_{part}".rstrip("_"): each for part, each in parts}
    return row


def _draw_rates(cards: list[Json], band: Band, axes: Any) -> None:
    """Draw each card's win rate before and after, over the band."""
    cards = sorted(cards, key=lambda card: -card["before"]["win_rate"])
    before, after = (
        [100 * card[when]["win_rate"] for card in cards] for when in ("before", "after")
    )
    places = range(len(cards))
    axes.axhspan(100 * band.low, 100 * band.high, color="#e8efe4", label="band")
    axes.vlines(places, before, after, color="#aaa", lw=0.8)
    axes.plot(places, before, "o", ms=4, mfc="white", color="#d55e00", label="before")
    for is_changed, marker, label in (
        (True, "D", "after, changed"),
        (False, ".", "after, unchanged"),
    ):
        shown = [place for place in places if bool(cards[place]["edit"]) == is_changed]
        axes.plot(shown, [after[p] for p in shown], marker, ms=4, color="#0072b2", label=label)
    axes.set_xticks(places, [card["id"][:22] for card in cards], rotation=90, fontsize=6.5)
    axes.set_xlim(-1, len(cards))
    axes.figure.set_figheight(4.6)
    axes.legend(frameon=False, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1))
