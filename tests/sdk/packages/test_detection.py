"""Without `bot.toml`, a package is the one bot that its files plainly hold."""

import shlex

import pytest

from duelhall import BotError
from duelhall.packages import is_bot_file, package_from_files

BOT = "from duelhall import Bot\nclass Mine(Bot):\n    def choose(self, turn): ...\n"
CHILD = "from base import Mine\nclass Child(Mine): ...\n"
PARAMETERS = 'bot = "minimax"\ngame = "checkers"\n[parameters]\nrun = 2\n'
C_MAIN = "int main(void) {}"
READER = "process.stdin.resume()"


def manifest_of(files):
    return package_from_files(
        "mine", {path: text.encode() for path, text in files.items()}
    ).manifest


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": BOT, "util.py": "", "ai/__init__.py": "", "weights.json": "", "README.md": ""},
        {"a.py": "import duelhall as d\nclass A(d.Bot): ...", "b.py": ""},
        {"a.py": "from duelhall import Bot as Base\nclass A(Base): ...", "b.py": ""},
        {"a.py": "from duelhall_bots import Mcts\nclass A(Mcts): ...", "b.py": ""},
        {"a.py": CHILD, "base.py": BOT},
        {"a.py": "import search\n" + BOT, "search.py": "import rival", "rival.py": BOT},
        {"a.py": BOT, "dice.py": "from random import Random\nclass Dice(Random): ..."},
        {"a.py": BOT, "test_a.py": "import a\n" + BOT, "tests/fake.py": BOT},
        {"a.py": BOT, "old/a.py": BOT, "old/bot.toml": ""},
        {"a.py": BOT, "python2.py": "print 'hello'", "pyproject.toml": "[project]"},
        {"a.py": BOT + "open('opening.rules')", "opening.rules": ""},
        {"a.py": BOT + "#" * 300_000, "b.py": ""},
        {"a.py": BOT, "fast.c": "int score() {}", "viewer.js": "draw()"},
        {"a.py": "import duelhall\nMine = type('Mine', (duelhall.Bot,), {})"},
        {"src/a.py": BOT, "README.md": ""},
        {"test.py": BOT, "util.py": ""},
        {"a.rules": "", "notes.txt": ""},
        {"tuned.toml": PARAMETERS, "pyproject.toml": "[tool]\nbot = 1"},
        {"bot.toml": PARAMETERS},
    ],
)
def test_the_first_of_these_files_is_the_bot(files):
    assert manifest_of(files).entry == next(iter(files))


@pytest.mark.parametrize(
    ("files", "sources"),
    [
        (
            {
                "main.cpp": '#include "table.cpp"\n' + C_MAIN,
                "ai/search.cc": '// int main() {}\nauto s = "int main(";',
                "table.cpp": "",
                "tests/check.cpp": C_MAIN,
                "tools/tune.cpp": C_MAIN,
                "plot.py": "import json",
            },
            ["main.cpp", "ai/search.cc"],
        ),
        ({"-o.c": C_MAIN, "@x.c": ""}, ["./-o.c", "./@x.c"]),
        ({"it's $(mine).c": "no main"}, ["it's $(mine).c"]),
        ({"src/main.rs": "fn main() {}", "src/ai.rs": "", "Cargo.toml": ""}, ["src/main.rs"]),
        ({"a.go": "func main() {}", "b.go": "", "b_test.go": ""}, ["./a.go", "./b.go"]),
        ({"bot.js": "require('./lib/bot')", "lib/bot.js": READER, "plot.js": ""}, ["bot.js"]),
        ({"a.mjs": READER, "node_modules/x/cli.js": READER}, ["a.mjs"]),
    ],
)
def test_a_program_is_built_from_its_main_file_and_helpers(files, sources):
    words = shlex.split(manifest_of(files).build)
    assert [word for word in words if word.removeprefix("./") in files] == sources


@pytest.mark.parametrize(
    ("source", "main_class"),
    [
        ("class Json {} class Bot { public static void main(String[] a) {} }", "Bot"),
        ("package a.b; public final class Bot { static void main(String... a) {} }", "a.b.Bot"),
        ("class Try { void main() {} } public class Bot { void main() {} }", "Bot"),
        ("class A { char c = '}'; Object o = A.class; static class B { void main() {} } }", "A$B"),
        ("/* public class Old { */ class Bot { class In {} void main() {} }", "Bot"),
    ],
)
def test_java_runs_the_class_that_has_the_main_method(source, main_class):
    assert shlex.split(manifest_of({"my-bot.java": source}).run)[-1] == main_class


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": BOT, "b.py": BOT}, r"several bots \(a.py, b.py\).*entry = 'a.py'"),
        ({"v1/a.py": BOT, "v2/a.py": BOT}, "several bots"),
        ({"bot.py": BOT, "train.py": "import bot\nclass Explorer(bot.Mine): ..."}, "several bots"),
        ({"a.py": BOT, "a.rules": ""}, "several bots"),
        ({"a.py": BOT, "a.c": C_MAIN}, "several bots"),
        ({"tune.c": C_MAIN, "src/main.c": C_MAIN}, "several bots"),
        ({"a.py": "import duelhall\nclass A(Mine)\n", "base.py": BOT}, "a.py, line 2: SyntaxError"),
        ({"a.py": "print(input())"}, "reads standard input itself, add a bot.toml"),
        ({"a.c": "", "b.c": ""}, "main function"),
        ({"bot.hs": ""}, "another language, add a bot.toml"),
        ({"inner.zip": ""}, "another zip"),
        ({"bot.toml.txt": 'run = "x"', "a.c": C_MAIN}, "rename 'bot.toml.txt' to bot.toml"),
        ({"code/bot.toml": 'run = "x"', "code/a.c": C_MAIN, "report.pdf": ""}, "at the top"),
        ({"a.rs": "fn main() {}", "Cargo.toml": '[dependencies]\nrand = "1"'}, "cargo vendor"),
        ({f"{n:0200}.c": "" for n in range(200)} | {"a.c": C_MAIN}, "too many sources"),
        ({}, "no files"),
    ],
)
def test_anything_less_plain_is_refused_with_what_to_do(files, cause):
    with pytest.raises(BotError, match=f"^mine: .*{cause}"):
        manifest_of(files)


def test_a_source_in_utf_16_is_refused():
    with pytest.raises(BotError, match="save it as UTF-8"):
        package_from_files("mine", {"a.c": C_MAIN.encode("utf-16")})


def test_a_bot_s_file_is_told_from_a_helper():
    files = {"a.py": BOT, "b.py": "import duelhall\n(", "c.py": "x = 1", "d.c": C_MAIN, "e.c": ""}
    bots = [name for name, text in files.items() if is_bot_file(name, text.encode())]
    assert bots == ["a.py", "b.py", "d.c"]
