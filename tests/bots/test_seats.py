"""The built-in bots with more than two seats, with moves at once, and with seats that are out."""

from collections import Counter

import pytest
from msgspec.structs import replace

from duelhall import BotError
from duelhall.jobs import decide
from duelhall.loader import load_bot
from duelhall_bots import Equilibrium, Mcts, Minimax, sampling_bot
from duelhall_bots.baselines import native_policy
from duelhall_bots.new_bots import write_bot
from duelhall_bots.rulebase.bot import from_script
from duelhall_bots.rulebase.check import check
from duelhall_bots.rulebase.parser import parse
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.search_bot import sample_states
from duelhall_bots.search.steps import Seating
from duelhall_games import (
    Evaluator,
    FastChance,
    Game,
    Result,
    Seats,
    SimultaneousState,
    State,
    Unsupported,
    game_ids,
    load_game,
    ranks_by_score,
    sole_winner,
)
from duelhall_games.play import Play
from duelhall_lab import duel
from tests.support.seat_games import Auction, Hoard

GOOFSPIEL, RPS = load_game("goofspiel"), load_game("rock-paper-scissors")
BOTS = ["novice", "greedy", "rulebase", "minimax", "mcts", "equilibrium"]


class MaxN(Minimax):
    paranoid = False


class TreeState(SimultaneousState):
    """A node is the seats' final scores, or its movers and the node after each of their steps."""

    def __init__(self, node, turn=0):
        self.node, self.turn = node, turn
        is_over = isinstance(node, list)
        self.to_move = 0 if is_over else node[0][0]
        self.result = Result(sole_winner(self.ranks()), "points") if is_over else None

    def movers(self):
        return [0] if self.result else list(self.node[0])

    def moves_for(self, seat):
        steps = () if self.result else self.node[1]
        return sorted({ord(step[self.movers().index(seat)]) for step in steps})

    def play_step(self, moves, chance, events=None):
        self.__init__(self.node[1]["".join(map(chr, moves))], self.turn + 1)

    def move_name(self, move):
        return chr(move)

    def stand_in_move(self, seat, chance):
        return "a"

    def ranks(self):
        return ranks_by_score(self.node)

    def copy(self):
        return TreeState(self.node, self.turn)

    def position(self):
        return {"node": self.node}


class Even(Evaluator):
    def value(self, state, seat):
        return 0


class TreeGame(Game):
    id, title, engine, seats = "tree", "Tree", 1, Seats(2, 4)

    def new_state(self, options, decks, chance):
        raise NotImplementedError

    def from_position(self, position, options):
        return TreeState(position["node"])

    def view(self, position, seat, options):
        return position

    def sample(self, view, seen, options, chance):
        return TreeState(view["node"])

    def evaluator(self):
        return Even()


def tree(node, seats):
    return Play.from_position(TreeGame(TreeGame.default_rules()), {}, {"node": node}, b"", seats)


def deal(game, seats):
    return Play.deal(game, game.options(), [None] * seats, b"secret")


def script_bot(text):
    return from_script(parse(text), "test")


def play_best_bot():
    return script_bot("(defrule => (play-best))")


def moves_of(source, turns):
    bot = load_bot(source)
    return {decide(bot, turn).move for turn in turns}


def move_of(source, turn):
    return moves_of(source, [turn]).pop()


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize(
    ("game_id", "seats"), [("goofspiel", 4), ("token-battle", 4), ("rock-paper-scissors", 2)]
)
def test_a_bot_plays_every_seat_before_and_after_one_leaves(turn_of, name, game_id, seats):
    play, bot, moved = deal(load_game(game_id), seats), load_bot(name), []
    for number in range(7):
        if number == 2 and seats > 2:
            play = play.without(1, "resignation")
        moved.append(seat := play.movers[-1])
        play = play.after(decide(bot, turn_of(play, seat, nodes=30)).move, seat)
    assert set(moved) >= set(range(seats)) - {1}


@pytest.mark.parametrize("bot", ["greedy", "minimax", "mcts", MaxN, play_best_bot])
def test_a_bot_plays_for_second_place_when_the_first_is_gone(turn_of, bot):
    play = tree(((2,), {"a": [3, 2, 1], "b": [3, 1, 2], "c": [2, 3, 1]}), 3)
    assert moves_of(bot, [turn_of(play, 2, seed=seed) for seed in range(5)]) == {"b"}


# After `a`, seat 1 can win and leave seat 0 second, or spoil both their games.
TRUST = ((0,), {"a": ((1,), {"a": [3, 4, 1, 2], "b": [1, 2, 3, 4]}), "b": [2, 1, 3, 4]})


