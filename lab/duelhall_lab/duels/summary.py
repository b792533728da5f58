"""Formats a duel's report for a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from duelhall_games import Json
from duelhall_lab.duels.report import Report
from duelhall_lab.stats.pair_scores import elo


def format_report(report: Report) -> RenderableType:
    data = report.as_json()
    lines = _score_lines(report) if len(report.bots) == 2 else _points_lines(report)
    if data["sprt"]:
        lines += _sprt_lines(data["sprt"], *report.bots)
    return Group(Text(_heading(data)), "", _results_table(data), "", *map(Text, lines))


def _score_lines(report: Report) -> list[str]:
    low, high = report.interval
    odd = "; the odd game is in the score alone" if report.games % 2 else ""
    return [
        f"Score of {report.bots[0]}: {report.score:.1%} ({low:.1%} to {high:.1%})",
        f"Rating difference: {elo(report.score):+.0f} ({elo(low):+.0f} to {elo(high):+.0f})",
        f"The intervals are 95%, over {report.deals:,} pairs of games{odd}.",
    ]


def _points_lines(report: Report) -> list[str]:
    scores = zip(report.bots, report.points, report.intervals, strict=True)
    rest = "; the last deal is in the scores alone" if report.games % len(report.bots) else ""
    return [
        *(
            f"Score of {bot}: {mean:.1%} ({low:.1%} to {high:.1%})"
            for bot, mean, (low, high) in scores
        ),
        "A score is the share of rivals beaten, with a half for each equal one.",
        f"The intervals are 95%, over {report.deals:,} deals played from every seat{rest}.",
    ]


def _heading(data: Json) -> str:
    parts = [data["game"], f"{data['games']:,} games", f"seed {data['seed']}"]
    parts.append(f"{data['nodes']:,} nodes" if data["nodes"] else f"{data['move_ms']:,} ms")
    parts[-1] += " a move"
    parts += [f"{name}={str(value).lower()}" for name, value in data["options"].items()]
    if data["decks"]:
        kinds = dict.fromkeys(deck if isinstance(deck, str) else "given" for deck in data["decks"])
        parts.append(f"{' against '.join(kinds)} decks")
    if data["opening"]:
        parts.append(f"{data['opening']} random opening move{'s' * (data['opening'] > 1)}")
    return ", ".join(parts)


def _results_table(data: Json) -> Table:
    table = Table("", box=None, pad_edge=False)
    for title in [*data["bots"], "draws"]:
        table.add_column(Text(title), justify="right", overflow="fold")
    rows = [("Wins", data)]
    # `by_seat` goes by the first bot's seat, and the others follow that bot in their order.
    rows += [
        (f"  {bot} in seat 0", data["by_seat"][-side]) for side, bot in enumerate(data["bots"])
    ]
    rows += [(f"  by {reason}", outcomes) for reason, outcomes in data["by_reason"].items()]
    for title, outcomes in rows:
        table.add_row(Text(title), *(f"{n:,}" for n in [*outcomes["wins"], outcomes["draws"]]))
    if len(data["bots"]) > 2:
        for rank, counts in enumerate(zip(*data["ranks"], strict=True), 1):
            table.add_row(f"Rank {rank}, alone or shared", *(f"{count:,}" for count in counts))
    if any(data["faults"]):
        table.add_row("Games lost to a fault", *(f"{count:,}" for count in data["faults"]))
    table.add_row("Mean ms a move", *(f"{side['mean_ms']:,.2f}" for side in data["timing"]))
    table.add_row("Worst ms a move", *(f"{side['worst_ms']:,.2f}" for side in data["timing"]))
    if any(data["digests"]):
        table.add_row("Package", *((digest or "")[:8] for digest in data["digests"]))
    return table


def _sprt_lines(test: Json, first: str, second: str) -> list[str]:
    (lower, upper), elo0, elo1 = test["limits"], test["elo0"], test["elo1"]
    verdicts = {
        "H1": f"H1 accepted: {first} is more than {elo0:+g} against {second}.",
        "H0": f"H0 accepted: {first} is less than {elo1:+g} against {second}.",
        None: "No answer yet: it needs more games.",
    }
    return [
        "",
        f"SPRT of {elo0:+g} (H0) against {elo1:+g} (H1), "
        f"with error rates of {100 * test['alpha']:g}% and {100 * test['beta']:g}%",
        f"Log-likelihood ratio: {test['llr']:.2f} (it stops at {lower:.2f} or {upper:.2f})",
        verdicts[test["verdict"]],
    ]
