"""Generates random rules that fit the grammar, so that fuzzing gets past the parser."""

HEAD = "(defstates calm angry) (defconst few 3) (deffact late (turn > few))"

_NUMBERS = ["0", "1", "-1", "0.5", "1e-320", "1000000", "-1000000", "few", "turn", "random-number"]
_ACTIONS = ["(play)", "(play-best)", "(play-highest N N)", "(play-lowest N)", "(keep)", "(avoid)"]
_ACTIONS += ['(note "is" N)', "(set-state angry)", "(set-goal g N)", "(enable-timer t N)"]
_ACTIONS += ["(generate-random-number N)", "(disable-self)", "(set-strategic-number P N)"]


def any_rule(game, rng):
    def number(depth):
        roll = rng.random()
        if depth == 0 or roll < 0.3:
            return rng.choice([*_NUMBERS, "(goal g)"])
        if roll < 0.5:
            fact = rng.choice(list(game.facts()))
            return rng.choice([fact, fact, fact, f"(after {fact})", f"(gain {fact})"])
        if roll < 0.55:  # Past what a float can hold.
            return f"(* {'1000000 ' * 60}{number(0)})"
        operator = rng.choice(["+", "-", "*", "/", "min", "max"])
        return f"({operator} {number(depth - 1)} {number(depth - 1)})"

    def truth(depth):
        roll = rng.random()
        if roll < 0.15:
            return rng.choice(["(late)", "(in-state calm)", "(timer-triggered t)", "(wins)"])
        if depth == 0 or roll < 0.7:
            return f"({number(2)} {rng.choice(['<', '<=', '==', '!=', '>=', '>'])} {number(1)})"
        inner = truth(depth - 1)
        return rng.choice(
            [f"(not {inner})", f"(or {inner} {truth(0)})", f"(and {inner} {truth(0)})"]
        )

    action = rng.choice(_ACTIONS).replace(
        "P", rng.choice(list(game.evaluator().PARAMETERS) or ["none"])
    )
    while "N" in action:
        action = action.replace("N", number(2), 1)
    facts = " ".join(truth(2) for _ in range(rng.choice([0, 0, 1, 2])))
    rule = f"(defrule :weight {rng.choice([1, 1, 0, 1e-320, 1000000])} {facts} => {action})"
    return rng.choice([rule, rule, f"(draw-one {rule} {rule})", f"(heaviest {rule} {rule})"])
