"""The tutorials' commands work as they are written, and have the results that the text gives."""

import asyncio
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.docs import DOCS, ROOT, blocks_of, code_block
from tests.support.house import prepare_small_house


def commands_of(page):
    return "".join(blocks_of(DOCS / page, "sh")).splitlines()


def insert_before(file, anchor, addition):
    before, after = file.read_text("utf-8").split(anchor)
    file.write_text(before + addition + anchor + after, "utf-8")


@pytest.fixture
def run_line(commands, tmp_path):
    """Return a function that runs one `duelhall` line, with its `>`, and returns the output."""

    def run(line, **arguments):
        command, _, file = line.partition(" > ")
        program, *words = shlex.split(command, comments=True)
        assert program == "duelhall"
        done = commands.run(*words, **arguments)
        assert done.returncode == 0, done
        if file:
            (tmp_path / file).write_text(done.stdout, "utf-8")
        return done.stdout

    return run


@pytest.mark.slow
async def test_the_operator_opens_a_ladder_and_backs_it_up(commands, run_line, tmp_path):
    start, *steps = commands_of("operators/tutorial.md")
    prepare_small_house(tmp_path)
    url = await commands.start(*start.split()[1:], "--port", 0).url()
    given = {"stdin": "a long password\n", "env": {"DUELHALL_URL": url}}
    output = {line: await asyncio.to_thread(run_line, line, **given) for line in steps}
    assert re.search(r"club +tic-tac-toe +2 +running", output["duelhall admin ladder list"])
    assert "teacher created the ladder club" in output["duelhall admin log"]
    assert (tmp_path / "first.db").exists()


@pytest.mark.slow
def test_the_designer_sees_that_only_the_edited_card_has_changed(run_line, tmp_path):
    page = "game-designers/tutorial.md"
    measure_before, export_cards, measure_after, compare = commands_of(page)
    edited_row, comparison = blocks_of(DOCS / page, "text")
    run_line(measure_before)
    header, first_row, *rows = run_line(export_cards).splitlines(keepends=True)
    assert first_row == edited_row.replace(",6,", ",3,")
    (tmp_path / "mine.csv").write_text("".join([header, edited_row, *rows]), "utf-8")
    run_line(measure_after)
    with (tmp_path / "after/cards.csv").open(encoding="utf-8") as table:
        best = max(csv.DictReader(table), key=lambda row: float(row["win_rate"]))
    assert "strike-row" in best.values()
    assert run_line(compare).startswith(comparison)


@pytest.mark.slow
def test_the_bot_author_s_duel_finds_the_change_weaker(run_line, tmp_path):
    """The SDK's tests follow the first half of this tutorial, which needs a server."""
    page = "bot-authors/tutorial.md"
    new_bot, *_, duel = commands_of(page)
    (new_score,) = blocks_of(DOCS / page, "python")
    run_line(new_bot)
    old = (tmp_path / "my-bot.py").read_text("utf-8")
    (tmp_path / "old.py").write_text(old, "utf-8")
    (tmp_path / "my-bot.py").write_text(old[: old.index("    def score(")] + new_score, "utf-8")
    report = json.loads(run_line(f"{duel} --json"))
    assert report["score"] < 0.5
    assert report["sprt"]["verdict"] == "H0"


def test_the_example_of_the_rules_command_makes_its_move(run_line):
    echo, command = code_block("| duelhall rules tic-tac-toe").split(" | ")
    answer = json.loads(run_line(command, stdin=shlex.split(echo)[1]))
    assert answer["position"]["cells"] == {"b2": "x", "a1": "o"}


@pytest.mark.slow
def test_the_contributor_s_new_request_passes_its_test(tmp_path):
    """Make the tutorial's edits to copies of the packages, which come first on the path."""
    test, model, case, _ = blocks_of(DOCS / "contributors/tutorial.md", "python")
    for package in ("protocol/duelhall_protocol", "server/duelhall_server"):
        shutil.copytree(ROOT / package, tmp_path / (ROOT / package).name)
    requests = tmp_path / "duelhall_protocol/requests.py"
    insert_before(requests, "Request: TypeAlias", model)
    insert_before(requests, "    | Unwatch\n", "    | UnwatchAll\n")
    session = tmp_path / "duelhall_server/api/session.py"
    insert_before(session, "            case requests.Unwatch():", case)
    (tmp_path / "test_unwatch_all.py").write_text(test, "utf-8")

    options = ["-p", "tests.support.fixtures", "-p", "no:schemathesis", "--asyncio-mode=auto"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "test_unwatch_all.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])},
        capture_output=True,
        text=True,
    )
    assert "1 passed" in done.stdout, done.stdout
