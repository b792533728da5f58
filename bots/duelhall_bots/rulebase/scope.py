"""Works out which games a script plays, and binds it for each of them under all options."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from duelhall_bots.rulebase.actions import PLAY_BEST
from duelhall_bots.rulebase.binder import SEE_REFERENCE
from duelhall_bots.rulebase.problems import Problem, ScriptError, unknown_name
from duelhall_bots.rulebase.program import Program, option_text
from duelhall_bots.rulebase.syntax import Constant, Games, Item, Rule, Script, Section, States
from duelhall_bots.sampling_bot import EVALUATOR, SAMPLE
from duelhall_games import Game, Options, all_game_ids, game_ids, load_game


class Scope(NamedTuple):
    """The games that a script plays, and the errors that it has in any of them."""

    games: list[str]
    programs: list[Program]
    """One for each way in which the script's sections can load."""

    problems: list[Problem]


def scope_of(script: Script, only: str | None = None) -> Scope:
    """Return the script's scope. Raises `ScriptError` if it names an unknown game or option."""
    sections = [item for item in script.walk() if isinstance(item, Section)]
    declared = _declared(script)
    known = list(dict.fromkeys([*game_ids(), *declared]))
    for section in sections:
        _check_section(section, known)
    games = declared or ([only] if only else _inferred(script))
    if only and only not in games:
        at = next(item.at for item in script.items if isinstance(item, Games))
        raise ScriptError(at, f"this script is not for {only}", f"add {only} to (game ...)")
    games = [only] if only else games
    programs = [
        Program(script, game, options)
        for game in map(load_game, games)
        for options in _option_combinations(game, sections)
    ]
    problems = {problem.at: problem for one in programs[::-1] for problem in one.problems}
    return Scope(games, programs, sorted(problems.values()))


def needs_of(script: Script) -> list[str]:
    """Return the optional parts of a game that the script needs, whichever sections load."""
    common = Script(tuple(_without_conditional_rules(script)))
    rules = [item for item in common.walk() if isinstance(item, Rule)]
    evaluates = any(call.name == PLAY_BEST for rule in rules for call in rule.actions)
    return [SAMPLE, EVALUATOR] if evaluates else [SAMPLE]


def _declared(script: Script) -> list[str]:
    ids, installed = [], all_game_ids()
    outermost = {item.at for item in script.items}
    for item in script.walk():
        if isinstance(item, Games):
            if item.at not in outermost:
                raise ScriptError(item.at, "(game ...) is inside a section", "move it to the top")
            for word in item.ids:
                if word.text not in installed:
                    raise unknown_name(word.at, "game", word.text, installed, "install its package")
                if not load_game(word.text).can_sample:
                    message = f"{word.text} has no `sample`, which a script needs"
                    raise ScriptError(word.at, message, "write this bot in another language")
                ids.append(word.text)
    return list(dict.fromkeys(ids))


def _inferred(script: Script) -> list[str]:
    """Return the games that have all that it uses outside its sections, or else the closest.

    A mistake inside a section is thus an error, and never just one game fewer.
    """
    common = Script(tuple(_without_conditional_rules(script)))
    faults = {
        game.id: len(Program(common, game, game.options()).problems)
        for game in map(load_game, game_ids())
        if game.can_sample
    }
    return [game for game in faults if not faults[game]] or [min(faults, key=faults.__getitem__)]


def _without_conditional_rules(script: Script) -> Iterator[Item]:
    def definitions(items: Sequence[Item]) -> tuple[Item, ...]:
        kept = [item for item in items if isinstance(item, Constant | States | Section)]
        return tuple(_without_conditional_rules(Script(tuple(kept))))

    for item in script.items:
        if isinstance(item, Section):
            item = replace(item, then=definitions(item.then), otherwise=definitions(item.otherwise))
        yield item


def _check_section(section: Section, installed: Sequence[str]) -> None:
    name = section.name
    options: dict[str, list[str]] = {}
    for game in map(load_game, installed):
        for option, choices in game.option_choices().items():
            options.setdefault(option, []).extend(map(option_text, choices))
    if section.value is None:
        if name.text in options:
            example = f"{name} {options[name.text][0]}"
            raise ScriptError(name.at, f"the option {name} needs a value", f"write {example}")
        if name.text not in installed:
            raise unknown_name(name.at, "game", name.text, installed, "install its package")
    elif name.text not in options:
        raise unknown_name(name.at, "option", name.text, options, "name a game, or an option")
    elif str(section.value) not in options[name.text]:
        known = options[name.text]
        raise unknown_name(section.value.at, name.text, str(section.value), known, SEE_REFERENCE)


def _option_combinations(game: Game, sections: Sequence[Section]) -> Iterator[Options]:
    """Yield every combination of the values that sections test, and of one that none tests."""
    asked = {(section.name.text, str(section.value)) for section in sections}
    values_by_option = {}
    for name, choices in game.option_choices().items():
        named = [choice for choice in choices if (name, option_text(choice)) in asked]
        values_by_option[name] = named + [choice for choice in choices if choice not in named][:1]
    for values in product(*values_by_option.values()):
        yield dict(zip(values_by_option, values, strict=True))
