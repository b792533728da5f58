"""Duels and their replays with more than two seats, moves at once and secret moves."""

import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from duelhall import Bot, Choice, DuelhallError, Resign
from duelhall_games import BadReplay, Result, dump_replay, load_game, load_replay
from duelhall_lab import Sprt, duel
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.replays import display
from duelhall_lab.replays.verification import VerifiedGame
from tests.lab.duels.test_duel import bot, games_of
from tests.support.seat_games import Auction, Hoard


def saying(move):
    return bot(lambda turn: move)


def leaving_at(last_turn, move):
    return bot(lambda turn: Resign() if turn.turn >= last_turn else move)


def test_each_bot_plays_each_deal_from_every_seat():
    _, played = games_of("goofspiel", "random", "random", "random", games=4)
    assert [one.sides for one in played] == [[0, 1, 2], [2, 0, 1], [1, 2, 0], [0, 1, 2]]
    seeds = [one.replay.seed for one in played]
    assert seeds[0] == seeds[1] == seeds[2] != seeds[3]


def test_the_report_has_each_bot_s_wins_ranks_and_points_in_the_order_named():
    bots = [saying("say:1"), saying("say:3"), saying("say:1"), saying("say:2")]
    report = duel(Auction(), *bots, games=40, jobs=0)
    data = json.loads(json.dumps(report.as_json()))
    assert (data["wins"], data["draws"], data["elo"]) == ([0, 40, 0, 0], 0, None)
    assert data["ranks"] == [[0, 0, 40, 0], [40, 0, 0, 0], [0, 0, 40, 0], [0, 40, 0, 0]]
    assert data["points"] == pytest.approx([1 / 6, 1, 1 / 6, 2 / 3])
    assert data["points_intervals"][1] == pytest.approx([0.025 ** (1 / 10), 1])
    with pytest.raises(DuelhallError, match="two bots"):
        _ = report.elo


@pytest.mark.parametrize(
    ("game", "terms", "cause"),
    [
        ("checkers", {}, "checkers takes 2 players, not 3"),
        ("goofspiel", {"sprt": Sprt()}, "SPRT compares two bots"),
        ("token-battle", {"decks": ("own", "starter")}, "one for each of the 3"),
    ],
)
def test_what_three_bots_cannot_do_is_refused(game, terms, cause):
    with pytest.raises(DuelhallError, match=cause):
        duel(game, "random", "random", "random", games=1, **terms)


def test_no_bot_learns_a_pending_or_a_secret_move():
    def told(game, first_move):
        turns = []

        def record(turn):
            turns.append((turn.view, turn.last, turn.seen, turn.info, turn.movers))
            return turn.legal[0]

        duel(game, saying(first_move), bot(record), bot(record), games=1, jobs=0)
        return turns[:2]

    assert told(Auction(), "say:1") == told(Auction(), "say:3")
    assert told(Hoard(), "add:1") == told(Hoard(), "add:2")


@pytest.mark.parametrize(("kind", "move"), [(Auction, "say:3"), (Hoard, "add:2")])
def test_a_fault_takes_the_last_rank_and_the_others_play_on(kind, move):
    game, low = kind(), move[:-1] + "1"
    report, (played,) = games_of(game, saying(low), saying("no move"), saying(move), games=1)
    assert (played.ranks, played.result.reason, report.faults) == ([2, 3, 1], "points", [0, 1, 0])
    replay = load_replay(dump_replay(played.replay))
    assert replay == played.replay and replay.moves[1] == "(resignation)"
    shown = VerifiedGame("a.json", game, replay, replay.verified(game))
    assert display.headline(shown).endswith(
        "1. FunctionBot (3), 2. FunctionBot (1), 3. FunctionBot (2)"
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file["result"].update(ranks=[2, 3, 1]), "recorded ranks"),
        (lambda file: file["result"].update(ranks=[1, 2]), "2 ranks for 3"),
        (lambda file: file["result"].update(winner=0), "recorded result"),
        (lambda file: file["moves"][1].update(seat=0), "seat 0 is not to move"),
        (lambda file: file["moves"][1].update(seat=3), "from 0 to 2"),
        (lambda file: file.update(version=1), "two players at most"),
    ],
)
def test_a_replay_that_ends_by_a_second_departure_is_verified(change, cause):
    bots = [leaving_at(1, "say:1"), leaving_at(2, "say:2"), saying("say:3")]
    _, (played,) = games_of(Auction(), *bots, games=1)
    assert (played.result, played.ranks) == ((2, "resignation"), [3, 2, 1])
    assert played.replay.verified(Auction())[-1].turn == 2
    change(file := json.loads(dump_replay(played.replay)))
    with pytest.raises(BadReplay, match=cause):
        load_replay(json.dumps(file)).verified(Auction())


