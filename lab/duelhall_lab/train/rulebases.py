"""Turns a bot into rulebases: the groups of rules that dynamic scripting draws from."""

from importlib.resources import files
from pathlib import Path

from duelhall import BotError
from duelhall.loader import BotFile
from duelhall_bots.rulebase import tuning
from duelhall_bots.rulebase.bot import read_script
from duelhall_bots.rulebase.dynamic import Rulebases
from duelhall_bots.rulebase.syntax import Group, Item, Rule, Script
from duelhall_games import Game
from duelhall_lab.play.bots import PinnedBot
from duelhall_lab.train.trainables import Trainable, TrainableScript

_MULTIPLIERS = {"none": 0, "half": 0.5, "same": 1, "double": 2}


def default_bots(game: Game) -> tuple[PinnedBot, list[PinnedBot]]:
    """Return the default learner for a game, and its opponents."""
    if game.id != "arcomage":
        return "rulebase", ["greedy"]
    folder = files("duelhall_lab.arcomage") / "scripts"
    learner, *opponents = (
        BotFile(Path(f"{name}.rules"), (folder / f"{name}.rules").read_bytes())
        for name in ("rulebases", "builder", "soldier", "tower-rush", "attack-rush")
    )
    return learner, [*opponents]


def rulebases_of(trainable: Trainable, game: Game, size: int | None) -> Rulebases:
    """Return a script's groups, or else its rules as one group. `size` are drawn from each.

    A bot with an evaluator gets a group for each parameter, whose rules set it to a few values.
    """
    if not isinstance(trainable, TrainableScript):
        return Rulebases(_parameter_script(trainable, game))
    if (grouped := Rulebases(trainable.script, size)).groups():
        return grouped
    # The last rule is what a script falls back on, so it stays outside the group.
    rules = [item for item in trainable.script.items if isinstance(item, Rule)][:-1]
    if len(rules) < 2:
        raise BotError("this script has too few rules to choose among")
    replacements: dict[int, list[Item]] = {id(rule): [] for rule in rules}
    replacements[id(rules[-1])] = [Group(True, tuple(rules))]
    script = tuning.map_items(trainable.script, lambda item: replacements.get(id(item), [item]))
    return Rulebases(script, size or max(1, 2 * len(rules) // 3))


def _parameter_script(trainable: Trainable, game: Game) -> Script:
    values = trainable.values
    if not values.keys() <= game.evaluator().PARAMETERS.keys():
        raise BotError("a script can only steer the game's own evaluator; try pbil or clone-fight")

    def rule(name: str, word: str) -> str:
        setting = f"(set-strategic-number {name} {values[name] * _MULTIPLIERS[word]:.5f})"
        return f"(defrule {name}-{word} => {setting} (disable-self))"

    groups = [f"(draw-one {' '.join(rule(n, word) for word in _MULTIPLIERS)})" for n in values]
    text = "\n".join([f"(format 1) (game {game.id})", *groups, "(defrule => (play-best))"])
    return read_script(Path("evaluator"), text.encode())
