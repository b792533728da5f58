"""The manual says where every shipped number comes from, and the recipes compare what they make."""

import pytest
import typer

from benchmarks import remake
from benchmarks.remake import RECIPES, Recipe
from tests.support.docs import ROOT

PAGE = (ROOT / "docs/contributors/shipped-numbers.md").read_text("utf-8")
HOLDS_NUMBERS = {".json", ".toml", ".csv", ".rules", ".network"}


def test_the_page_names_every_data_file_and_every_evaluator():
    packages = ("games/duelhall_games", "bots/duelhall_bots", "lab/duelhall_lab")
    files = [
        file.relative_to(ROOT / package).as_posix()
        for package in packages
        for file in (ROOT / package).rglob("*.*")
        if file.suffix in HOLDS_NUMBERS or file.match("duelhall_games/*/evaluator.py")
    ]
    assert "token_battle/ratios.json" in files
    assert [file for file in files if f"`{file}`" not in PAGE] == []


def test_the_page_gives_each_recipe_s_command():
    rows = PAGE.splitlines()
    for name, recipe in RECIPES.items():
        assert (ROOT / recipe.shipped).is_file()
        assert any(f"| `{name}` |" in row and f"`{recipe.command}`" in row for row in rows), name


@pytest.mark.parametrize("output", ["made.toml", None])
def test_a_recipe_changes_the_shipped_file_only_when_asked(output, tmp_path, monkeypatch, capsys):
    old, new = (f'{{"king": Parameter({value}, "A king")}}' for value in (2, 2.5))
    (shipped := tmp_path / "shipped.py").write_text(old)
    made = "bot = 'minimax'\ngame = 'checkers'\nparameters.king = 2.5" if output else new
    target = "sys.argv[2] + '/made.toml'" if output else "'shipped.py'"
    (tmp_path / "fit.py").write_text(f"import sys; open({target}, 'w').write({made!r})")
    monkeypatch.setattr(remake, "ROOT", tmp_path)
    monkeypatch.setitem(RECIPES, "king", Recipe("shipped.py", "python -S fit.py", output))

    def run(write):
        with pytest.raises(typer.Exit) as ended:
            remake.main(["king"], write)
        return ended.value.exit_code, shipped.read_text()

    assert run(write=False) == (1, old) and f"+{new}" in capsys.readouterr().out
    assert run(write=True) == run(write=False) == (0, new)
