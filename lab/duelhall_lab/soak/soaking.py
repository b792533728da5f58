"""Plays the games, and keeps a replay of any that breaks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from pydantic import BaseModel

from duelhall import BotError
from duelhall_bots.baselines import Policy, shortcut
from duelhall_games import Deck, FastChance, Json, KeyedChance, Options, Replay, State, dump_replay
from duelhall_lab.duels.contestant import name_of
from duelhall_lab.soak.checks import Broken, check_deeply, check_state
from duelhall_lab.table import Table
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, Player, described, lots, play_at, seed_for
from duelhall_lab.work.notebook import Notebook, Work

MOST_KEPT = 20


class Terms(NamedTuple):
    ground: Ground
    bots: list[Player]
    seed: int
    deep_every: int


class Breakage(BaseModel):
    game: int
    cause: str
    file: str


class Soak(Work, frozen=True):
    FILES: ClassVar = ()
    # It is run again because some code has changed.
    STANDS: ClassVar = False

    moves: int = 0
    broken: int = 0
    kept: list[Breakage] = []  # noqa: RUF012


class _Trial:
    """One game. Its options go round all that there are."""

    def __init__(self, terms: Terms, number: int) -> None:
        self._terms, self._game = terms, terms.ground.game
        self._seed = seed_for(terms.seed, number)
        self._is_deep = number % terms.deep_every == 0
        self._chance = FastChance(self._seed)
        self._secret = self._seed.to_bytes(8)
        self._bots = [terms.bots[(number + seat) % len(terms.bots)] for seat in (0, 1)]
        choices = self._game.option_choices().items()
        self._options: Options = {name: own[self._chance.below(len(own))] for name, own in choices}
        self._decks: list[Deck | None] = terms.ground.random_decks(self._seed + 1)
        self._start: State | None = None
        self.moves: list[int] = []
        self._table: Table | None = None

    def play(self) -> int:
        """Returns its length."""
        policies = [
            shortcut(bot, self._game) if isinstance(bot, str) else None for bot in self._bots
        ]
        if policies[0] and policies[1]:
            return self._play_directly([policies[0], policies[1]])
        self._table = table = Table(self._game, self._options, self._decks, self._secret)

        def watch(state: State) -> None:
            check_state(self._game, state, state.moves(), len(table.moves))
            if self._is_deep:
                self._check_deeply(state, len(table.moves))

        turns = play_at(table, self._terms.ground, self._bots, self._seed, watch).turns
        watch(table.state)
        return turns

    def _play_directly(self, policies: list[Policy]) -> int:
        game, chance, made = self._game, self._chance, self.moves
        state = game.new_state(self._options, self._decks, chance)
        # Only what chance decides from here on has to be in a replay, and that costs far less.
        self._start, keyed = state.copy(), KeyedChance(self._secret)
        while True:
            check_state(game, state, moves := state.moves(), turn := len(made))
            if self._is_deep:
                self._check_deeply(state, turn)
            if not moves:
                return turn
            made.append(move := policies[state.to_move](state, chance))
            state.play(move, keyed)

    def _check_deeply(self, state: State, turn: int) -> None:
        check_deeply(self._game, self._options, state, FastChance(self._seed + turn))

    def replay(self) -> Replay:
        """Up to the state that broke or, if a move crashed, the one before."""
        players = [name_of(bot) for bot in self._bots]
        if self._table:
            return self._table.replay(players, self._table.state.result, {})
        assert self._start
        state, keyed, names, notes = self._start.copy(), KeyedChance(self._secret), list[str](), {}
        for move in self.moves:
            name, after = state.move_name(move), state.copy()
            try:
                after.play(move, keyed)
            except Exception:
                notes[len(names) - 1] = f"the next move, {name}, crashed the rules"
                break
            state = after
            names.append(name)
        return Replay(
            rules=self._game.rules,
            options=self._options,
            players=players,
            decks=self._decks,
            seed=self._secret,
            moves=names,
            notes=notes,
            result=state.result,
            start=self._start.position(),
            end=state.position(),
        )


def run_soak(
    terms: Terms, games: int, out: Path, crew: Crew, tell: Callable[[str], None]
) -> Notebook[Soak]:
    for bot in terms.bots:
        terms.ground.check(bot)
    about: Json = {"bots": [described(bot) for bot in terms.bots], "seed": terms.seed}
    about |= terms.ground.described() | {"deep_every": terms.deep_every}
    size = 500 if terms.bots == ["random"] else 20
    with Notebook(out, "soak", about, Soak(), games, tell) as notebook:
        jobs = (partial(_soak, terms, lot) for lot in lots(notebook.work.done, games, size))
        for done, moves, broken, replays in crew.run(jobs):
            work, kept = notebook.work, list(notebook.work.kept)
            for number, cause, text in replays[: MOST_KEPT - len(kept)]:
                file = out / f"{terms.ground.game.id}-{terms.seed}-{number}.json"
                file.write_text(text, "utf-8")
                kept.append(Breakage(game=number, cause=cause, file=str(file)))
            work = Soak(done=done, moves=work.moves + moves, broken=work.broken + broken, kept=kept)
            notebook.note(work, f"{work.broken} broken")
    return notebook


def _soak(terms: Terms, numbers: range) -> tuple[int, int, int, list[tuple[int, str, str]]]:
    """The games done, these ones' moves, how many broke, and the first of those."""
    moves, broken, replays = 0, 0, list[tuple[int, str, str]]()
    for number in numbers:
        trial = _Trial(terms, number)
        try:
            moves += trial.play()
        except Exception as problem:
            broken += 1
            cause = str(problem) if isinstance(problem, Broken | BotError) else repr(problem)
            if len(replays) < MOST_KEPT:
                replays.append((number, cause, dump_replay(trial.replay())))
    return numbers.stop, moves, broken, replays
