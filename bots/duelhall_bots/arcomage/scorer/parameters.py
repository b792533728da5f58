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

# Tuned to pick the moves that did best in playouts.
_NUMBERS = {
    "steepness": (4.75, "How much harder an axis pulls near its end"),
    "slack": (0.044, "How far past its end an axis would pull without limit"),
    "weighting": (0.136, "The power to which a victory's share is raised for its weight"),
    "shield": (4.13, "The damage that a stone of a low wall stops"),
    "pressure": (4.94, "The damage to expect even of an enemy with nothing"),
    "repairs": (0.594, "How far the floors that they can buy hold up their destruction"),
    "setbacks": (1.76, "How far the floors that we stand to lose hold up our building"),
    "horizon": (9.25, "The turns of income that count"),
    "glut": (55.6, "The stock at which a further resource is worth a quarter"),
    "many-generators": (27.1, "The generators at which a further one is worth a quarter"),
    "building": (5.82, "What a floor counts that stocks and income would buy"),
    "battering": (1.16, "The same for a point of damage"),
    "walling": (0.139, "The same for a stone"),
    "stock-worth": (0.918, "A resource in stock, against one still to be produced"),
    "patience": (0.724, "What a gain is worth for each turn that it takes"),
    "tempo": (0.178, "The worth of the card drawn for a free move, in log odds"),
    "later-tempo": (0.00828, "The same in a later turn of a plan"),
    "fresh-card": (-0.0859, "A later turn left free for a card still to be drawn, in log odds"),
    "hand-floors": (4.87, "What a floor counts on a card that is kept and affordable"),
    "hand-blows": (0.825, "The same for a point of damage"),
    "hand-stones": (0.144, "The same for a stone"),
    "reach": (1.34, "The turns of saving at which a kept card counts by half"),
    "wall-edge": (0.648, "Having the higher wall, in stones"),
    "shift-fear": (1.0, "Multiplies the chance that they hold a Shift"),
    "discard-cost": (0.445, "A discard, in log odds"),
    "wait-cost": (-0.0254, "Each turn until a kept card is affordable, in log odds"),
    "keep-free-move": (-0.0348, "Keeping a card that moves again, in log odds"),
    "keep-bargain": (-0.00692, "Keeping a card, for each resource that it is undervalued by"),
    "play-bargain": (0.0198, "Playing one, likewise"),
}

FITTED = {
    **{f"price-{effect}": f"In generator turns: {meaning}" for effect, meaning in EFFECTS.items()},
    "share-destruction": "Of the victories, those by destruction",
    "share-tower": "Those by the tower",
    "share-resources": "Those by resources",
}


@cache
def declared() -> Mapping[str, Parameter]:
    """Return every parameter. The defaults of the fitted ones come from scorer.toml."""
    name = "scorer.toml"
    fitted = ParameterFile.read(files(__package__).joinpath(name).read_bytes(), name).parameters
    return {
        **{name: Parameter(True, meaning) for name, meaning in SWITCHES.items()},
        **{name: Parameter(*number) for name, number in _NUMBERS.items()},
        **{name: Parameter(fitted[name], meaning) for name, meaning in FITTED.items()},
    }
