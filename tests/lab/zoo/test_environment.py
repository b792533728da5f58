"""The PettingZoo environments, and `PolicyBot`."""

import copy
import pickle
import subprocess
import sys
import zlib
from dataclasses import replace

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

from duelhall_games import Encoding, GameError, IllegalMove, game_ids, load_game
from duelhall_lab import duel, zoo
from tests.support.nim import Nim
from tests.support.playing import turn_at
from tests.support.seat_games import Hoard

# PettingZoo's own board games are excused from these by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation space for each agent probably",
    "ignore:.*numpy array is all zeros",
    "ignore:Observation is a single number",
)


class Sticks(Encoding):
    shape, actions = (2,), 3

    def observe(self, view, seen, seat, begun):
        return [view["sticks"] / 13, seat]

    def actions_of(self, move, seat):
        return (int(move) - 1,)


class EncodedNim(Nim):
    def encoding(self, options):
        return Sticks()


class Hoards(Encoding):
    shape, actions = (1,), 3

    def observe(self, view, seen, seat, begun):
        return [view["hoards"][seat] / 4]

    def actions_of(self, move, seat):
        return (["fold", "add:1", "add:2"].index(move),)


class EncodedHoard(Hoard):
    def encoding(self, options):
        return Hoards()


def policy(observation):
    """Choose a legal action by a hash, so that any change in the observation may change it."""
    allowed = np.flatnonzero(observation["action_mask"])
    return allowed[zlib.crc32(observation["observation"].tobytes()) % len(allowed)]


def play_out(env):
    """Play to the end, and return what the policy was shown and each agent's reward."""
    shown, rewards = [], {}
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, _ = env.last()
        if not over:
            shown.append(observation)
        env.step(None if over else policy(observation))
    return shown, rewards


@pytest.mark.parametrize("game", [*game_ids(), EncodedNim()], ids=lambda g: getattr(g, "id", g))
def test_pettingzoos_own_tests(game):
    api_test(zoo.env(game), num_cycles=200)
    seed_test(lambda: zoo.env(game), num_cycles=50)


@pytest.mark.parametrize(
    ("game", "seats"), [("goofspiel", 4), ("token-battle", 3), (EncodedHoard(), 5), ("checkers", 2)]
)
def test_pettingzoos_own_tests_of_both_apis(game, seats):
    api_test(zoo.env(game, seats=seats), num_cycles=15)
    parallel_api_test(zoo.parallel_env(game, seats=seats), num_cycles=30)
    parallel_seed_test(lambda: zoo.parallel_env(game, seats=seats))


def test_no_observation_changes_while_a_move_waits_and_a_copy_keeps_that_move():
    def after_first_bid(bid):
        env = zoo.env("goofspiel", seats=3)
        env.reset(seed=0)
        env.step(bid)
        return pickle.loads(pickle.dumps(env))

    low, high = after_first_bid(0), after_first_bid(12)
    np.testing.assert_equal(*([env.observe(a) for a in env.agents] for env in (low, high)))
    high.step(1)
    high.step(2)
    assert high.unwrapped.replay().moves == ["bid:13", "bid:2", "bid:3"]


def test_rewards_go_by_rank_and_an_eliminated_agent_has_its_own_at_once():
    env, rewards = zoo.parallel_env(EncodedHoard(), seats=3), []
    env.reset()
    for seat, action in [(0, 0), (1, 1), (2, 2), (1, 1), (2, 2)]:
        _, reward, over, _, infos = env.step({f"player_{seat}": action})
        rewards.append(
            [(agent, reward[agent], infos[agent]["rank"]) for agent in over if over[agent]]
        )
    assert rewards == [[("player_0", -1, 3)], [], [], [], [("player_1", 0, 2), ("player_2", 1, 1)]]


