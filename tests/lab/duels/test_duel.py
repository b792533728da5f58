"""`duel`, with its bots in this process."""

import copy
from dataclasses import asdict, replace
from functools import partial

import pytest

from duelhall import Bot, BotError, Choice, DuelhallError, Resign, Turn
from duelhall_games import game_ids, load_game
from duelhall_lab import Interrupted, Sprt, duel
from duelhall_server.matches.log import Player, Setup
from duelhall_server.matches.match import Match

STARTER = load_game("token-battle").decks.starter()


class FunctionBot(Bot):
    def __init__(self, choose):
        self.choose = choose

    def choose(self, turn):
        raise NotImplementedError


def bot(choose):
    return partial(FunctionBot, choose)


def games_of(*arguments, **terms):
    played = []
    report = duel(*arguments, **{"jobs": 0, **terms}, on_game=lambda game, _: played.append(game))
    return report, played


@pytest.mark.parametrize("game_id", game_ids())
def test_a_bot_is_told_just_what_the_server_would_tell_it(game_id):
    game, turns = load_game(game_id), {}

    def record(turn):
        turns[turn.turn, turn.seat] = replace(turn, rng=None)
        return turn.rng.choice(turn.legal)

    _, (played,) = games_of(game, bot(record), bot(record), games=1, opening=0)
    replay = played.replay
    players = tuple(map(Player, (0, 1), replay.players, ("", ""), replay.decks))
    seed = replay.seed.hex()
    setup = Setup("duel-1", game.id, game.rules_hash, replay.options, players, seed, "", None)
    match = Match.deal(game, setup)
    extras = {"rules_document": game.rules, "memory": {}, "rng": None, "budget": 0.1}
    for step, move in zip(replay.verified(game)[1:], replay.moves, strict=True):
        if not match.play.pending:
            for seat in match.play.movers:
                told = Turn.from_state(match.state_for(seat, 0), **extras, nodes=20_000)
                assert turns.pop((match.turn, seat)) == told
        match = match.move(step.seat, match.turn, move, None, 0).match
    assert not turns
    assert match.ending.result == played.result


@pytest.mark.parametrize("game_id", ["arcomage", "token-battle"])
def test_each_deal_is_played_from_both_seats(game_id):
    _, played = games_of(game_id, "random", "novice", games=4)
    game = load_game(game_id)
    deals = [one.replay.verified(game)[0].state.position() for one in played]
    assert deals[0] == deals[1] != deals[2] == deals[3]
    assert [one.replay.players[0] for one in played] == ["random", "novice"] * 2


def test_a_pair_shares_its_random_opening():
    _, played = games_of("tic-tac-toe", "random", "random", games=4, opening=3)
    openings = [one.replay.moves[:3] for one in played]
    assert openings[0] == openings[1] != openings[2] == openings[3]


def test_wins_are_counted_by_bot_and_not_by_seat():
    report = duel("tic-tac-toe", bot(lambda turn: Resign()), "random", games=5, jobs=0)
    assert (report.wins, report.draws, report.faults) == ([0, 5], 0, [0, 0])
    assert (report.pairs, report.score) == ([2, 0, 0, 0, 0], 0)
    facts = report.as_json()
    assert [seat["wins"] for seat in facts["by_seat"]] == [[0, 3], [0, 2]]
    assert facts["elo"] is None


class RememberingBot(Bot):
    def __init__(self):
        self.turns = []

    def choose(self, turn):
        self.turns.append(turn.turn)
        turn.memory.setdefault("turns", []).append(turn.turn)
        assert self.turns == turn.memory["turns"] == list(range(turn.seat, turn.turn + 1, 2))
        return turn.legal[0]


def test_memory_lasts_for_a_game_and_nothing_reaches_its_mirror():
    given = RememberingBot()
    report = duel("tic-tac-toe", RememberingBot, given, games=4, jobs=0)
    assert (report.games, report.faults, given.turns) == (4, [0, 0], [])


