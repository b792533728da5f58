"""Runs a program for one turn."""

from duelhall import Choice, Resign, Turn
from duelhall_bots.rulebase.actions import Firing, ScriptRun
from duelhall_bots.rulebase.expressions import Memory
from duelhall_bots.rulebase.program import BoundRule, Program, Step
from duelhall_bots.search.steps import moves_of
from duelhall_bots.turn_state import chance_of, game_of, imagine, seating_of
from duelhall_games import Candidate, Outlook


def run(program: Program, turn: Turn) -> ScriptRun:
    """Fire the rules that hold, from the top, until one chooses a move."""
    seating = seating_of(turn)
    now = Outlook(game_of(turn), turn.options, imagine(turn), turn.seat, seating.size)
    chance = chance_of(turn)
    memory = turn.memory.setdefault("script", {"timers": {}, "disabled": []})
    _advance_timers(memory)
    candidates = [Candidate(now, move, chance) for move in moves_of(now.state, turn.seat)]
    script_run = ScriptRun(memory, turn.rng, seating, candidates)
    for step in program.steps:
        if found := _select_rule(step, script_run):
            rule, fitting = found
            script_run.fired.append(rule.source)
            for action in rule.actions:
                action.do(Firing(script_run, fitting, rule.number))
            if rule.chooses:
                script_run.chosen = True
                break
    return script_run


def answer(script_run: ScriptRun) -> Choice | Resign:
    return Resign() if script_run.resigned else Choice(script_run.move.name, note(script_run))


def note(script_run: ScriptRun) -> str:
    """Return the move's note: the rule that chose, the script's notes, and the earlier rules."""
    labels = [rule.label for rule in script_run.fired]
    unchosen = "no rule fired to choose" if labels else "no rule fired"
    text = labels.pop() if script_run.chosen else unchosen
    if script_run.notes:
        text += f": {'; '.join(script_run.notes)}"
    return f"{text}, after {', '.join(labels)}" if labels else text


def _advance_timers(memory: Memory) -> None:
    for key in memory["timers"]:
        memory["timers"][key] -= 1
        memory[key] = memory["timers"][key] <= 0


def _select_rule(step: Step, script_run: ScriptRun) -> tuple[BoundRule, list[Candidate]] | None:
    holding = [(rule, moves) for rule in step.rules if (moves := _fitting_moves(rule, script_run))]
    if not holding:
        return None
    weights = [rule.source.weight for rule, _ in holding]
    if step.drawn:
        return script_run.rng.choices(holding, weights)[0]
    return holding[weights.index(max(weights))]


def _fitting_moves(rule: BoundRule, script_run: ScriptRun) -> list[Candidate]:
    """Return the moves for which all the rule's facts hold."""
    moves, memory = script_run.moves, script_run.memory
    if rule.source.weight == 0 or rule.number in memory["disabled"]:
        return []
    for condition in rule.conditions:
        if condition.about_move:
            moves = [move for move in moves if condition.value(memory, move)]
        elif not condition.value(memory, script_run.moves[0]):
            return []
    script_run.applicable.append(rule.source)
    return moves