@pytest.mark.parametrize(("winner", "ranks"), [(3, [4, 2, 2, 1]), (None, [4, 1, 1, 1])])
def test_a_replay_may_end_with_several_timeouts_but_only_one_resignation(winner, ranks):
    match = LocalMatch(Auction(), {}, [None] * 4, b"")
    match.leave(0, "timeout")
    replay = replace(match.replay("abcd", {}), ranks=ranks)
    assert replay.moves == ["(timeout)"]
    assert replace(replay, result=Result(winner, "timeout")).verified(Auction())
    with pytest.raises(BadReplay, match="recorded result"):
        replace(replay, result=Result(winner, "resignation")).verified(Auction())


def test_only_two_seats_in_turn_are_written_as_format_1():
    def saved(game, **terms):
        noting = bot(lambda turn: Choice(turn.legal[0], f"seat {turn.seat}"))
        return json.loads(
            dump_replay(games_of(game, noting, noting, games=1, **terms)[1][0].replay)
        )

    old = saved("tic-tac-toe", opening=0)
    assert (old["version"], [*old["result"]]) == (1, ["winner", "reason"])
    assert old["moves"][0] == {"move": "a1", "note": "seat 0"}
    new = saved("rock-paper-scissors", options={"rounds": 1})
    assert (new["version"], new["result"]["ranks"]) == (2, [1, 1])
    assert new["moves"] == [{"seat": s, "move": "rock", "note": f"seat {s}"} for s in (0, 1)]


def test_a_random_opening_makes_whole_steps():
    _, (played,) = games_of(Auction(), *[saying("say:1")] * 3, games=1, opening=5)
    assert played.replay.seats == [0, 1, 2] * 3 and [*played.replay.notes] == [*range(6)]


class Counting(Bot):
    """Notes how many moves it has made, and ends its process or resigns at the turn `LAST`."""

    LAST, IS_FATAL = None, False

    def choose(self, turn):
        if turn.turn == self.LAST:
            return os._exit(3) if self.IS_FATAL else Resign()
        turn.memory["moves"] = turn.memory.get("moves", 0) + 1
        return Choice(turn.rng.choice(turn.legal), str(turn.memory["moves"]))


class Resigning(Counting):
    LAST = 3


class Dying(Resigning):
    IS_FATAL = True


@pytest.mark.slow
def test_the_others_play_on_with_their_memory_when_a_bot_kills_the_worker():
    report, (died,) = games_of("goofspiel", Counting, Dying, Counting, games=1, jobs=1)
    _, (resigned,) = games_of("goofspiel", Counting, Resigning, Counting, games=1)
    assert (died.replay.moves, died.replay.notes) == (resigned.replay.moves, resigned.replay.notes)
    assert (report.faults, died.ranks[1]) == ([0, 1, 0], 3)
    assert died.replay.verified(load_game("goofspiel"))[-1].state.result


@pytest.mark.slow
def test_the_commands_play_save_and_show_three_bots(commands, tmp_path):
    done = commands.run("duel", "goofspiel", *["random"] * 3, "--games", 3, "--save", "games")
    assert "Score of random (3)" in done.stdout and "Rank 3" in done.stdout
    shown = json.loads(
        commands.run("replay", Path("games", "game-1.json"), "--json", "--turn", 2).stdout
    )
    assert [(move["turn"], move["seat"]) for move in shown["moves"][2:]] == [
        (0, 2),
        (1, 0),
        (1, 1),
        (1, 2),
    ]
    assert len(shown["result"]["ranks"]) == 3
