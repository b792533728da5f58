"""Dynamic scripting against fixed opponents, beside a learner whose weights are frozen."""

import pickle
import statistics
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import ClassVar, NamedTuple

from pydantic import BaseModel

from duelhall import BotError
from duelhall.loading import BotFile
from duelhall_bots.rulebase import tuning
from duelhall_bots.rulebase.bot import script_in
from duelhall_bots.rulebase.dynamic import Rulebases
from duelhall_bots.rulebase.learner import Learner
from duelhall_bots.rulebase.syntax import Group, Item, Rule, Script
from duelhall_games import Game, Json
from duelhall_lab.duels.contestant import name_of
from duelhall_lab.train.subjects import Scripted, Subject, Values
from duelhall_lab.train.training import WRITTEN, fresh_test, write_curve
from duelhall_lab.train.turning import WINDOW, table_row
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, Player, described, lots, play, points, seed_for
from duelhall_lab.work.notebook import Notebook, Work
from duelhall_lab.work.rates import Rate

_MULTIPLES = {"none": 0, "half": 0.5, "same": 1, "double": 2}


class Terms(NamedTuple):
    ground: Ground
    rulebases: Rulebases
    opponents: list[Player]
    games: int
    seed: int


class Trial(BaseModel):
    points: list[float]
    weights: Values


class Scripting(Work, frozen=True):
    FILES: ClassVar = WRITTEN

    trials: list[Trial] = []  # noqa: RUF012
    """For each test and each opponent, the learner's and then the frozen one's."""


def defaults_for(game: Game) -> tuple[Player, list[Player]]:
    """A learner and its opponents."""
    if game.id != "arcomage":
        return "rulebase", ["greedy"]
    folder = files("duelhall_lab.arcomage") / "scripts"
    learner, *opponents = (
        BotFile(Path(f"{name}.rules"), (folder / f"{name}.rules").read_bytes())
        for name in ("rulebases", "builder", "soldier", "tower-rush", "attack-rush")
    )
    return learner, [*opponents]


def rulebases_of(subject: Subject, game: Game, size: int | None) -> Rulebases:
    """A script's groups, or else its rules; for an evaluator, a few values of each number."""
    if not isinstance(subject, Scripted):
        return Rulebases(_steering(subject, game))
    if (grouped := Rulebases(subject.script, size)).groups():
        return grouped
    # The last rule is what a script falls back on, so it is always there.
    lone = [item for item in subject.script.items if isinstance(item, Rule)][:-1]
    if len(lone) < 2:
        raise BotError("this script has too few rules to choose among")
    pooled: dict[int, list[Item]] = {id(rule): [] for rule in lone}
    pooled[id(lone[-1])] = [Group(True, tuple(lone))]
    script = tuning.rewritten(subject.script, lambda item: pooled.get(id(item), [item]))
    return Rulebases(script, size or max(1, 2 * len(lone) // 3))


def _steering(subject: Subject, game: Game) -> Script:
    if not subject.values.keys() <= game.evaluator().PARAMETERS.keys():
        raise BotError("a script can only steer the game's own evaluator; try pbil or clone-fight")

    def rule(name: str, word: str) -> str:
        setting = f"(set-strategic-number {name} {subject.values[name] * _MULTIPLES[word]:.5f})"
        return f"(defrule {name}-{word} => {setting} (disable-self))"

    groups = [
        f"(draw-one {' '.join(rule(name, word) for word in _MULTIPLES)})" for name in subject.values
    ]
    text = "\n".join([f"(format 1) (game {game.id})", *groups, "(defrule => (play-best))"])
    return script_in(Path("evaluator"), text.encode())


def run_dynamic(
    terms: Terms, tests: int, test_games: int, out: Path, crew: Crew, tell: Callable[[str], None]
) -> Json | None:
    """None after Ctrl-C."""
    ground, untrained = terms.ground, terms.rulebases
    for opponent in terms.opponents:
        ground.check(opponent)
    about = ground.described() | {
        "method": "dynamic",
        "script": described(BotFile(Path("script"), str(untrained.script).encode())),
        "size": untrained.size,
        "against": [described(opponent) for opponent in terms.opponents],
        "games": terms.games,
        "seed": terms.seed,
    }
    every = list(product(range(tests), terms.opponents, (True, False)))
    with Notebook(out, "train", about, Scripting(), len(every), tell) as notebook:
        for trial in crew.run(
            partial(_trial, terms, *each) for each in every[notebook.work.done :]
        ):
            notebook.note(
                Scripting(done=notebook.work.done + 1, trials=[*notebook.work.trials, trial])
            )
    if notebook.was_stopped:
        return None
    trials, names = notebook.work.trials, [name_of(each) for each in terms.opponents]
    by_line = {
        line: trials[n :: 2 * len(names)]
        for n, line in enumerate(product(names, ("learning", "frozen")))
    }
    weights = {
        name: round(statistics.fmean(t.weights[name] for t in trials[::2]), 4)
        for name in trials[0].weights
    }
    learnt = replace(untrained, script=tuning.tuned(untrained.script, weights))
    (out / "rulebases.rules").write_text(str(learnt.script), "utf-8")
    best = BotFile(file := out / "trained.rules", str(learnt.script_of(learnt.heaviest())).encode())
    file.write_bytes(best.code)
    curves = {name: _curve(by_line[name, "learning"]) for name in names}
    write_curve(out, "game", curves | {"frozen, against all": _curve(trials[1::2])})
    rivals = dict(zip(names, terms.opponents, strict=True))
    return {
        "file": str(file),
        "turning_points": [
            {"against": name, "weights": kind, **table_row([trial.points for trial in own])}
            for (name, kind), own in by_line.items()
        ],
        "tests": fresh_test(ground, best, rivals, test_games, terms.seed, crew, tell),
    }


def _trial(terms: Terms, test: int, opponent: Player, learns: bool) -> Trial:
    """The learner and the frozen one get the same deals."""
    ground, rulebases, scored = terms.ground, terms.rulebases, []
    for number in range(terms.games):
        seed, seat = seed_for(terms.seed, "train", test, number), (test + number) % 2
        learner = partial(Learner, rulebases, "the script")
        bout = play(
            ground,
            [opponent, learner] if seat else [learner, opponent],
            ground.random_decks(seed + 1),
            seed,
        )
        scored.append(points(bout.result, seat))
        if learns and (memory := bout.memories[seat]):
            rulebases = rulebases.after(pickle.loads(memory)["drawn"], scored[-1])
    learnt = tuning.numbers(rulebases.script).items()
    return Trial(points=scored, weights={n: v for n, v in learnt if n.startswith(tuning.WEIGHT)})


def _curve(trials: list[Trial]) -> dict[int, Rate]:
    return {
        lot.stop: Rate(sum(t.points[n] for t in trials for n in lot), len(lot) * len(trials))
        for lot in lots(0, len(trials[0].points), WINDOW)
    }
