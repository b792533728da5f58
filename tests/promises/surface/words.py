"""Describes the names that users write in commands, scripts and parameter files."""

from importlib.metadata import distribution

from duelhall.loader import load_bot
from duelhall_bots.rulebase.actions import ACTIONS
from duelhall_bots.rulebase.binder import MEMORY_FACTS
from duelhall_bots.tunable import Tunable
from duelhall_games import Words, load_game
from duelhall_games.facts import GENERAL_FACTS
from tests.promises.surface.terms import SEPARATOR, terms


def words():
    entries = distribution("duelhall").entry_points
    found = {f"entry point {entry.group} {entry.name}": {} for entry in entries}
    found |= {
        f"action {name}": terms(**{"is": kind.takes or None}) for name, kind in ACTIONS.items()
    }
    found |= {f"fact {name}": {"is": takes} for name, (takes, _) in MEMORY_FACTS.items()}
    found |= {f"fact {name}": _fact(fact) for name, fact in GENERAL_FACTS.items()}
    bots = {name: load_bot(name) for name in entries.select(group="duelhall.bots").names}
    for game in map(load_game, entries.select(group="duelhall.games").names):
        own = {f"fact {name}": _fact(fact) for name, fact in game.facts().items()}
        for name, values in game.option_choices().items():
            own[f"option {name}"] = {"only": list(values), "default": values[0]}
        for name, bot in bots.items():
            if bot.games is None or game.id in bot.games:
                declared = sorted(bot.declared(game)) if isinstance(bot, Tunable) else []
                own[f"bot {name}"] = terms(has=declared or None)
        found |= {game.id: {}} | {game.id + SEPARATOR + place: own[place] for place in own}
    return found


def _fact(fact):
    # Cards come and go with the pool.
    kinds = [k for k in (*fact.takes, fact.values) if isinstance(k, Words) and k.noun != "card"]
    choices = sorted({word for kind in kinds for word in kind.choices or ()})
    return terms(has=choices or None, **{"is": " ".join(kind.noun for kind in fact.takes) or None})
