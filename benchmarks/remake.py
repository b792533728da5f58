"""Makes shipped numbers again, and says whether they come out the same.

docs/contributors/shipped-numbers.md lists the recipes, and the numbers that have none.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from difflib import unified_diff
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from duelhall_bots.parameter_files import ParameterFile

ROOT = Path(__file__).parents[1]
_SHOWN_LINES = 40
_SHOWN_COLUMNS = 120


class Recipe(NamedTuple):
    """A command that makes a shipped file, or the parameters' defaults in a shipped module."""

    shipped: str
    command: str
    output: str | None
    """The file that the command writes to `--out`, or None if it rewrites the shipped file."""


RECIPES = {
    "token-battle-evaluator": Recipe(
        "games/duelhall_games/token_battle/evaluator.py",
        "python -m benchmarks.fit_evaluator token-battle --seed 0",
        "evaluator.toml",
    ),
    "ratios": Recipe(
        "games/duelhall_games/token_battle/ratios.json",
        "duelhall lab balance token-battle --games 200000 --seed 1200001",
        "ratios.json",
    ),
    "balanced": Recipe(
        "games/duelhall_games/token_battle/balanced/pool.csv",
        "duelhall lab tune token-battle --seed 1",
        "pool.csv",
    ),
    "balanced-ratios": Recipe(
        "games/duelhall_games/token_battle/balanced/ratios.json",
        "duelhall lab balance token-battle --cards balanced --games 60000 --seed 1200002",
        "ratios.json",
    ),
    "prices": Recipe(
        "bots/duelhall_bots/arcomage/scorer/scorer.toml",
        "duelhall lab prices --seed 0",
        "scorer.toml",
    ),
    "arcomage-network": Recipe(
        "bots/duelhall_bots/learned/arcomage.network",
        "duelhall lab train selfplay arcomage --units 64 --search playouts --seed 1 --rounds 120",
        "trained.network",
    ),
    "token-battle-network": Recipe(
        "bots/duelhall_bots/learned/token-battle.network",
        "duelhall lab train selfplay token-battle --search beam --seed 1 --rounds 80",
        "trained.network",
    ),
    "scorer": Recipe(
        "bots/duelhall_bots/arcomage/scorer/tuned.toml",
        "python -m benchmarks.fit_scorer --seed 0",
        "tuned.toml",
    ),
    "calibration": Recipe(
        "lab/duelhall_lab/review/calibration.json", "python -m benchmarks.calibration fit", None
    ),
    "openspiel-survey": Recipe(
        "games/duelhall_games/spiel/games.json", "python -m duelhall_games.spiel.survey", None
    ),
}


def remake(recipe: Recipe) -> bytes:
    """Run a recipe and return the shipped file's new content. The file is left as it was."""
    shipped = ROOT / recipe.shipped
    program, *arguments = shlex.split(recipe.command)
    command = [sys.executable, *(["-m", "duelhall_cli"] * (program == "duelhall")), *arguments]
    before = shipped.read_bytes()
    if recipe.output is None:
        try:
            subprocess.run(command, cwd=ROOT, check=True)
            return shipped.read_bytes()
        finally:
            shipped.write_bytes(before)
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([*command, "--out", out], cwd=ROOT, check=True)
        made = Path(out, recipe.output).read_bytes()
    return _with_defaults(before, made) if shipped.suffix == ".py" else made


def _with_defaults(module: bytes, parameter_file: bytes) -> bytes:
    """Return a module's source with the defaults of its `Parameter`s taken from the file."""
    source = module.decode()
    for name, value in ParameterFile.read(parameter_file, "the output").parameters.items():
        source, found = re.subn(rf'("{name}": Parameter\(\s*)[^,]+', rf"\g<1>{value}", source)
        if found != 1:
            raise ValueError(f"the module does not declare the parameter {name} exactly once")
    return source.encode()


def main(
    names: Annotated[list[str], typer.Argument(help=f"Any of: {', '.join(RECIPES)}.")],
    write: Annotated[bool, typer.Option("--write", help="Ship what comes out.")] = False,
) -> None:
    """Run these recipes. Without --write, the exit status is 1 if any result differs."""
    if unknown := [name for name in names if name not in RECIPES]:
        raise typer.BadParameter(f"there is no recipe {unknown[0]}; try {', '.join(RECIPES)}")
    any_differs = False
    for name in names:
        shipped, made = ROOT / RECIPES[name].shipped, remake(RECIPES[name])
        old, new = (each.decode(errors="replace") for each in (shipped.read_bytes(), made))
        changes = list(
            unified_diff(old.splitlines(), new.splitlines(), "shipped", "made", n=0, lineterm="")
        )
        print(f"{name}: {'differs from' if changes else 'the same as'} {RECIPES[name].shipped}")
        for line in changes[:_SHOWN_LINES]:
            print(line[:_SHOWN_COLUMNS])
        if changes and write:
            shipped.write_bytes(made)
        any_differs |= bool(changes)
    raise typer.Exit(int(any_differs and not write))


if __name__ == "__main__":
    typer.run(main)
