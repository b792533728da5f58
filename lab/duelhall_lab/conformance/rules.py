"""Checks of a game's moves, endings and declarations. Each docstring is what a report says."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from duelhall_games import (
    BadOptions,
    BadRules,
    Chance,
    FastChance,
    IllegalMove,
    KeyedChance,
    SimultaneousState,
    State,
    game_from_rules,
)
from duelhall_games.play import DEPARTURES, Play
from duelhall_lab.conformance.sampling import (
    ContractError,
    NotApplicableError,
    Sample,
    after_step,
    moves_of_other_movers,
    play_on,
    random_moves,
    require,
    spread,
)
from duelhall_lab.conformance.secrets import messages_of
from duelhall_protocol.messages import MAX_SEATS

_MAX_SEEN_BYTES = 1200
_MAX_MOVES_TRIED = 200


def declarations(sample: Sample) -> None:
    """Its seats are from 2 to 8, unknown options are refused, and its rules rebuild it."""
    game = sample.game
    require(2 <= game.seats.least <= game.seats.most <= MAX_SEATS, f"it seats {game.seats}")
    for options in [{"no-such": "x"}, *({name: "x"} for name in game.option_choices())]:
        _require_refusal(BadOptions, partial(game.options, options), f"the options {options}")
    rebuilt = game_from_rules(json.loads(json.dumps(game.rules)))
    require(rebuilt.rules_hash == game.rules_hash, "its rules document does not rebuild it")
    other_engine = {**game.rules, "engine": 99}
    _require_refusal(BadRules, partial(game_from_rules, other_engine), "another engine's rules")


def endings(sample: Sample) -> None:
    """Games end under every option and number of seats, with ranks that fit the result."""
    for plays in (*sample.usual_games, *sample.other_games):
        last = plays[-1]
        messages_of(last)  # This checks the result and the ranks.
        require(last.state.result and last.state.result.reason, "a game ended with no reason")
        require(not last.state.legal(), "there are legal moves after the result")
        require(last.state.turn == len(plays) - 1, "`turn` is not the number of steps made")
        for play in plays[:-1]:
            movers = play.state.movers()
            require(movers == sorted(set(movers)), f"the movers {movers} are not in order")
            require(movers[0] == play.state.to_move, "`to_move` is not the first of the movers")
            require(movers == play.movers, "a seat that is eliminated is among the movers")
            if problem := sample.game.broken_invariant(play.state):
                raise ContractError(problem)


def guide(sample: Sample) -> None:
    """The guide has words for each ending."""
    if not (text := sample.game.guide()):
        raise NotApplicableError("guide")
    for *_, last in (*sample.usual_games, *sample.other_games):
        assert last.result
        words = text.get("endings", {}).get(last.result.reason, "")
        require(words.format(winner="A", loser="B"), f"`endings` lacks {last.result.reason!r}")


def legal_moves(sample: Sample) -> None:
    """Every legal move can be made on a copy, has events, and leaves the original alone."""
    for play in _running(sample)[::5]:
        before, moves = play.state.position(), random_moves(play, FastChance(play.turn))
        for seat in moves:
            legal, labels = play.state.legal_for(seat), play.state.labels_for(seat)
            require(len(set(legal)) == len(legal), "a legal move is listed twice")
            require(not DEPARTURES.keys() & legal, "a move has a name that logs use for leaving")
            require(labels is None or len(labels) == len(legal), "the labels do not fit the moves")
            for move in spread(legal, _MAX_MOVES_TRIED):
                after = play.state.copy()
                events = after.apply_step(list((moves | {seat: move}).values()), FastChance(0))
                require(after.turn == play.state.turn + 1, f"{move} does not raise `turn` by one")
                is_typed = events and all(isinstance(each.get("type"), str) for each in events)
                require(is_typed, f"{move} has no events, or one without a `type`")
                require(json.loads(json.dumps(events)) == events, f"{move}'s events are not JSON")
        require(play.state.position() == before, "a move on a copy has changed the original")


def events(sample: Sample) -> None:
    """A move does the same by its number, without events, as by its name."""
    for play in _running(sample):
        state = play.state
        options = [numbers_for(state, seat) for seat in state.movers()]
        for index in spread(range(0, max(map(len, options)), 17), 10):
            moves = [numbers[index % len(numbers)] for numbers in options]
            by_number, by_name = state.copy(), state.copy()
            play_numbers(by_number, moves, FastChance(0))
            by_name.apply_step(names := list(map(state.move_name, moves)), FastChance(0))
            require(
                (by_number.position(), by_number.result) == (by_name.position(), by_name.result),
                f"{', '.join(names)} does something else when no events are wanted",
            )


def illegal_names(sample: Sample) -> None:
    """A move with another name is refused, and changes nothing."""
    known = sorted({move for play in sample.plays for move in play.state.legal()})
    wrong = {*spread(known[::3], _MAX_MOVES_TRIED), "", "pass", known[0] + " ", "\0"}
    for play in (*sample.plays[::9], sample.plays[-1]):
        state, chance = play.state.copy(), KeyedChance(b"secret")
        others = moves_of_other_movers(state)
        for move in wrong - set(state.legal()):
            step = partial(state.apply_step, [move, *others], chance)
            _require_refusal(IllegalMove, step, f"the move {move!r}")
        is_same = (state.position(), chance.draws) == (play.state.position(), 0)
        require(is_same, "a refused move has changed the state, or drawn on chance")


def illegal_numbers(sample: Sample) -> None:
    """A move with another number is refused, and changes nothing."""
    for play in sample.plays[::25]:
        state = play.state.copy()
        others = [(numbers_for(state, seat) or [0])[0] for seat in state.movers()[1:]]
        for move in {*range(-3, 300), 2**31 - 1, -(2**31)} - set(state.moves()):
            step = partial(play_numbers, state, [move, *others], FastChance(0))
            _require_refusal(IllegalMove, step, f"the move number {move}")
        require(state.position() == play.state.position(), "a refused move has changed the state")


def repeatability(sample: Sample) -> None:
    """The same moves and the same chance give the same game, as a stored match needs."""
    for plays in sample.usual_games:
        again = replace(plays[0], state=plays[0].state.copy())
        for play in plays[1:]:
            assert play.last
            made = play.last.get("moves", [play.last])
            again = after_step(again, {each["seat"]: str(each["move"]) for each in made})
            require(again.last == play.last, "its events differ; take all luck from `chance`")
        is_same = again.state.position() == plays[-1].state.position()
        require(is_same, "it ends differently; take all luck from `chance`")
    deals = [sample.usual_games[0][0], Sample(sample.game, sample.seed).usual_games[0][0]]
    is_same = deals[0].state.position() == deals[1].state.position()
    require(is_same, "it is dealt differently; take all luck from `chance`")


def departures(sample: Sample) -> None:
    """The others can play on to the end when a seat resigns."""
    if sample.game.seats.most < 3:
        raise NotApplicableError("third seat")
    for plays in sample.usual_games:
        for play in spread(plays[:-1], 3) if plays[0].seat_count > 2 else ():
            for seat in {play.movers[0], play.seat_count - 1} - {each.seat for each in play.out}:
                for later in play_on(play.without(seat, "resignation"), FastChance(play.turn)):
                    if problem := sample.game.broken_invariant(later.state):
                        raise ContractError(f"after seat {seat} has resigned, {problem}")
                messages_of(later)


def cards(sample: Sample) -> None:
    """No card appears or disappears."""
    if "cards" not in sample.game.rules:
        raise NotApplicableError("cards")
    ids = {card["id"] for card in sample.game.rules["cards"]}

    def cards_in(play: Play) -> Counter[str]:
        # An id may also name something else, such as a kind of token, so only lists count.
        lists = [part for part in play.state.position().values() if isinstance(part, list)]
        return Counter(text for text in _strings_in(lists) if text in ids)

    for plays in sample.usual_games:
        first, *later = map(cards_in, plays)
        require(first and all(each == first for each in later), "the position's cards change")


def seen(sample: Sample) -> None:
    """What has been seen stays small."""
    size = max(len(json.dumps(play.seen)) for play in sample.plays)
    require(size < _MAX_SEEN_BYTES, f"`remember` keeps {size} bytes, which every state repeats")


def evaluator(sample: Sample) -> None:
    """The evaluator gives one seat what it takes from the others."""
    if not sample.game.has_evaluator:
        raise NotApplicableError("evaluator")
    judge = sample.game.evaluator()
    for play in sample.plays:
        values = [judge.value(play.state, seat) for seat in range(play.seat_count)]
        is_zero = abs(sum(values)) <= 1e-6 * max(1e-6, *map(abs, values))
        require(is_zero, f"the seats' values, {values}, do not add up to 0")


def numbers_for(state: State, seat: int) -> list[int]:
    return state.moves_for(seat) if isinstance(state, SimultaneousState) else state.moves()


def play_numbers(state: State, moves: list[int], chance: Chance) -> None:
    """Make a step by its moves' numbers, without events, as a search does."""
    if isinstance(state, SimultaneousState):
        state.play_step(moves, chance)
    else:
        state.play(moves[0], chance)


def _running(sample: Sample) -> list[Play]:
    return [play for play in sample.plays if not play.result]


def _require_refusal(refusal: type[Exception], call: Callable[[], object], what: str) -> None:
    with suppress(refusal):
        call()
        raise ContractError(f"{what} did not raise {refusal.__name__}")


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(part)
    elif isinstance(value, str):
        yield value
