"""The switches and numbers of `scorer`, with their defaults and meanings."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from duelhall_bots.arcomage.scorer.prices import EFFECTS
from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import Parameter

SWITCHES = {
    "change": "The change on every axis counts, not just the level of the highest",
    "weights": "An axis weighs by how often its victory occurs",
    "opponent": "The opponent has a cube too",
    "walls": "A wall shields its tower from the share of damage that it can stop",
    "generators": "Stocks and income count for what they will buy",
    "chains": "Cards that move again are scored with what follows, as one card",
    "plans": "A card is scored with the best two turns that can follow it",
    "safety": "No move leaves a loss in one card if another avoids it",
    "shift": "Without Shift, keep the higher wall, but not so high that their Shift pays",
    "saving": "Each card in hand sets a threshold, and counts more as its stock nears it",
    "discards": "A discard competes with the plays, and drops the least useful card",
    "bargains": "Cards that are worth more than they cost are preferred",
    "position": "The whole position is scored as a race: an axis pulls harder near its end",
}

# Their defaults are in tuned.toml, which `python -m benchmarks.fit_scorer` writes.
TUNED = {
    "steepness": "How much harder an axis pulls near its end",
    "slack": "How far past its end an axis would pull without limit",
    "every-axis": "A lead of one whole axis, on any of them, in log odds",
    "weighting": "The power to which a victory's share is raised for its weight",
    "shield": "The damage that a stone of a low wall stops",
    "pressure": "The damage to expect even of an enemy with nothing",
    "repairs": "How far the floors that they can buy hold up their destruction",
    "setbacks": "How far the floors that we stand to lose hold up our building",
    "horizon": "The turns of income that count",
    "glut": "The stock at which a further resource is worth a quarter",
    "many-generators": "The generators at which a further one is worth a quarter",
    "building": "What a floor counts that stocks and income would buy",
    "battering": "The same for a point of damage",
    "walling": "The same for a stone",
    "stock-worth": "A resource in stock, against one still to be produced",
    "patience": "What a gain is worth for each turn that it takes",
    "tempo": "The worth of the card drawn for a free move, in log odds",
    "later-tempo": "The same in a later turn of a plan",
    "free-discard": "What a discard before the free move adds to either, in log odds",
    "fresh-card": "A later turn left free for a card still to be drawn, in log odds",
    "hand-floors": "What a floor counts on a card that is kept and affordable",
    "hand-blows": "The same for a point of damage",
    "hand-stones": "The same for a stone",
    "hand-free-move": "A card that moves again, kept and affordable, in log odds",
    "reach": "The turns of saving at which a kept card counts by half",
    "wall-edge": "Having the higher wall, in stones",
    "shift-fear": "Multiplies the chance that they hold a Shift",
    "discard-cost": "A discard, in log odds",
    "wait-cost": "Each turn until a kept card is affordable, in log odds",
    "keep-free-move": "Keeping a card that moves again, in log odds",
    "keep-bargain": "Keeping a card, for each resource that it is undervalued by",
    "play-bargain": "Playing one, likewise",
}

# Their defaults are in scorer.toml, which `duelhall lab prices` writes.
FITTED = {
    **{f"price-{effect}": f"In generator turns: {meaning}" for effect, meaning in EFFECTS.items()},
    "share-destruction": "Of the victories, those by destruction",
    "share-tower": "Those by the tower",
    "share-resources": "Those by resources",
}


@cache
def declared() -> Mapping[str, Parameter]:
    """Return every parameter, with its default."""
    defaults = dict.fromkeys(SWITCHES, True) | _shipped("tuned.toml") | _shipped("scorer.toml")
    meanings = SWITCHES | TUNED | FITTED
    return {name: Parameter(defaults[name], meaning) for name, meaning in meanings.items()}


def _shipped(name: str) -> dict[str, float]:
    return ParameterFile.read(files(__package__).joinpath(name).read_bytes(), name).parameters
