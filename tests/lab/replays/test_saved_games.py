"""Saved games are read, verified and displayed."""

import json
from dataclasses import replace

import pytest

from duelhall_games import dump_replay, game_ids, load_replay
from duelhall_lab import duel
from duelhall_lab.replays import display
from duelhall_lab.replays.files import parse_games
from duelhall_protocol import DuelhallError

PDN = '[Black "Ann"]\n\n1. 11-15 22-18 2. 15x22 25x18 1/2-1/2\n\n1. 9-13 0-1\n'


def replay_of(game_id):
    played = []
    duel(game_id, "rulebase", "random", games=1, jobs=0, on_game=lambda one, _: played.append(one))
    return played[0].replay


@pytest.mark.parametrize("game_id", game_ids())
def test_a_replay_is_read_back_verified_and_shown(game_id):
    replay = replay_of(game_id)
    (saved,) = parse_games(("\ufeff" + dump_replay(replay)).encode(), "a.json")
    assert saved.replay == replay
    text = "\n".join(display.lines(saved, len(replay.moves), boards=True))
    assert all(move in text for move in replay.moves) and "a.json: verified" in text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file["moves"][3].update(move="play:nothing"), "move 4"),
        (lambda file: file["moves"].pop(), "last position"),
        (lambda file: file.update(seed="00"), "move"),
        (
            lambda file: file["result"].update(winner=1 - file["result"]["winner"]),
            "recorded result",
        ),
        (lambda file: file["rules_document"]["cards"][0].update(cost=9), "rules_document"),
        (lambda file: file.update(version=3), "version is 3"),
        (lambda file: file.update(version=2), "move 1 needs a `seat`"),
        (lambda file: file.pop("moves"), "moves"),
    ],
)
def test_a_changed_replay_is_refused_by_cause(change, cause):
    file = json.loads(dump_replay(replay_of("arcomage")))
    change(file)
    with pytest.raises(DuelhallError, match=cause):
        parse_games(json.dumps(file).encode(), "a.json")


def test_a_name_cannot_drive_the_terminal():
    replay = replace(replay_of("tic-tac-toe"), players=["\x1b[2J", "b"])
    (saved,) = parse_games(dump_replay(replay).encode(), "a.json")
    assert "\x1b" not in "".join(display.lines(saved, 2, boards=False))


def test_each_game_of_a_pdn_file_is_a_replay_and_goes_back():
    drawn, resigned = parse_games(PDN.encode(), "a.PDN")
    assert (drawn.name, drawn.replay.players) == ("a.PDN, game 1", ["Ann", "White"])
    assert (drawn.replay.result, resigned.replay.result) == (
        (None, "agreement"),
        (1, "resignation"),
    )
    for saved in (drawn, resigned):
        assert parse_games(display.as_pdn(saved).encode(), "b.pdn")[0].replay == saved.replay


@pytest.mark.slow
async def test_a_duel_s_games_are_verified_and_exported(commands, tmp_path):
    commands.run("duel", "checkers", "greedy", "random", "--games", 2, "--jobs", 1, "--save", "out")
    assert commands.run("replay", "out").stdout.count("verified. checkers") == 2
    first = min((tmp_path / "out").iterdir())
    (tmp_path / "a.pdn").write_text(commands.run("replay", first, "--pdn").stdout)
    shown = json.loads(commands.run("replay", "a.pdn", "--json").stdout)
    assert [entry["move"] for entry in shown["moves"]] == load_replay(first.read_text()).moves
    assert "cannot read" in await commands.fails("replay", "missing.json")


def test_a_bad_game_is_reported_and_the_others_are_verified(commands, tmp_path):
    games = 'Club night\n[Black "Téo"]\n11-15 *\n[Event "Slip"]\n11-18 *\n[Event "c"]\n9-14 *'
    (tmp_path / "a.pdn").write_bytes(games.encode("cp1252"))
    done = commands.run("replay", "a.pdn")
    first, third = done.stdout.splitlines()
    assert first.startswith("a.pdn, game 1: verified. checkers, Téo against White")
    assert third.startswith("a.pdn, game 3: verified")
    assert "a.pdn: line 1: 'Club'" in done.stderr
    assert "a.pdn, game 2: line 5: '11-18' is not legal" in done.stderr and done.returncode == 1
