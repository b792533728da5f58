import asyncio
import csv
import json
import random
import signal

import numpy as np
import pytest

from duelhall.positions import Position
from duelhall_bots.baselines import Greedy, shortcut
from duelhall_games import FastChance, Result, load_game
from duelhall_games.pools import pool_text
from duelhall_lab.balance import changes, findings, selfplay
from duelhall_lab.balance.colours import colour
from duelhall_lab.balance.decks import read_ratios
from duelhall_lab.balance.report import write_report
from duelhall_lab.balance.selfplay import Balance, Terms, run_balance
from duelhall_lab.balance.tally import Record, Tally
from duelhall_lab.table import Table
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, play
from duelhall_lab.work.rates import Rate, significant
from duelhall_protocol import DuelhallError
from tests.support.wire import concede, eventually, play_match

BATTLE, ARCOMAGE = load_game("token-battle"), load_game("arcomage")


def game(winner, *cards):
    return Record(cards, Result(winner, "a reason"), 10)


def made_up(strength, games, seed, size=8):
    """Sides of two cards each, whose chance of winning `strength` gives."""
    rng, records = random.Random(seed), []
    for _ in range(games):
        one, other = rng.sample(range(size), 2), rng.sample(range(size), 2)
        records.append(game(int(rng.random() > strength(one, other)), one, other))
    return Tally.of(size, records)


def handicap(**weak):
    return lambda one, other: (
        0.5 + sum(gap * ((int(n[1:]) in other) - (int(n[1:]) in one)) for n, gap in weak.items())
    )