def test_a_parallel_agent_that_ignores_its_mask_takes_the_last_rank():
    env = zoo.parallel_env("goofspiel", seats=3)
    env.reset()
    env.step({"player_0": 0, "player_1": 1, "player_2": 2})
    _, rewards, _, _, infos = env.step({"player_0": 1, "player_1": 1, "player_2": 3})
    assert (rewards["player_1"], infos["player_1"]["rank"]) == (-1, 3)
    assert env.agents == ["player_0", "player_2"]
    assert env.replay().verified(load_game("goofspiel"))[-1].turn == 2


@pytest.mark.parametrize("second", [{"player_1": 7}, {}])
def test_a_parallel_step_with_one_bad_action_changes_nothing(second):
    env = zoo.parallel_env("rock-paper-scissors")
    env.reset()
    with pytest.raises(IllegalMove, match="action"):
        env.step({"player_0": 0, **second})
    env.step({"player_0": 1, "player_1": 2})
    assert env.replay().moves == ["paper", "scissors"]


@pytest.mark.parametrize("game_id", game_ids())
def test_the_winner_gets_1_and_the_loser_minus_1(game_id):
    env = zoo.env(game_id)
    env.reset(seed=1)
    _, rewards = play_out(env)
    winner = env.unwrapped.replay().verified(load_game(game_id))[-1].state.result.winner
    assert [rewards["player_0"], rewards["player_1"]] == {0: [1, -1], 1: [-1, 1], None: [0, 0]}[
        winner
    ]


@pytest.mark.parametrize(
    ("game_id", "options"),
    [(game_id, {}) for game_id in game_ids()]
    + [("token-battle", {"stacks": "open"}), ("arcomage", {"tavern": "mm7-harmondale"})],
)
def test_a_wrapped_policy_sees_and_does_what_it_would_in_the_environment(game_id, options):
    shown, played = [], []

    class Wrapped(zoo.PolicyBot):
        def act(self, observation):
            shown.append(observation)
            return policy(observation)

    terms = {"games": 1, "opening": 0, "jobs": 0, "options": options}
    duel(game_id, Wrapped, Wrapped, **terms, on_game=lambda game, _: played.append(game.replay))
    (replay,) = played
    env = zoo.env(game_id, options=options)
    env.reset(options={"replay": replay})
    np.testing.assert_equal(play_out(env)[0], shown)
    assert env.unwrapped.replay().moves == replay.moves
    assert env.unwrapped.replay().result == replay.result


def test_an_observation_holds_no_hidden_stack():
    rules = load_game("token-battle").decks
    own = rules.starter()
    other = [own[0], *own[:0:-1]]

    def first_observation(enemy, stacks):
        env = zoo.env("token-battle", options={"stacks": stacks}, decks=(own, enemy))
        env.reset(seed=0)
        return env.observe("player_0")["observation"].tolist()

    assert first_observation(own, "hidden") == first_observation(other, "hidden")
    assert first_observation(own, "open") != first_observation(other, "open")


def test_an_observation_holds_no_hidden_hand():
    env = zoo.env("arcomage")
    env.reset(seed=0)
    before = [env.observe(agent)["observation"].tolist() for agent in env.agents]
    position = env.replay().end
    hand, deck = position["players"][1]["hand"], position["deck"]
    hand[:], deck[:6] = deck[:6], hand[:]
    state = env.state()
    env.reset(options={"replay": replace(env.replay(), start=position)})
    after = [env.observe(agent)["observation"].tolist() for agent in env.agents]
    assert after[0] == before[0]
    assert after[1] != before[1]
    assert state.tolist() == before[0] + before[1]
    assert env.state().tolist() == after[0] + after[1] and env.state() in env.state_space
    assert pickle.loads(pickle.dumps(env)).state().tolist() == env.state().tolist()


def test_the_numbers_of_tic_tac_toe():
    env = zoo.env("tic-tac-toe", render_mode="ansi")
    env.reset()
    env.step(1)
    env.step(8)
    seen = env.observe("player_0")
    assert np.argwhere(seen["observation"]).tolist() == [[0, 1, 0], [2, 2, 1]]
    assert seen["action_mask"].tolist() == [1, 0, 1, 1, 1, 1, 1, 1, 0]
    assert not env.observe("player_1")["action_mask"].any()
    assert env.render() == "3 . . o\n2 . . .\n1 . x .\n  a b c"