@pytest.mark.parametrize(("bot", "move"), [(Minimax, "b"), (MaxN, "a"), (Mcts, "a")])
def test_only_the_paranoid_search_expects_a_rival_to_hurt_itself(turn_of, bot, move):
    assert move_of(bot, turn_of(tree(TRUST, 4), 0)) == move


@pytest.mark.parametrize("bot", [Minimax, MaxN, Mcts])
def test_a_search_expects_the_stand_in_s_move_from_a_seat_that_is_out(turn_of, bot):
    risky = ((1,), {"a": [4, 1, 2, 3], "b": [1, 4, 2, 3]})
    play = tree(((0,), {"a": risky, "b": [3, 1, 2, 4]}), 4)
    assert move_of(bot, turn_of(play, 0)) == "b"
    assert move_of(bot, turn_of(play.without(1, "timeout"), 0)) == "a"


@pytest.mark.parametrize("bot", ["greedy", "minimax", "mcts", "equilibrium", play_best_bot])
def test_beating_a_seat_that_is_out_is_worth_nothing(turn_of, bot):
    play = tree(((0,), {"a": [3, 1, 4, 2], "b": [3, 4, 1, 2], "c": [2, 1, 3, 4]}), 4)
    turns = [turn_of(play.without(1, "timeout"), 0, seed=seed) for seed in range(5)]
    assert moves_of(bot, turns) == {"b"}


def test_a_lead_over_a_seat_that_is_out_is_no_lead():
    class Leads(Evaluator):
        def value(self, state, seat):
            return [2, 4, -6][seat]

    state = State()
    state.result = None
    assert OutcomeEvaluator(Leads(), Seating(3)).value(state, 0) > 0
    assert OutcomeEvaluator(Leads(), Seating(3, frozenset([2]))).value(state, 0) < 0


@pytest.mark.parametrize("bot", ["greedy", "minimax", "mcts", "equilibrium", play_best_bot])
def test_a_bot_finds_its_own_dominant_move_among_moves_at_once(turn_of, bot):
    steps = {"ax": [1, 0], "bx": [1, 0], "ay": [0, 1], "by": [0, 0], "az": [1, 0], "bz": [1, 0]}
    play = tree(((0, 1), steps), 2)
    turns = [turn_of(play, seat, seed=seed) for seat in (0, 1) for seed in range(3)]
    assert moves_of(bot, turns) == {"b", "y"}


@pytest.mark.parametrize("bot", [Minimax, Mcts])
def test_a_search_passes_from_a_lone_move_to_moves_at_once(turn_of, bot):
    won = ((0, 1), {"aa": [1, 0], "ab": [1, 0]})
    assert move_of(bot, turn_of(tree(((0,), {"a": [0, 1], "b": won}), 2), 0)) == "b"


@pytest.mark.parametrize("bot", [Mcts, Equilibrium])
def test_random_playouts_stand_in_for_an_evaluator(turn_of, monkeypatch, bot):
    monkeypatch.delattr(TreeGame, "evaluator")
    won = ((1, 2), {"aa": [1, 2, 3], "ab": [2, 1, 3]})
    lost = ((1, 2), {"aa": [3, 2, 1], "ab": [2, 3, 1]})
    play = tree(((0, 2), {"aa": lost, "ba": lost, "ab": won, "bb": won}), 3)
    assert moves_of(bot, [turn_of(play, 2, seed=seed) for seed in range(5)]) == {"b"}


def test_random_playouts_stop_with_the_budget(turn_of, monkeypatch):
    monkeypatch.setattr(type(RPS), "has_evaluator", False)
    steps, play_step = [], type(deal(RPS, 2).state).play_step
    monkeypatch.setattr(
        type(deal(RPS, 2).state), "play_step", lambda *given: steps.append(play_step(*given))
    )
    for bot in (Mcts, Equilibrium):
        steps.clear()
        move_of(bot, turn_of(deal(RPS, 2), 0, nodes=20))
        assert 20 <= len(steps) < 25


def test_equilibrium_mixes_as_the_matrix_says(turn_of):
    # A win and a loss in the first row, and a loss and a draw in the second: one third, two thirds.
    play = tree(((0, 1), {"aa": [1, 0], "ab": [0, 1], "ba": [0, 1], "bb": [0, 0]}), 2)
    bot = Equilibrium()
    choices = Counter(bot.choose(turn_of(play, 0, seed=seed)) for seed in range(90))
    assert {(choice.move, choice.note) for choice in choices} == {
        ("a", "played 33% of the time, chance 0.33"),
        ("b", "played 67% of the time, chance 0.33"),
    }
    assert 18 <= sum(count for choice, count in choices.items() if choice.move == "a") <= 42