def sheet(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_the_worked_moving_averages():
    averages = Tally.of(4, [game(0, [0, 1], [2])]).averages()
    winner, loser, beside, against, absent = (
        averages[cell] for cell in [(0, 0), (2, 2), (0, 1), (2, 4), (3, 3)]
    )
    assert (winner, loser, beside, against, absent) == pytest.approx(
        (0.5005, 0.4995, 0.5005, 0.4995, 0.5)
    )
    assert Tally.of(2, [game(None, [0], [1])]).averages()[0, 0] == pytest.approx(0.5)


def test_tallies_joined_in_order_are_the_game_by_game_average():
    rng = random.Random(1)
    games = [
        game(rng.choice([0, 1, None]), *(rng.sample(range(5), 3) for _ in "ab")) for _ in range(700)
    ]
    expected = np.full((5, 10), 0.5)
    for cards, (winner, _), _ in games:
        for seat in (0, 1):
            cells = np.ix_(cards[seat], [*cards[seat], *(5 + card for card in cards[1 - seat])])
            expected[cells] = expected[cells] * 0.999 + 0.001 * (
                0.5 if winner is None else winner == seat
            )
    joined = Tally.of(5, games[:1]).then(Tally.of(5, games[1:300])).then(Tally.of(5, games[300:]))
    assert joined.averages() == pytest.approx(expected) and joined.played == 700


def test_the_worked_colours():
    stops = [colour("classic", ratio) for ratio in (0.1, 0.3, 0.4, 0.45, 0.5, 0.6, 0.9)]
    violet, red, orange, yellow, green = "#8000c0", "#e00000", "#f07300", "#ffe600", "#00b000"
    assert stops == [violet, violet, red, orange, yellow, green, green]


def test_noise_is_seldom_taken_for_a_difference_and_a_real_one_is_found():
    rng = np.random.default_rng(2)

    def alarms(shift):
        runs = rng.binomial(2000, [[0.5] * 67, [0.5 + shift] + [0.5] * 66])
        return significant([Rate(a, 2000).z_against(Rate(b, 2000)) for a, b in runs.T])

    assert 0.01 < np.mean([any(alarms(0)) for _ in range(400)]) < 0.08
    assert alarms(0.1)[0]


def test_two_bots_tell_a_weak_card_from_a_misused_one():
    clumsy, able = made_up(handicap(c0=0.15, c1=0.15), 6000, 1), made_up(handicap(c0=0.15), 6000, 2)
    found = findings.diagnoses(clumsy, able, ["clumsy", "able"])
    assert found[:2] == ["weak with both", "misused by clumsy"]


def test_a_circle_is_found_and_none_is_made_up():
    def circle(one, other):
        beats = [(0, 1), (1, 2), (2, 0)]
        return 0.5 + 0.15 * sum(
            (a in one and b in other) - (a in other and b in one) for a, b in beats
        )

    assert [found.cards for found in findings.circles(made_up(circle, 8000, 3))] == [(0, 1, 2)]
    assert findings.circles(made_up(handicap(c0=0.1), 8000, 3)) == []


@pytest.mark.parametrize(
    "played", [BATTLE, ARCOMAGE, load_game("checkers")], ids=lambda game: game.id
)
def test_the_shortcut_chooses_as_the_bot_does_from_its_view(played):
    table = Table(played, played.options(), Ground.of(played).random_decks(1), b"secret")
    while not table.state.result:
        turn, dice = (
            Position(table.message("", ["", ""]), played.rules, None, 7, 1).turn(),
            random.Random(7),
        )
        dice.getrandbits(64)  # The bot spends these on imagining.
        quick = shortcut("greedy", played)(table.state, FastChance(dice.getrandbits(64)))
        assert Greedy().choose(turn) == table.state.move_name(quick)
        table.play(table.state.move_name(quick))


def test_in_arcomage_a_card_counts_for_whoever_drew_it():
    dealt, seen = selfplay.Dealt(), [set(), set()]

    def watch(state):
        dealt(state)
        for own, player in zip(seen, state.position()["players"], strict=True):
            own.update(player["hand"])

    play(Ground.of(ARCOMAGE), ["greedy"] * 2, [None] * 2, 1, watch)
    ids = selfplay.card_ids(ARCOMAGE)
    assert [{ids[card] for card in own} for own in dealt.cards()] == seen and seen[0] != seen[1]


def test_feedback_gives_one_result_with_any_workers_and_across_a_pause(tmp_path, monkeypatch):
    monkeypatch.setattr(selfplay, "BATCH", 200)

    def run(folder, games, workers, power=50):
        with Crew(workers) as crew:
            terms = Terms(Ground.of(BATTLE), ["random"], 5, power)
            return run_balance(terms, games, tmp_path / folder, crew, print).work

    whole = run("whole", 500, 0)
    run("paused", 300, 2)
    assert run("paused", 500, 2).model_dump() == whole.model_dump()
    assert run("unfed", 500, 0, power=0).timeline[500] != whole.timeline[500]


def reported(folder, games):
    terms = Terms(Ground.of(BATTLE), ["greedy"], 1, None)
    with Crew(0) as crew:
        work = run_balance(terms, games, folder, crew, print).work
    return write_report(work, terms.described(), folder)


def test_a_run_keeps_off_the_designer_s_files_and_notices_an_edited_pool(tmp_path):
    (tmp_path / "cards.csv").write_text("mine")
    with pytest.raises(DuelhallError, match=r"would overwrite .*cards\.csv"):
        reported(tmp_path, 10)
    assert (tmp_path / "cards.csv").read_text() == "mine"

    run, pool = tmp_path / "run", tmp_path / "run/pool.csv"
    reported(run, 10)
    assert read_ratios(BATTLE, run)[0].rules_hash == BATTLE.rules_hash
    pool.write_bytes(edited := pool.read_bytes().replace(b"Row Strike,3,", b"Row Strike,6,"))
    reported(run, 20)
    assert pool.read_bytes() == edited
    with pytest.raises(DuelhallError, match="was edited after its run"):
        read_ratios(BATTLE, run)


def test_the_timeline_stays_short():
    work, lot = Balance.empty(BATTLE, 1), Tally.of(67, [game(0, [0], [1])] * 100)
    for _ in range(450):
        work = work.then([lot])
    assert 100 <= len(work.timeline) <= 201 and max(work.timeline) == 45_000


def test_a_proposal_steps_only_the_outliers_towards_the_middle():
    ids, work = selfplay.card_ids(BATTLE), Balance.empty(BATTLE, 1)
    weak, strong = ids.index("colossus"), ids.index("intrigue-ring")
    work = work.then([made_up(handicap(**{f"c{weak}": 0.3, f"c{strong}": -0.2}), 5000, 1, size=67)])
    edited, proposals = changes.propose(BATTLE, work, 2)
    assert proposals == [
        ("colossus", "weak", {"value": 10}),
        ("intrigue-ring", "strong", {"value": 5}),
    ]
    assert (
        sum(a != b for a, b in zip(edited.rules["cards"], BATTLE.rules["cards"], strict=True)) == 2
    )


@pytest.mark.slow
async def test_the_designer_s_loop(commands, tmp_path):
    def lab(*arguments):
        done = commands.run("lab", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    pool = lab("cards", "token-battle").replace("Row Strike,3,", "<b>Row</b>,12,")
    (tmp_path / "mine.csv").write_text(pool)
    run = ("balance", "token-battle", "--games", 3000, "--seed", 1, "--out", "run")
    lab(*run)
    lab(*run, "--cards", "mine.csv")
    best = sheet(tmp_path / "run/cards.csv")[0]
    assert (best["id"], best["verdict"]) == ("strike-row", "strong") and 0.6 < float(
        best["win_rate"]
    ) <= 1
    assert "<b>Row</b>" not in (tmp_path / "run/report.html").read_text()
    assert [len(sheet(tmp_path / "run" / name)) for name in ("pairs.csv", "against.csv")] == [
        67 * 33,
        67 * 67,
    ]
    first = json.loads(lab("compare", "run/earlier-1", "run", "--json"))["cards"][0]
    assert first["significant"] and "value 3 -> 12" in first["edit"]
    assert "value 12 -> 11" in lab("propose", "run", "--count", 1)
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
    assert await running.ends() == 130 and "diagnosis" in sheet(tmp_path / "stopped/cards.csv")[0]
    games = json.loads((tmp_path / "stopped/run.json").read_text())["work"]["done"] + 100
    assert "Going on from" in commands.run(*run, "stopped", "--games", games, "--jobs", 1).stderr
    commands.run(*run, "whole", "--games", games)
    for name in ("report.html", "cards.csv", "run.json"):
        assert (tmp_path / "stopped" / name).read_bytes() == (
            tmp_path / "whole" / name
        ).read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("played", "form"), [(BATTLE, "csv"), (ARCOMAGE, "jsonl")], ids=["battle", "arcomage"]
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
