"""Lists the facts and actions as tables.

Run as a module, it prints docs/bot-authors/rule-facts.md.
"""

import math
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from duelhall_bots.rulebase.actions import ACTIONS
from duelhall_bots.rulebase.binder import MEMORY_FACTS
from duelhall_bots.rulebase.syntax import Number
from duelhall_games import Evaluator, Fact, Game, Span, Words, YesOrNo, game_ids, load_game
from duelhall_games.facts import GENERAL_FACTS, option_facts

_MAX_LISTED = 30

_OPENING = """\
# Facts and actions

This page lists everything that a [rule script](rule-language.md) can ask and do.
`duelhall bot facts GAME` prints the same tables, with the id of every card. `after` and `gain`
accept only the facts whose About column says "position".

This page is generated from the code by
`python -m duelhall_bots.rulebase.reference > docs/bot-authors/rule-facts.md`."""


class Table(NamedTuple):
    """One table of the reference."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    """The cells, in Markdown."""

    def plain_rows(self) -> list[list[str]]:
        return [[cell.replace("`", "") for cell in row] for row in self.rows]

    def as_json(self) -> list[dict[str, str]]:
        keys = [column.lower() for column in self.columns]
        return [dict(zip(keys, row, strict=True)) for row in self.plain_rows()]


def tables(games: Iterable[Game], every_word: bool = False) -> list[Table]:
    return _general_tables() + [table for one in games for table in _game_tables(one, every_word)]


def page(games: Iterable[Game]) -> str:
    lines = [_OPENING]
    for table in tables(games):
        header, *rows = [f"| {' | '.join(row)} |" for row in [table.columns, *table.rows]]
        lines += ["", f"## {table.title}", "", header, "|---" * len(table.columns) + "|", *rows]
    return "\n".join(lines)


def _general_tables() -> list[Table]:
    actions = [[_usage(name, kind.takes), kind.meaning] for name, kind in ACTIONS.items()]
    memory = [[_usage(name, takes), meaning] for name, (takes, meaning) in MEMORY_FACTS.items()]
    return [
        Table("Actions", ["Action", "Meaning"], actions),
        Table("The script's memory", ["Fact", "Meaning"], memory),
        _fact_table("Facts of every game", GENERAL_FACTS),
    ]


def _game_tables(game: Game, every_word: bool) -> list[Table]:
    evaluator = game.evaluator() if game.has_evaluator else Evaluator()
    numbers = [
        [f"`{name}`", f"{evaluator.parameters[name]:g}", parameter.meaning]
        for name, parameter in evaluator.PARAMETERS.items()
    ]
    words = [
        [noun.upper(), _choices(choices, every_word)] for noun, choices in _words(game).items()
    ]
    own = [
        _fact_table(f"{game.title}: facts", {**option_facts(game), **game.facts()}),
        Table(f"{game.title}: words", ["Word", "One of"], words),
        Table(f"{game.title}: strategic numbers", ["Name", "Default", "Meaning"], numbers),
    ]
    return [table for table in own if table.rows]


def _words(game: Game) -> dict[str, tuple[str, ...]]:
    """Return the choices for each kind of word that the game's facts take or give."""
    facts = [*option_facts(game).values(), *game.facts().values()]
    kinds = [kind for fact in facts for kind in (*fact.takes, fact.values)]
    return {kind.noun: kind.choices for kind in kinds if isinstance(kind, Words) and kind.choices}


def _fact_table(title: str, facts: Mapping[str, Fact]) -> Table:
    rows = []
    # Neighbours that mean the same, like `my-wall` and `enemy-wall`, share a row.
    for meaning, group in groupby(facts, lambda name: facts[name].meaning):
        alike = {name: facts[name] for name in group}
        usages = [
            _usage(name, " ".join(words.noun.upper() for words in fact.takes))
            for name, fact in alike.items()
        ]
        values = "; ".join(dict.fromkeys(_values(fact.values) for fact in alike.values()))
        about = "; ".join(dict.fromkeys(fact.about for fact in alike.values()))
        rows.append([", ".join(usages), about, values, meaning])
    return Table(title, ["Fact", "About", "Is", "Meaning"], rows)


def _usage(name: str, takes: str) -> str:
    return f"`{name} {takes}`" if takes else f"`{name}`"


def _values(values: Span | Words) -> str:
    if isinstance(values, Words):
        return values.noun.upper()
    if isinstance(values, YesOrNo):
        return "yes or no"
    low, high = Number(values.low), Number(values.high)
    if values.high == math.inf:
        return "any number" if values.low == -math.inf else f"{low} or more"
    return f"{high} or less" if values.low == -math.inf else f"{low} to {high}"


def _choices(choices: tuple[str, ...], every_word: bool) -> str:
    if len(choices) > _MAX_LISTED and not every_word:
        return f"`{choices[0]}`, `{choices[1]}` and {len(choices) - 2} more"
    return ", ".join(f"`{choice}`" for choice in choices)


if __name__ == "__main__":
    print(page(map(load_game, game_ids())))
