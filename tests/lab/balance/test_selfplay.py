"""Self-play, and the files that a run writes."""

import pytest

from duelhall_games import load_game
from duelhall_lab.balance import selfplay
from duelhall_lab.balance.cards import DrawnCards, card_ids
from duelhall_lab.balance.colours import colour
from duelhall_lab.balance.decks import read_ratios
from duelhall_lab.balance.report import write_report
from duelhall_lab.balance.selfplay import SelfPlayConfig, run_balance
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import play_game
from duelhall_protocol import DuelhallError

TOKEN_BATTLE, ARCOMAGE = load_game("token-battle"), load_game("arcomage")


def test_the_worked_colours():
    stops = [colour("classic", ratio) for ratio in (0.1, 0.3, 0.4, 0.45, 0.5, 0.6, 0.9)]
    violet, red, orange, yellow, green = "#8000c0", "#e00000", "#f07300", "#ffe600", "#00b000"
    assert stops == [violet, violet, red, orange, yellow, green, green]


def test_in_arcomage_a_card_counts_for_whoever_drew_it():
    ids, seen = card_ids(ARCOMAGE), [set(), set()]
    drawn = DrawnCards(ARCOMAGE, ARCOMAGE.options(), {card: n for n, card in enumerate(ids)})

    def observe(state):
        drawn.observe(state)
        for own, player in zip(seen, state.position()["players"], strict=True):
            own.update(player["hand"])

    play_game(GameConfig.of(ARCOMAGE), ["greedy"] * 2, [None] * 2, 1, observe)
    assert [{ids[card] for card in own} for own in drawn.by_seat()] == seen and seen[0] != seen[1]


@pytest.mark.slow
def test_feedback_gives_one_result_with_any_workers_and_across_a_pause(tmp_path, monkeypatch):
    monkeypatch.setattr(selfplay, "FEEDBACK_GAMES", 200)

    def run(folder, games, workers, power=50):
        with JobExecutor(workers) as executor:
            config = SelfPlayConfig(GameConfig.of(TOKEN_BATTLE), ["random"], 5, power)
            return run_balance(config, games, tmp_path / folder, executor)

    whole = run("whole", 500, 0)
    run("paused", 300, 2)
    assert run("paused", 500, 2).model_dump() == whole.model_dump()
    assert run("unfed", 500, 0, power=0).timeline[500] != whole.timeline[500]


def run_and_report(folder, games):
    config = SelfPlayConfig(GameConfig.of(TOKEN_BATTLE), ["greedy"], 1, None)
    with JobExecutor(0) as executor:
        state = run_balance(config, games, folder, executor)
    return write_report(state, config.describe(), folder)


def test_a_run_keeps_off_the_designer_s_files_and_notices_an_edited_pool(tmp_path):
    (tmp_path / "cards.csv").write_text("mine")
    with pytest.raises(DuelhallError, match=r"would overwrite .*cards\.csv"):
        run_and_report(tmp_path, 10)
    assert (tmp_path / "cards.csv").read_text() == "mine"

    run, pool = tmp_path / "run", tmp_path / "run/pool.csv"
    run_and_report(run, 10)
    assert read_ratios(TOKEN_BATTLE, run)[0].rules_hash == TOKEN_BATTLE.rules_hash
    pool.write_bytes(edited := pool.read_bytes().replace(b"Row Strike,3,", b"Row Strike,6,"))
    run_and_report(run, 20)
    assert pool.read_bytes() == edited
    with pytest.raises(DuelhallError, match="was edited after its run"):
        read_ratios(TOKEN_BATTLE, run)
