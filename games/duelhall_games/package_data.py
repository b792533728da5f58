"""Reads the data files that a game's package ships."""

import csv
from importlib.resources import files


def read_shipped_csv(package: str, name: str) -> list[dict[str, str]]:
    with files(package).joinpath(name).open(encoding="utf-8") as table:
        return list(csv.DictReader(table))
