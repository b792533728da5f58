"""Draws random plans of steps, runs them, and shrinks one that fails.

A plan depends on its seed alone. Hypothesis cannot promise that: it also draws from the literals
of whatever is imported, so a seed would mean one thing alone and another in the whole suite.
"""

import hashlib
import random
from collections import Counter
from contextlib import closing

from tests.simulation.steps import START_CHOICES, STEP_CHOICES, Simulation
from tests.simulation.world import World

STEPS_PER_RUN = 60


def simulate(environment, runs, seed, *, shrink=True, kind=Simulation):
    """Return how often each notable situation was reached, and a hash of all frames received."""
    rng, reached, transcript = random.Random(seed), Counter(), hashlib.sha256()
    for _ in range(runs):
        start, steps = _draw(rng, START_CHOICES), _draw_steps(rng)
        try:
            _run(environment, kind, start, steps, reached, transcript)
        except Exception as failure:
            if shrink:
                steps = _shrink(environment, kind, start, steps, failure)
            failure.add_note("\n".join(["The steps:", *map(_format, [("start", start), *steps])]))
            raise
    return reached, transcript.hexdigest()


def _draw(rng, choices):
    return {name: rng.choice(values) for name, values in choices.items()}


def _draw_steps(rng):
    # Each run leaves out some kinds of step, so that the others meet each other more often.
    kinds = rng.sample(sorted(STEP_CHOICES), rng.randint(6, len(STEP_CHOICES)))
    return [(name, _draw(rng, STEP_CHOICES[name])) for name in rng.choices(kinds, k=STEPS_PER_RUN)]


def _run(environment, kind, start, steps, reached, transcript):
    with closing(World(environment, start["seed"], reached, transcript)) as world:
        simulation = kind(world)
        simulation.start(start["game"], start["thinking_ms"], start["ladder"])
        for name, arguments in steps:
            simulation.take_step(name, **arguments)
        world.finish()


def _shrink(environment, kind, start, steps, failure):
    """Leave out ever smaller stretches of steps, for as long as the rest fail in the same way."""
    for size in (32, 16, 8, 4, 2, 1, 1):
        for index in reversed(range(0, len(steps), size)):
            fewer = steps[:index] + steps[index + size :]
            try:
                _run(environment, kind, start, fewer, Counter(), hashlib.sha256())
            except Exception as other:
                if _broken_by(other) == _broken_by(failure):
                    steps = fewer
    return steps


def _broken_by(failure):
    return getattr(failure, "guarantee", type(failure))


def _format(step):
    name, arguments = step
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"
