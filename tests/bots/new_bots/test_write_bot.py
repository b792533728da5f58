"""The files and folders that `bot new` writes."""

import re

import pytest

from duelhall import DuelhallError
from duelhall.packages import read_package
from duelhall_bots.new_bots import write_bot


@pytest.mark.parametrize(
    ("name", "tool"),
    [
        ("mine.c", "gcc"),
        ("my bot.cpp", "g++"),
        ("mine.CC", "g++"),
        ("my-bot.rs", "rustc"),
        ("my-bot.java", "javac"),
        ("mine.go", "go"),
        ("mine.js", "node"),
        ("mine.mjs", "node"),
    ],
)
def test_the_suffix_chooses_a_program_that_is_offered_every_game(tmp_path, name, tool):
    manifest = read_package(write_bot(tmp_path / name, "checkers")).manifest
    assert (manifest.build.split()[0], manifest.games) == (tool, None)


@pytest.mark.parametrize("language", ["c", "C++", "cpp", "rust", "java", "go", "js", "python"])
def test_a_language_makes_a_folder_whose_comments_show_the_default_commands(tmp_path, language):
    folder = write_bot(tmp_path / "mine", "checkers", language)
    default = read_package(folder).manifest
    assert default.games == ("checkers",)

    path = folder / "bot.toml"
    path.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", path.read_text()))
    explicit = read_package(folder).manifest
    assert (explicit.build, explicit.run, explicit.version) == (default.build, default.run, "1")


def test_a_file_with_its_own_language_stays_a_file(tmp_path):
    assert write_bot(tmp_path / "mine.rs", "arcomage", "rust").is_file()


@pytest.mark.parametrize(
    ("name", "language", "cause"),
    [
        ("taken", "go", "bot.toml exists already"),
        ("taken", None, "is a folder"),
        ("mine", "cobol", "no starter in 'cobol'; choose from: python"),
        ("mine.go", "rust", "a .go file is not rust"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(tmp_path, name, language, cause):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/bot.toml").write_text("my work")
    with pytest.raises(DuelhallError, match=cause):
        write_bot(tmp_path / name, "arcomage", language)
    assert [path.name for path in tmp_path.rglob("*")] == ["taken", "bot.toml"]
    assert (tmp_path / "taken/bot.toml").read_text() == "my work"