@pytest.mark.parametrize("wins", [(0, 0), (5, 4), (0, 1), (90, 0)])
@pytest.mark.parametrize("rounds_played", [90, 99])
def test_equilibrium_favours_no_throw_at_any_score(turn_of, wins, rounds_played):
    play = deal(RPS, 2)
    play = replace(play, state=type(play.state)(100, rounds_played, wins))
    bot, turn = Equilibrium(), turn_of(play, 1)
    turn.view["recent"] = ["r" * rounds_played] * 2
    choices = [bot.choose(turn) for _ in range(15)]
    assert {choice.move for choice in choices} == {"rock", "paper", "scissors"}


@pytest.mark.parametrize("name", ["random", "greedy"])
def test_a_native_policy_chooses_among_the_given_seat_s_moves(name):
    state = deal(GOOFSPIEL, 3).state
    state.prizes, state.hands = [1], [[1, 2], [3, 4], [5, 6]]
    policy = native_policy(name, GOOFSPIEL, 3)
    for seat, hand in enumerate(state.hands):
        assert policy(state, FastChance(0), seat) in hand


@pytest.fixture
def with_test_games(monkeypatch):
    """Install Auction, which has no evaluator, and Hoard, which has no `sample` either."""
    games = {game.id: game for game in [*map(load_game, game_ids()), Auction(), Hoard()]}
    monkeypatch.setattr(sampling_bot, "installed_games", lambda: list(games.values()))
    monkeypatch.setattr(sampling_bot, "game_ids", lambda: list(games))
    for module in ("rulebase.scope", "new_bots"):
        monkeypatch.setattr(f"duelhall_bots.{module}.load_game", games.__getitem__)
    for name in ("scope.game_ids", "scope.all_game_ids", "bot.game_ids"):
        monkeypatch.setattr(f"duelhall_bots.rulebase.{name}", lambda: list(games))


@pytest.mark.parametrize("name", BOTS)
def test_a_bot_leaves_out_the_games_that_lack_what_it_needs(with_test_games, name):
    bot = load_bot(name)
    needs_evaluator = name in ("novice", "greedy", "minimax")
    assert {"auction", "hoard", "checkers"} & set(bot.games) == (
        {"checkers"} if needs_evaluator else {"checkers", "auction"}
    )
    assert bot.declined_games()["hoard"].startswith("that game has no `sample`")
    if needs_evaluator:
        assert bot.declined_games()["auction"] == "that game has no `evaluator`"


def test_a_bot_that_plays_every_installed_game_lists_none():
    assert load_bot("minimax").games is None


def test_a_search_with_its_own_evaluator_needs_none_from_the_game(with_test_games, turn_of):
    class Own(Minimax):
        def evaluator(self, game):
            return Even()

    assert "auction" in Own().games
    assert move_of(Own, turn_of(deal(Auction(), 3), 0, nodes=20)).startswith("say:")
    with pytest.raises(Unsupported, match="does not play auction: that game has no `evaluator`"):
        Minimax().tune(Auction(), {})


def test_a_script_is_told_what_a_game_lacks(with_test_games):
    (problem,) = check(b"(game auction) (defrule => (play-best))")[1]
    assert "auction has no `evaluator`" in problem.line("a")
    with pytest.raises(BotError, match="hoard has no `sample`"):
        script_bot("(game hoard) (defrule => (play))")
    assert {"auction", "hoard"} & set(script_bot("(defrule => (play))").games) == {"auction"}
    assert "auction" not in script_bot("(defrule => (play-best))").games


@pytest.mark.parametrize(
    ("game", "suffix"),
    [
        (GOOFSPIEL, "py"),
        (GOOFSPIEL, "rules"),
        (Auction(), "py"),
        (Auction(), "rules"),
        (Hoard(), "py"),
    ],
    ids=lambda value: getattr(value, "id", value),
)
def test_a_starter_plays_a_match_of_three(with_test_games, turn_of, tmp_path, game, suffix):
    bot, play = load_bot(str(write_bot(tmp_path / f"mine.{suffix}", game.id))), deal(game, 3)
    assert bot.games == (game.id,)
    while not play.result:
        seat = play.movers[-1]
        turn = turn_of(play, seat, seed=seat)
        play = play.after(decide(bot, turn).move if seat == 1 else turn.legal[0], seat)


def test_a_duel_names_what_one_of_openspiel_s_games_lacks():
    pytest.importorskip("pyspiel")
    with pytest.raises(BotError, match="does not play spiel-chess: that game has no `evaluator`"):
        duel("spiel-chess", "minimax", "random", games=2, jobs=0)


def test_a_search_never_takes_kuhn_poker_s_hidden_card_for_known(turn_of):
    pytest.importorskip("pyspiel")
    play = deal(load_game("spiel-kuhn_poker"), 2)
    assert not any(sample_states(turn_of(play, 0, seed=seed)).is_certain for seed in range(30))
