"""An environment with a fixed opponent, another pool, or a replay's seed."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

from duelhall import Bot, BotError, Resign
from duelhall_games import GameError, dump_replay, load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_lab import zoo
from tests.support.bot_folders import write_files
from tests.support.docs import code_block

pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation space for each agent probably",
    "ignore:.*numpy array is all zeros",
    "ignore:.*not having a spec",
)


class Counting(Bot):
    """Plays by what it remembers."""

    def choose(self, turn):
        turn.memory["moves"] = turn.memory.get("moves", 0) + 1
        return turn.legal[(turn.memory["moves"] + turn.rng.randrange(2)) % len(turn.legal)]


def finish(env):
    """Take the first legal action until the game is over, and return the reward."""
    over = False
    while not over:
        _, reward, over, _, _ = env.step(env.action_masks().argmax())
    return reward


def test_the_libraries_own_checks_and_the_manual_s_example():
    api_test(zoo.env("goofspiel", seats=3, opponent=["random", Counting]), num_cycles=20)
    check_env(zoo.gym_env("tic-tac-toe"))
    exec(code_block("zoo.gym_env("), found := {})
    assert found["reward"] == -1


def test_the_agent_takes_either_seat_and_gets_that_seat_s_reward():
    env, seats = zoo.gym_env("tic-tac-toe", opponent="greedy"), set()
    for seed in range(6):
        observation, info = env.reset(seed=seed)
        seats.add(seat := info["seat"])
        assert observation["observation"].sum() == seat
        reward, replay = finish(env), env.replay()
        assert reward == {seat: 1, None: 0, 1 - seat: -1}[replay.result.winner]
        assert (replay.players[seat], replay.players[1 - seat]) == ("player_0", "greedy")
    assert seats == {0, 1}


def test_an_opponent_s_waiting_move_is_in_no_observation_and_a_copy_keeps_its_memory():
    env = zoo.gym_env("goofspiel", seats=3, opponent=Counting, seat=2)
    alone = zoo.env("goofspiel", seats=3)
    alone.reset(seed=4)
    np.testing.assert_equal(env.reset(seed=4)[0], alone.observe("player_2"))
    env.step(5)
    twin = pickle.loads(pickle.dumps(env))
    assert finish(twin) == finish(env)
    assert twin.replay() == env.replay()


def test_an_opponent_that_resigns_at_once_is_dealt_again_and_one_that_fails_is_named():
    class Quitter(Bot):
        def choose(self, turn):
            return Resign()

    class Broken(Bot):
        def choose(self, turn):
            return "z9"

    env = zoo.gym_env("tic-tac-toe", opponent=Quitter)
    assert [env.reset(seed=seed)[1]["seat"] for seed in range(4)] == [0] * 4
    assert finish(env) == 1
    with pytest.raises(GameError, match="over before the agent's first turn"):
        zoo.env("tic-tac-toe", opponent=Quitter, seat=1).reset()
    with pytest.raises(BotError, match="the opponent Broken has failed"):
        zoo.env("tic-tac-toe", opponent=Broken, seat=1).reset()


def test_a_program_as_the_opponent_reads_one_state_for_each_turn(tmp_path):
    program = """
        import json, sys
        for turn, line in enumerate(sys.stdin):
            state = json.loads(line)
            assert state["turn"] == turn
            if state["legal"]:
                print(state["legal"][0], flush=True)
    """
    write_files(tmp_path, {"bot.py": program, "bot.toml": 'run = "python -S bot.py"'})
    env = zoo.gym_env("tic-tac-toe", opponent=tmp_path, seat=0)
    env.reset()
    assert finish(env) == 1 and len(env.replay().moves) == 7


def test_a_pool_comes_from_a_file_a_list_or_a_name(tmp_path):
    game = load_game("arcomage")
    cards = game.rules["cards"][:40]
    (file := tmp_path / "pool.csv").write_text(pool_text(game.with_cards(cards)), "utf-8")
    for given in (file, cards):
        env = zoo.env("arcomage", cards=given)
        env.reset()
        assert env.action_space("player_0").n == 80 and env.replay().rules["cards"] == cards
    env = zoo.env(game.with_cards(cards), cards="shipped")
    assert env.action_space("player_0").n == 2 * len(game.rules["cards"])


def test_a_replay_gives_its_deal_its_decks_and_any_of_its_turns(tmp_path):
    env = zoo.gym_env("token-battle", seat=0)
    env.reset(seed=1)
    for _ in range(2):
        observation, *_ = env.step(env.action_masks().argmax())
    replay = env.replay()
    (file := tmp_path / "game.json").write_text(dump_replay(replay), "utf-8")
    again, _ = env.reset(seed=2, options={"replay": file, "turn": len(replay.moves)})
    np.testing.assert_equal(again, observation)
    assert env.replay() == replay
    for options, cause in [
        ({"replay": replay, "turn": 99}, "no turn 99"),
        ({"replay": replace(replay, options={"stacks": "open"})}, "options="),
        ({"replay": replace(replay, rules=load_game("checkers").rules)}, "a game of checkers"),
    ]:
        with pytest.raises(GameError, match=cause):
            env.reset(options=options)

    env = zoo.env("arcomage")
    env.reset(seed=1)
    dealt = env.replay()
    for seed in (dealt.seed, dealt.seed.hex()):
        env.reset()
        env.reset(seed=seed)
        assert env.replay() == dealt


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seat": 0}, "needs an `opponent`"),
        ({"opponent": "random", "seat": 2}, "from 0 to 1"),
        ({"opponent": ["random", "random"]}, "one for each other seat"),
        ({"cards": "missing.csv"}, "cannot read missing.csv"),
    ],
)
def test_a_wrong_argument_is_refused_by_cause(arguments, cause):
    with pytest.raises(GameError, match=cause):
        zoo.env("arcomage", **arguments)


def test_from_a_replay_the_agent_gets_the_seat_that_moves():
    env = zoo.gym_env("tic-tac-toe", opponent="random")
    env.reset(seed=0)
    finish(env)
    replay = env.replay()
    seats = [env.reset(options={"replay": replay, "turn": turn})[1]["seat"] for turn in range(5)]
    assert seats == [0, 1, 0, 1, 0]
    for bad, cause in ({"turn": "2"}, "whole number"), ({"replay": None}, "file's path"):
        with pytest.raises(GameError, match=cause):
            env.reset(options={"replay": replay} | bad)
