"""Runs the simulation."""

import hashlib
from collections import Counter
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.stateful import run_state_machine_as_test

from tests.simulation.machine import Simulation

STEPS = 60


def simulate(stage, runs, seed, *, shrink=True):
    """How often each thing worth reaching was reached, and a hash of all that was heard."""
    reached, transcript = Counter(), hashlib.sha256()
    settings = hypothesis.settings(
        max_examples=runs,
        stateful_step_count=STEPS,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    machine = hypothesis.seed(seed)(lambda: Simulation(stage, reached, transcript))
    # Hypothesis also draws from the literals of whatever is imported, so a seed would mean
    # one thing alone and another in the whole suite.
    with patch.object(HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None):
        run_state_machine_as_test(machine, settings=settings)
    return reached, transcript.hexdigest()
