"""`bot.toml` reads the same however it was saved, and a mistake in it is named."""

import pytest

from duelhall import BotError
from duelhall.packages import Manifest, package_from_files

TEXT = 'games = ["arcomage"]  # café\nbuild = "make"\nrun = "./bot"\nversion = "3"\n'


def manifest_of(content, **files):
    content = content.encode() if isinstance(content, str) else content
    return package_from_files("mine", {"bot.toml": content, **files}).manifest


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}"),
        TEXT.replace('["arcomage"]', '"arcomage"'),
        TEXT.replace('"3"', "3"),
    ],
    ids=["plain", "bom", "utf-16", "crlf", "cr", "nbsp", "one game", "number"],
)
def test_it_reads_as_people_save_and_type_it(content):
    assert manifest_of(content) == Manifest(("arcomage",), "make", "./bot", version="3")


def test_a_version_stays_as_it_was_typed():
    assert manifest_of('run = "x"\nversion = 1.10').version == "1.10"


@pytest.mark.parametrize("deck", ["random", [["knight", "mage"], []]])
def test_it_may_give_a_deck(deck):
    assert manifest_of(f'run = "x"\ndeck = {deck!r}').deck == deck


def test_without_commands_it_adds_to_the_bot_that_is_found():
    manifest = manifest_of('games = "arcomage, checkers"', **{"a.c": b"int main() {}"})
    assert manifest.games == ("arcomage", "checkers")
    assert manifest.build.startswith("gcc ")


def test_entry_names_a_file_or_a_built_in_bot():
    files = {"a.rules": b"", "v2/b.rules": b""}
    assert manifest_of(r"entry = '.\v2\b.rules'", **files).entry == "v2/b.rules"
    assert manifest_of('entry = "minimax"', **files).entry == "minimax"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('run = "x"\nbiuld = "make"', "did you mean `build`"),
        ('RUN = "x"', "did you mean `run`"),
        ('run = "x"\nauthor = "me"', "no key 'author'; the keys are games, build"),
        ('[bot]\nrun = "x"', r"remove the line '\[bot\]'"),
        ("# Ada\u2019s\nrun = ./bot", "line 2.*with the quotes"),
        ("run = \u201c./bot\u201d", "curly quotes"),
        (r'run = ".\out\bot.exe"', "forward slashes"),
        ('run = ["node", "bot.js"]', "`run` must be one string"),
        ('run = " "', "`run` is empty"),
        ('build = "make"', "`build` but no `run`"),
        ('run = "x"\nentry = "a.py"', "not both"),
        ('entry = "b.py"', "'b.py' is not a file in the package"),
        ('entry = "../a.c"', "leads outside"),
        ('entry = "bot.toml"', "cannot be its own entry"),
        ('run = "x"\ngames = []', "`games` is empty"),
        ('run = "x"\ngames = [1]', "`games` must list"),
        ('run = "x"\nversion = "a\\nb"', "on one line"),
        ('run = "x"\nversion = true', "on one line"),
        pytest.param('run = "x"\nversion = 0x' + "f" * 5000, "limit on `version`", id="huge"),
        ('run = "x"\ndeck = ["knight"]', "list of stacks"),
        (TEXT.encode("cp1252"), "save it as UTF-8"),
        pytest.param("a" + ".a" * 2000 + " = 1", "1000 dots", id="dotted"),
        pytest.param("#" * 40_000, "32768 bytes", id="long"),
    ],
)
def test_a_mistake_is_named(content, cause):
    with pytest.raises(BotError, match=f"^mine: .*{cause}"):
        manifest_of(content, **{"a.c": b"int main() {}"})
