from dataclasses import replace

import pytest

from replhalf_core.measurement.settings import Settings
from replhalf_core.ui import state

LINKED = Settings(k=12, batches=100, L=0.5)


@pytest.fixture
def visit(monkeypatch):
    current = state.Visit(settings=LINKED, in_full=True)
    monkeypatch.setattr(state, "visit", lambda: current)
    return current


@pytest.mark.parametrize(
    "values", [{"without": "projection"}, {"noise": 0.1}, {"drift": 5.0}, {"turn": 5.0}]
)
def test_a_step_left_out_or_a_broken_assumption_keeps_the_plan(visit, values):
    state.change(**values)
    assert (visit.settings, visit.in_full) == (replace(LINKED, **values), True)


def test_a_new_problem_gets_a_new_plan(visit):
    state.change(tau=0.5)
    assert (visit.settings, visit.in_full) == (Settings(tau=0.5), False)