def test_a_bot_that_changes_what_it_is_given_changes_nothing():
    def mutate_everything(turn):
        move, pristine = turn.legal[0], turn.rules_document == rules
        for part in (turn.view["stacks"][turn.seat], turn.rules_document["cards"], turn.legal):
            part.clear()
        for part in (turn.seen, turn.info, turn.last, turn.options, turn.view["board"]):
            (part or {}).clear()
        return move if pristine else Resign()

    rules = copy.deepcopy(load_game("token-battle").rules)
    _, (mutated,) = games_of("token-battle", bot(mutate_everything), "greedy", games=1)
    _, (clean,) = games_of("token-battle", bot(lambda turn: turn.legal[0]), "greedy", games=1)
    assert mutated.replay == clean.replay


def test_the_budget_and_the_options_reach_the_bot():
    def note(**terms):
        reporter = bot(lambda t: Choice(t.legal[0], f"{t.nodes} {t.budget} {t.options['stacks']}"))
        return games_of("token-battle", reporter, "random", games=1, **terms)[1][0].replay.notes[0]

    assert note(nodes=7) == "7 0.1 hidden"
    assert note(move_ms=60_000, options={"stacks": "open"}) == "None 60.0 open"


def test_a_chosen_deck_follows_its_bot():
    class DeckChooser(RememberingBot):
        def choose(self, turn):
            return Resign()

        def choose_deck(self, game):
            return [stack[::-1] for stack in STARTER[:1]] + STARTER[1:]

    _, played = games_of("token-battle", DeckChooser, "random", games=2, decks=("own", "starter"))
    own = DeckChooser().choose_deck("token-battle")
    assert [one.replay.decks for one in played] == [[own, STARTER], [STARTER, own]]


def test_the_sprt_stops_after_the_first_pair_that_settles_it():
    sprt = Sprt(0, 100)
    ahead = duel("tic-tac-toe", "greedy", "random", games=1000, sprt=sprt, jobs=0)
    behind = duel("tic-tac-toe", "random", "greedy", games=1000, sprt=sprt, jobs=0)
    assert (ahead.verdict, behind.verdict, ahead.games % 2) == ("H1", "H0", 0)
    short = duel("tic-tac-toe", "greedy", "random", games=ahead.games - 2, sprt=sprt, jobs=0)
    assert short.verdict is None
    assert short.as_json()["sprt"].items() > asdict(sprt).items()


def test_ctrl_c_keeps_the_games_so_far():
    def interrupt(turn):
        if turn.match == "duel-4":
            raise KeyboardInterrupt
        return turn.legal[0]

    with pytest.raises(Interrupted) as stopped:
        duel("tic-tac-toe", bot(interrupt), "random", games=10, jobs=0)
    assert stopped.value.report.games == 3


def test_a_repeated_fault_is_reported_three_times_and_counted_always(caplog):
    report = duel("tic-tac-toe", "random", bot(lambda turn: "z9"), games=9, jobs=0)
    assert (report.wins, report.faults) == ([9, 0], [0, 9])
    assert caplog.text.count("`choose` returned 'z9'") == 3


@pytest.mark.parametrize(
    ("game", "first", "terms", "cause"),
    [
        ("chess", "random", {}, "there is no game 'chess'"),
        ("arcomage", "nobody", {}, "there is no bot 'nobody'"),
        ("token-battle", "axes", {}, "axes does not play token-battle"),
        ("arcomage", "random", {"nodes": 1, "move_ms": 1}, "not both"),
        ("arcomage", "random", {"options": {"tavern": "moon"}}, "tavern cannot be 'moon'"),
        ("arcomage", "random", {"decks": ("starter", "random")}, "bring no deck"),
        ("token-battle", "random", {"decks": ([["x"]], "random")}, "cannot be played"),
        ("token-battle", "random", {"decks": ("mine", "random")}, "not 'mine'"),
    ],
)
def test_bad_terms_are_refused_by_cause(game, first, terms, cause):
    with pytest.raises(DuelhallError, match=cause):
        duel(game, first, "random", games=2, jobs=0, **terms)


def test_a_bot_that_cannot_reach_a_worker_is_refused():
    with pytest.raises(BotError, match="must pickle"):
        duel("arcomage", bot(lambda turn: turn.legal[0]), "random", games=2)