def test_a_capture_takes_an_action_for_each_hop():
    shown = []

    class Jumper(zoo.PolicyBot):
        def act(self, observation):
            shown.append(observation)
            return np.flatnonzero(observation["action_mask"])[-1]

    # White's 31 is square 2 from its own side. After one hop it may go on either way.
    turn = turn_at(load_game("checkers"), {"fen": "W:W31:B26,17,18"})
    assert sorted(turn.legal) == ["31x22x13", "31x22x15"]
    assert Jumper().choose(turn) == "31x22x13"
    assert [np.flatnonzero(one["action_mask"]).tolist() for one in shown] == [[5], [40, 41]]
    pieces = np.argwhere(shown[1]["observation"][..., :5]).tolist()
    assert pieces == [[2, 5, 0], [2, 5, 4], [3, 4, 2], [3, 6, 2]]


@pytest.mark.parametrize("action", [4, 9, -1, 1.0, None])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    env = zoo.env("tic-tac-toe")
    env.reset()
    env.step(4)
    with pytest.raises(IllegalMove, match="action"):
        env.step(action)
    env.step(0)
    assert env.unwrapped.replay().moves == ["b2", "a1"]


def test_a_policys_illegal_action_is_told_with_its_line(caplog):
    class Blind(zoo.PolicyBot):
        def act(self, observation):
            return 99

    assert duel("tic-tac-toe", Blind, "random", games=1, jobs=0).faults == [1, 0]
    line = Blind.act.__code__.co_firstlineno + 1
    assert f"test_environment.py, line {line}: action 99 is not legal" in caplog.text


def test_deals_differ_and_follow_from_the_seed():
    def deals(env, seed):
        env.reset(seed=seed)
        first = env.render()
        env.reset()
        return first, env.render()

    env = zoo.env("arcomage", render_mode="ansi")
    twin = pickle.loads(pickle.dumps(env))
    assert deals(env, 3) == deals(twin, 3)
    assert len({*deals(env, 3), *deals(env, 4)}) == 4


def test_a_game_without_an_encoding_is_refused():
    with pytest.raises(GameError, match="nim has no encoding"):
        zoo.env(Nim())


def test_a_wrong_number_of_seats_or_decks_is_refused():
    with pytest.raises(GameError, match="takes 2 to 4 players, not 5"):
        zoo.env("goofspiel", seats=5)
    with pytest.raises(GameError, match="each of the 3 seats"):
        zoo.parallel_env("token-battle", seats=3, decks=(None, None))


def test_only_the_environment_needs_the_extra():
    script = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
from duelhall_lab.zoo import PolicyBot, env
env("arcomage")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install 'duelhall[pettingzoo]'" in done.stderr.splitlines()[-1]


def play_on(env, steps):
    """Return what a fixed policy sees at each step, through the end and into the next deal."""
    seen = []
    for step in range(steps):
        if not env.agents:
            env.reset()
        observation, reward, over, _, _ = env.last()
        seen.append((env.agent_selection, observation["observation"].tobytes(), reward, over))
        allowed = np.flatnonzero(observation["action_mask"])
        env.step(None if over else allowed[step % len(allowed)])
    return seen


copiers = pytest.mark.parametrize(
    "copier", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)


@copiers
@pytest.mark.parametrize("game", game_ids())
def test_a_copy_goes_on_from_the_same_state_and_leaves_the_original_alone(game, copier):
    env = zoo.env(load_game(game))
    env.reset(seed=2)
    for steps in (5, 1, 1, 1, 1, 150):
        twin = copier(env)
        assert play_on(twin, steps) == play_on(env, steps)


@copiers
def test_a_copy_in_the_middle_of_a_capture_finishes_it(copier):
    env = zoo.env("checkers")
    env.reset(seed=0)
    while not (env.last()[0]["observation"][:, :, 4].any()):  # The plane of a piece in mid-jump.
        play_on(env, 1)
    assert play_on(copier(env), 3) == play_on(env, 3)
