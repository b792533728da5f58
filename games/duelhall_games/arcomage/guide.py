"""The text that clients show for Arcomage. A card's text is generated from its effect."""

import re

from duelhall_games.arcomage import constants
from duelhall_games.arcomage.effect_parser import BRANCH
from duelhall_games.arcomage.pool import CardRow, TavernRow
from duelhall_games.values import Json

_POSSESSIVES = {"self": "your", "enemy": "the enemy's", "both": "each player's"}
_COMPARISONS = {"<": "below", "<=": "at most", "==": "", ">=": "at least", ">": "above"}
_FIXED = {
    "again": "play again",
    "discard-again": "draw a card, discard one, and play again",
    "swap wall": "swap walls with the enemy",
}
_DAMAGE = {"enemy": "{} damage", "self": "you take {} damage", "both": "both take {} damage"}

# Each `{name}` is a field of the state's `info`.
_VICTORIES = {
    "tower": {"name": "Build", "text": "Raise your tower to {win_tower}."},
    "destruction": {"name": "Destroy", "text": "Bring the other tower down to 0."},
    "resources": {
        "name": "Hoard",
        "text": "Bring {resource_victory} of your stocks to {win_resources}.",
    },
}

# What a board tells the player to move.
_PHRASES = {
    "choose": "Play a card, or discard one.",
    "nothing_affordable": "You cannot afford any card, so discard one.",
    "must_discard": "You must discard a card. Then you move again.",
    "discard": "Discard {name}, and draw another.",
    "undiscardable": "This card cannot be discarded.",
    "unaffordable": "It costs {cost} {resource}, and you have {stock}.",
}


def guide(cards: list[CardRow], taverns: list[TavernRow]) -> Json:
    pairs = list(zip(constants.GENERATORS, constants.RESOURCES, strict=True))
    stats = {
        "tower": "Raise it to the goal to win. At 0 you lose.",
        "wall": "Takes damage before the tower does.",
        **{
            generator: f"Adds this many {resource} at the start of each turn."
            for generator, resource in pairs
        },
        **{
            resource: f"Pays for cards, and is made by the {generator}."
            for generator, resource in pairs
        },
    }
    return {
        "summary": "Raise your tower, or bring theirs down, one card at a time.",
        "how_to_play": [
            "On your turn, play a card that you can pay for, or discard one. Then you draw.",
            "Your quarry, magic and dungeon add bricks, gems and recruits each turn.",
            "Win by raising your tower to the goal, by felling the other tower, or by hoarding. "
            "Damage hits the wall first.",
        ],
        "endings": {
            "destruction": "{loser}'s tower fell.",
            "tower": "{winner}'s tower reached the goal.",
            "resources": "{winner}'s stocks reached the goal.",
            "simultaneous": "Both players won at once.",
            "move-limit": f"Nobody won in {constants.MOVE_LIMIT} moves.",
        },
        "options": {"tavern": {tavern["id"]: _tavern(tavern) for tavern in taverns}},
        "cards": {card["id"]: _card(card) for card in cards},
        "stats": {stat: {"name": stat.title(), "text": text} for stat, text in stats.items()},
        "generators": dict(pairs),
        "victories": _VICTORIES,
        "phrases": _PHRASES,
    }


def _tavern(tavern: TavernRow) -> str:
    name = re.sub(r"^Mm(\d) (.*)", r"\2 (MM\1)", tavern["id"].replace("-", " ").title())
    stocks = "every stock" if tavern["resource_victory"] == "all" else "any stock"
    return f"{name}: tower {tavern['win_tower']}, or {stocks} {tavern['win_resources']}"


def _card(card: CardRow) -> Json:
    sentences = [_statement(statement.strip()) for statement in card["effect"].split(";")]
    if "undiscardable" in card["flags"]:
        sentences.append("cannot be discarded")
    text = " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)
    shown = {"name": card["name"], "text": text, "subjects": _subjects(card["effect"])}
    return {**shown, "resource": card["resource"], "cost": card["cost"]}


def _subjects(effect: str) -> list[str]:
    """Return what a card acts on, in order, for a board to make its picture from.

    Each is a stat, with a minus before it if the card lowers it, or "damage" or "again".
    """
    actions = re.sub(r"if .*? then |= \S+", "", effect)
    found = re.findall(rf"({'|'.join(constants.STATS)}|damage|again)( -)?", actions)
    return list(dict.fromkeys(f"-{subject}" if lowers else subject for subject, lowers in found))


def _statement(text: str) -> str:
    """Put one statement of an effect into words. The parser has already accepted it."""
    if not (found := BRANCH.fullmatch(text)):
        return _action(text)
    left, comparison, right, then, otherwise = found.groups()
    verb = "are" if left.endswith(constants.RESOURCES) else "is"
    same_stat = left.partition(".")[2] == right.partition(".")[2] and right.startswith("enemy")
    words = [
        _operand(left),
        verb,
        _COMPARISONS[comparison],
        "theirs" if same_stat else _operand(right),
    ]
    sentence = f"if {' '.join(filter(None, words))}: {_branch(then)}"
    return f"{sentence}. Otherwise {_branch(otherwise)}" if otherwise else sentence


def _branch(text: str) -> str:
    return ", ".join(map(_action, text.split(" & ")))


def _action(text: str) -> str:
    if text in _FIXED:
        return _FIXED[text]
    match text.replace(".", " ", 1).split():
        case [who, "damage", amount]:
            return _DAMAGE[who].format(amount)
        case [who, stat, "=", source]:
            return f"set {_POSSESSIVES[who]} {stat} to {_operand(source)}"
        case [who, stat, change]:
            change = change.replace("-", "\N{MINUS SIGN}")
            owner = {"self": "", "enemy": "enemy ", "both": ""}[who]
            return f"{change} {owner}{stat}{' for both' if who == 'both' else ''}"
    raise ValueError(text)


def _operand(text: str) -> str:
    who, _, stat = text.partition(".")
    return f"{_POSSESSIVES[who]} {stat}" if stat else text
