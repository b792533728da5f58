"""`lab balance` and the commands around it, in real processes."""

import asyncio
import csv
import json
import re
import signal

import pytest

from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from tests.support.wire import concede, eventually, play_match

TOKEN_BATTLE, ARCOMAGE = load_game("token-battle"), load_game("arcomage")


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.slow
async def test_the_designer_s_loop(commands, tmp_path):
    def lab(*arguments):
        done = commands.run("lab", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    pool = lab("cards", "token-battle").replace("Row Strike,3,", "<b>Row</b>,12,")
    (tmp_path / "mine.csv").write_text(pool)
    run = ("balance", "token-battle", "--games", 1500, "--seed", 1, "--out", "run")
    lab(*run)
    lab(*run, "--cards", "mine.csv")
    best = read_csv(tmp_path / "run/cards.csv")[0]
    assert (best["id"], best["verdict"]) == ("strike-row", "strong") and 0.6 < float(
        best["win_rate"]
    ) <= 1
    assert "<b>Row</b>" not in (tmp_path / "run/report.html").read_text()
    assert [len(read_csv(tmp_path / "run" / name)) for name in ("pairs.csv", "against.csv")] == [
        67 * 33,
        67 * 67,
    ]
    first = json.loads(lab("compare", "run/earlier-1", "run", "--json"))["cards"][0]
    assert first["significant"] and "value 3 -> 12" in first["edit"]
    assert re.search(r"strike-row .* value 12 -> [2-5]\b", lab("propose", "run", "--count", 1))
    (tmp_path / "deck.txt").write_text(lab("deck", "token-battle", "--run", "run", "--power", 20))
    assert "strike-row" in (tmp_path / "deck.txt").read_text()
    assert (
        "it scores"
        in commands.run("lab", "deck", "token-battle", "--against", "deck.txt", "--test", 20).stderr
    )

    (tmp_path / "mine.csv").write_text(pool.replace(",12,", ",many,"))
    assert "mine.csv: row 2, column value" in await commands.fails(
        "lab", *run, "--cards", "mine.csv"
    )
    assert "no cards to balance" in await commands.fails("lab", "balance", "checkers")
    assert "not `prices`" in await commands.fails("lab", "prices", "--out", "run")
    assert "cannot read a run" in await commands.fails("lab", "compare", "run", "nowhere")


@pytest.mark.slow
async def test_ctrl_c_keeps_the_work_and_the_same_command_finishes_it(commands, tmp_path):
    run = ("lab", "balance", "arcomage", "--bot", "greedy", "--bot", "random", "--out")
    running = commands.start(*run, "stopped", "--games", 10**6)

    async def has_saved():
        return (tmp_path / "stopped/run.json").exists()

    await eventually(has_saved)
    running.send_signal(signal.SIGINT)
    assert await running.wait_for_exit() == 130
    assert "diagnosis" in read_csv(tmp_path / "stopped/cards.csv")[0]
    games = json.loads((tmp_path / "stopped/run.json").read_text())["work"]["done"] + 100
    assert "Going on from" in commands.run(*run, "stopped", "--games", games, "--jobs", 1).stderr
    commands.run(*run, "whole", "--games", games)
    for name in ("report.html", "cards.csv", "run.json"):
        assert (tmp_path / "stopped" / name).read_bytes() == (
            tmp_path / "whole" / name
        ).read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("played", "form"), [(TOKEN_BATTLE, "csv"), (ARCOMAGE, "jsonl")], ids=["battle", "arcomage"]
)
async def test_the_report_from_an_operator_s_export(server, commands, tmp_path, played, form):
    players = await server.pair()
    won, counted = {}, {}
    for _ in range(3):
        for states in await play_match(*players, played.id, deck="random"):
            seat, winner = states[0]["seat"], states[-1]["result"]["winner"]
            views = [state["view"] for state in states[:-1]]
            held = (
                views[0]["stacks"][seat]
                if played.decks
                else [v["players"][seat]["hand"] for v in views]
            )
            for card in {card for cards in held for card in cards}:
                counted[card] = counted.get(card, 0) + 1
                won[card] = won.get(card, 0) + (0.5 if winner is None else winner == seat)
    await concede(*players, played.id)
    file, run = tmp_path / f"export.{form}", ("lab", "balance", played.id, "--history")
    file.write_bytes((await server.http("GET", f"/history/export?format={form}")).content)
    assert "--moves --decks" in await commands.fails(*run, file)
    path = f"/history/export?format={form}&moves=true&decks=true"
    file.write_bytes((await server.http("GET", path, by=await server.operator())).content)
    done = await asyncio.to_thread(commands.run, *run, file, "--json")
    rows = {row["id"]: row for row in json.loads(done.stdout)["cards"] if row["games"]}
    assert {card: (row["games"], row["win_rate"]) for card, row in rows.items()} == {
        card: (counted[card], won[card] / counted[card]) for card in counted
    }
    assert "Left out: 1 " in done.stderr
    (tmp_path / "other.csv").write_text(
        pool_text(played).replace("Strike", "Blow").replace("Orc", "Ork")
    )
    assert "under other cards" in await commands.fails(*run, file, "--cards", "other.csv")
