"""Surveys the games that are named, or all of them, and rewrites games.json."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from duelhall_games.spiel import library
from duelhall_games.spiel.survey.selection import select
from duelhall_games.spiel.survey.trial import UnfitError
from duelhall_games.spiel.table import Entry, Table, read_table, table_text


def main(names: list[str]) -> None:
    pyspiel, old = library.pyspiel(), read_table()
    kinds = library.game_types(with_python_games=True)
    if unknown := set(names) - set(kinds):
        sys.exit(f"OpenSpiel has no game {', '.join(sorted(unknown))}")
    if names and old.version != pyspiel.__version__:
        sys.exit(f"the table is of OpenSpiel {old.version}, so survey all the games")
    games = {name: entry for name, entry in old.games.items() if names and name not in names}
    refused = {name: cause for name, cause in old.refused.items() if names and name not in names}
    names = names or sorted(kinds)
    with ProcessPoolExecutor() as pool:
        for name, verdict in zip(names, pool.map(_survey, names), strict=True):
            if isinstance(verdict, Entry):
                games[name] = verdict
            else:
                refused[name] = verdict
    text = table_text(Table(pyspiel.__version__, games, refused))
    (Path(__file__).parents[1] / "games.json").write_text(text, "utf-8")
    print(f"{len(games)} games can be played, and {len(refused)} are refused")


def _survey(name: str) -> Entry | str:
    """Return the game's entry, or why it is refused."""
    kind = library.game_types(with_python_games=True)[name]
    try:
        return select(kind, lambda line: print(line, flush=True))
    except UnfitError as unfit:
        print(f"{name} is refused: {unfit}", flush=True)
        return unfit.cause


if __name__ == "__main__":
    main(sys.argv[1:])
