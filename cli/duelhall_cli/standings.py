"""The `standings` command, which prints a ladder's or a tournament's results."""

from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, AsJson, Url, parse_time_flag
from duelhall_cli.printing import local_time, print_json, print_table

# A wider matrix fits no terminal.
_MAX_MATRIX_PLAYERS = 16


def standings(
    name: Annotated[
        str, Argument(help="The name of a ladder or, with --tournament, of a tournament.")
    ],
    tournament: Annotated[bool, Option("--tournament", help="Treat NAME as a tournament.")] = False,
    season: Annotated[
        int | None, Option(min=1, show_default="the current one", help="The season's number.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="TIME", help="Show the standings as they were at this time.")
    ] = None,
    fit: Annotated[
        bool,
        Option(
            "--fit", help="Rank by a Bradley-Terry fit of the season, with head to head and Nash."
        ),
    ] = False,
    latest_versions: Annotated[
        bool, Option("--latest-versions", help="Rank each bot's latest version. Implies --fit.")
    ] = False,
    min_games: Annotated[
        int | None,
        Option(min=1, show_default="20", help="The games needed for a place. Implies --fit."),
    ] = None,
    form: Annotated[
        Literal["table", "csv"], Option("--format", help="The output's format.")
    ] = "table",
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Print a ladder's or a tournament's standings. An operator's CSV includes roster names."""
    fit = fit or latest_versions or bool(min_games)
    if tournament and (season or until or fit):
        raise typer.BadParameter("--season, --until and --fit are for ladders")
    api, route = ApiClient(url), ["tournaments" if tournament else "ladders", name]
    until = parse_time_flag("--until", until, closing=True)
    query: dict[str, Any] = {"season": season, "until": until, "latest_versions": latest_versions}
    query["min_games"] = min_games
    if form == "csv" and not as_json:
        api.download(*route, "export", fit=fit, **query)
        return
    answer = api.request("GET", *route, *["analysis"] * fit, **query)
    if as_json:
        print_json(answer)
    else:
        (_print_tournament if tournament else _print_fit if fit else _print_ladder)(answer)


def _with_places(rows: list[dict[str, Any]], *rounded: str) -> list[dict[str, Any]]:
    """Number the rows from 1, and round the named columns."""
    return [
        {"place": place, **row, **{name: round(row[name]) for name in rounded}}
        for place, row in enumerate(rows, 1)
    ]


def _print_ladder(ladder: dict[str, Any]) -> None:
    size = f", {ladder['seats']} seats" if ladder["seats"] > 2 else ""
    print(f"{ladder['name']}, season {ladder['season']} of {len(ladder['seasons'])}{size}")
    columns = ["place", "name", "owner", "version", "rating", "deviation", "games", "provisional"]
    print_table(columns, _with_places(ladder["standings"], "rating", "deviation"))
    if ladder["seasons"][ladder["season"] - 1]["recomputing"]:
        print("These ratings are still being recomputed.")


def _print_fit(analysis: dict[str, Any]) -> None:
    """Print a season's Bradley-Terry fit, then the leaders' head-to-head scores."""
    rows = _with_places(analysis["standings"], "rating", "low", "high")
    scores = {}
    for pair in analysis["head_to_head"]:
        one, other = pair["players"]
        low, score, high = (round(100 * pair[figure]) for figure in ("low", "score", "high"))
        scores[one, other] = f"{score} ({low}-{high})"
        scores[other, one] = f"{100 - score} ({100 - high}-{100 - low})"
    columns = ["place", "name", "owner", "version", "games", "rating", "low", "high", "nash"]
    print_table([*columns, "discarded"], (row | _text_cells(row) for row in rows))
    print(f"Places go by the low end of the interval, and need {analysis['min_games']} games.")
    if analysis["left_out"]:
        print(f"The {analysis['left_out']} with the fewest games are left out.")
    top = [row | {"no": number} for number, row in enumerate(rows[:_MAX_MATRIX_PLAYERS], 1)]
    print(f"\nThe top {len(top)} head to head: each row's score in percent, with 95% intervals")
    if analysis["seats"] > 2:
        print(f"In these matches of {analysis['seats']}, a win is finishing ahead of the other.")
    against = [{str(o["no"]): scores.get((row["name"], o["name"])) for o in top} for row in top]
    columns = ["no", "name", *(str(row["no"]) for row in top)]
    print_table(columns, (row | cells for row, cells in zip(top, against, strict=True)))


def _text_cells(row: dict[str, Any]) -> dict[str, str]:
    counts = {
        "entries": len(row["discarded_entries"]),
        "versions": len(row["discarded_versions"]),
        "games": row["discarded_games"],
    }
    discarded = ", ".join(f"{what} {count}" for what, count in counts.items() if count)
    return {"nash": f"{row['nash']:.0%}", "discarded": discarded}


def _print_tournament(report: dict[str, Any]) -> None:
    print(f"{report['name']} is {report['status']}; its start is {local_time(report['starts_at'])}")
    columns = ["place", "name", "owner", "seed", "points", "wins", "draws", "losses", "forfeits"]
    if report["format"] == "round-robin":
        print_table([*columns, "among_equals", "sonneborn_berger"], report["standings"])
        return
    if report["format"] == "swiss":
        print_table([*columns, "byes", "buchholz", "sonneborn_berger"], report["standings"])
        latest = max((each["round"] for each in report["pairings"]), default=0)
        if latest:
            print(f"\nRound {latest} of {report['rounds']}")
            tables = [each for each in report["pairings"] if each["round"] == latest]
            rows = [{**p, "players": [name or "(bye)" for name in p["players"]]} for p in tables]
            print_table(["players", "points"], rows)
        return
    print_table([*columns, "out"], report["standings"])
    print()
    bracket = [{**p, "players": [name or "-" for name in p["players"]]} for p in report["pairings"]]
    print_table(["round", "players", "points", "winner"], bracket)
