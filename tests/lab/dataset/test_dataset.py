"""Datasets from self-play and from saved games."""

import json
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import typer

from duelhall import DuelhallError
from duelhall_games import dump_replay, load_game
from duelhall_lab import duel, zoo
from tests.support.docs import code_block


def save_games(game, count=1, **terms):
    """Save games of random moves in the folder `saved`, and return their replays."""
    replays, bots = [], ["random"] * terms.pop("seats", 2)
    duel(game, *bots, games=count, jobs=0, on_game=lambda g, _: replays.append(g.replay), **terms)
    for replay in replays:
        save(replay)
    return replays


def save(replay):
    (folder := Path("saved")).mkdir(exist_ok=True)
    (folder / f"{len([*folder.iterdir()]):02}.json").write_text(dump_replay(replay), "utf-8")


@pytest.mark.parametrize(
    ("game", "seats"), [("arcomage", 2), ("checkers", 2), ("goofspiel", 3), ("token-battle", 3)]
)
def test_the_rows_are_what_the_environment_shows_and_takes(dataset, game, seats):
    replay = save_games(game, seats=seats, seed=1)[0]
    rows, _ = dataset(f"{game} --replays saved --games 1")
    env = zoo.env(game, seats=seats)
    env.reset(options={"replay": replay, "turn": load_game(game).opening_moves})
    remaining, rewards = iter(rows), {}
    for agent in env.agent_iter():
        shown, rewards[agent], over, _, _ = env.last()
        if not over:
            row = next(remaining)
            assert agent == f"player_{row['seat']}" and row["move"] in row["legal"]
            assert row["observation"] == shown["observation"].ravel().tolist()
            assert row["action_mask"] == shown["action_mask"].tolist()
        env.step(None if over else row["action"])
    assert not list(remaining) and env.replay().moves == replay.moves
    assert {f"player_{row['seat']}": 2 * row["points"] - 1 for row in rows} == rewards
    assert any(row["part"] for row in rows) == (game == "checkers")


def test_self_play_follows_its_flags_and_streams_whole_games(dataset, monkeypatch):
    monkeypatch.setattr("duelhall_lab.dataset.parquet._GROUP_ROWS", 10)
    flags = "tic-tac-toe --games 12 --bot greedy --bot random --player greedy --opening 1"
    rows, _ = dataset(flags)
    assert {(row["game"], row["seat"]) for row in rows} == {(n, n % 2) for n in range(12)}
    assert {row["player"] for row in rows} == {"greedy"} and min(r["turn"] for r in rows) == 1
    assert pq.ParquetFile("games.parquet").num_row_groups > 2
    exec(code_block("iter_batches"), found := {})
    assert found["observations"].shape == (len(rows), 3, 3, 2)
    assert found["about"]["source"]["bots"] == ["greedy", "random"]
    assert dataset(flags)[0] == rows != dataset(f"{flags} --seed 1")[0]


def test_saved_games_of_other_kinds_are_counted_and_left_out(dataset):
    (first,) = save_games("arcomage")
    game = load_game("arcomage")
    env = zoo.gym_env(game, cards=game.rules["cards"][:40])
    env.reset(seed=0)
    save(env.replay())
    save(replace(first, result=None))
    save(replace(first, options={"tavern": "mm7-harmondale"}))
    save_games("tic-tac-toe")
    rows, skipped = dataset(
        "arcomage --replays saved --replays saved/00.json --option tavern=capital"
    )
    assert [row["move"] for row in rows] == first.moves
    assert (rows[0]["match"], rows[0]["options"]) == (
        str(Path("saved/00.json")),
        '{"tavern": "capital"}',
    )
    assert list(skipped.values()) == [1] * 4
    with pytest.raises(DuelhallError, match=r"no game to write.* not played by nobody"):
        dataset("arcomage --replays saved --player nobody")


def test_a_pdn_file_gives_its_finished_games(dataset):
    games = '[Black "Zoë"]\n[Result "0-1"]\n1. 11-15 24-20 0-1\n\n[Result "*"]\n1. 9-13 *\n'
    Path("old.pdn").write_text(games, "utf-16")
    rows, skipped = dataset("checkers --replays old.pdn")
    assert [(row["player"], row["points"]) for row in rows] == [("Zoë", 0), ("White", 1)]
    assert skipped == {"unfinished, aborted or void": 1}


def test_a_failure_leaves_the_earlier_file_and_nothing_else(dataset, monkeypatch):
    monkeypatch.setattr("duelhall_lab.dataset.parquet._GROUP_ROWS", 1)
    first, *_ = save_games("tic-tac-toe", 2)
    rows, _ = dataset("tic-tac-toe --replays saved")
    before = Path("games.parquet").read_bytes()
    save(replace(first, moves=first.moves[:-1]))
    Path("saved/notes.json").write_text(json.dumps({}))
    with pytest.raises(DuelhallError, match=r"02\.json: the moves do not lead"):
        dataset("tic-tac-toe --replays saved")
    assert sorted(path.name for path in Path().iterdir()) == ["games.parquet", "saved"]
    assert Path("games.parquet").read_bytes() == before
    assert dataset("tic-tac-toe --replays saved --skip-damaged") == (rows, {"damaged": 2})
    for other in ("saved", "saved/00.json"):
        with pytest.raises(DuelhallError, match="exists and is not a dataset"):
            dataset(f"tic-tac-toe --out {other}")


def test_a_flag_of_another_source_is_refused(dataset):
    for flags in ("--replays . --history", "--replays . --seed 0", "--url http://127.0.0.1:1"):
        with pytest.raises(typer.BadParameter, match=flags.split()[-1 if "hist" in flags else -2]):
            dataset(f"tic-tac-toe {flags}")
