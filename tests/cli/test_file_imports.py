"""`admin roster import` and `admin pool load`, as an operator runs them."""

import asyncio
import csv
import os

import pytest

from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from tests.support.workbooks import workbook

pytestmark = pytest.mark.slow


@pytest.fixture
async def admin(server, commands):
    name = await server.operator()
    login = ("login", name, "--url", server.url)
    done = await asyncio.to_thread(commands.run, *login, stdin="long enough\n")
    assert done.returncode == 0, done
    return lambda *words: asyncio.to_thread(commands.run, "admin", *words, "--url", server.url)


async def test_the_report_of_an_import_stays_out_of_its_csv(admin, tmp_path):
    rows = [["Wer", "Email"], ["Points Possible"], ["Téo Varga", "tv@example.edu"]]
    (tmp_path / "a.xlsx").write_bytes(workbook(rows))
    done = await admin("roster", "import", "c", "a.xlsx", "--name-column", "Wer", "--format", "csv")
    (row,) = csv.DictReader(done.stdout.lstrip("\ufeff").splitlines())
    assert (row["name"], row["email"]) == ("Téo Varga", "tv@example.edu")
    assert done.stderr.splitlines() == [
        'Columns of the sheet "Sheet1": name from "Wer", email from "Email".',
        'Skipped row 2, "Points Possible": it is a row of points or totals.',
        "1 new invitation; c has 1.",
    ]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
async def test_a_pool_s_name_in_use_needs_a_yes_or_a_flag(admin, server, commands, tmp_path):
    cards = pool_text(load_game("token-battle"))
    load = ("pool", "load", "token-battle", "spring")
    for name in ("One", "Two"):
        (tmp_path / name).write_text(cards.replace("Row Strike", name), "utf-16")

    async def first_card():
        answer = await server.http("GET", "/games/token-battle/cards?pool=spring")
        return answer.text.splitlines()[1].split(",")[1]

    await admin(*load, "One")
    assert "add --replace" in (await admin(*load, "Two")).stderr
    for typed, status, card in [(b"\n", 1, "One"), (b"y\n", 0, "Two")]:
        keyboard, terminal = os.openpty()
        asking = commands.start("admin", *load, "Two", "--url", server.url, stdin=terminal)
        await asking.wait_for_output(r"Replace it\?")
        os.write(keyboard, typed)
        assert (await asking.wait_for_exit(), await first_card()) == (status, card)
        os.close(keyboard)
        os.close(terminal)
    await admin(*load, "One", "--replace")
    assert await first_card() == "One"
