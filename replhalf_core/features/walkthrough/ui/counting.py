"""The live count beside the player."""

from dataclasses import replace

import streamlit as st

from replhalf_core.features.walkthrough.pictures.scoreboard import (
    running_estimate,
    scoreboard_html,
    tiles_html,
)
from replhalf_core.measurement.count import Measurement, count_pair, stream_measurement
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import without_overrides
from replhalf_core.measurement.trace import plain_sample_cap
from replhalf_core.runtime.workers import give_way
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.progress import Redraws, interruptible

_PLAIN_PAIRS = 6
# Unasked, a count stops after about this long, or this many pairs.
_UNASKED_SECONDS, _UNASKED_PAIRS = 40, 150
_MOST_PAIRS = 2000


def show_count(experiment: Experiment, shown_pair: int, details: bool = True) -> None:
    """Count pairs and show them as they come in. This is long work, so it goes last on a page.

    The number of pairs is remembered, so that moving L rounds the same runs again.
    """
    give_way()
    runs = experiment.run_key(0, 0)
    remembered_runs, wanted = st.session_state.get("pairs-wanted", (None, None))
    wanted = wanted if remembered_runs == runs else None
    board = st.empty()
    chart, tiles = st.empty(), st.empty()
    if details:
        st.button("Run more pairs", on_click=_ask_for_more, width="stretch")
        st.caption("Pick a tile to replay that pair under its first shared draw. ✗ is a failure.")
    # Rounding again takes a moment, and figures on the way would only flicker.
    is_quick = wanted and experiment.only_needs_rounding(wanted)
    if not is_quick:
        board.html(scoreboard_html(None, None, counting=True))

    def draw_details(so_far: Measurement) -> None:
        if details:
            tiles.html(tiles_html(so_far, shown_pair))
            with chart:
                figure = running_estimate(so_far, state.theme())
                show_chart(figure, "agreement", "The measured agreement as pairs come in")

    def draw_board(so_far: Measurement, plain: Measurement) -> None:
        board.html(scoreboard_html(so_far, plain, counting=True))

    redraws, plain = Redraws(0.6), Measurement(_plain_experiment(experiment), ())
    for ours in stream_measurement(
        experiment, wanted, interruptible, wanted or _unasked(experiment)
    ):
        st.session_state["pairs-counted"] = (runs, max(ours.pairs, wanted or 0))
        plain = _with_pairs(plain, min(ours.pairs, _PLAIN_PAIRS))
        if not is_quick:
            redraws.request(draw_board, ours, plain)
            if ours.pairs % 10 == 0:
                redraws.request(draw_details, ours)
    st.session_state["pairs-wanted"] = (runs, ours.pairs)
    board.html(scoreboard_html(ours, _with_pairs(plain, _PLAIN_PAIRS), counting=False))
    draw_details(ours)


def _unasked(experiment: Experiment) -> int:
    return max(2, min(_UNASKED_PAIRS, int(_UNASKED_SECONDS / experiment.pair_seconds)))


def _ask_for_more() -> None:
    runs, counted = st.session_state.get("pairs-counted", (None, 0))
    st.session_state["pairs-wanted"] = (runs, min(_MOST_PAIRS, counted + min(50, max(2, counted))))


def _plain_experiment(experiment: Experiment) -> Experiment:
    unplanned = without_overrides(experiment.settings)
    learner = f"plain-{experiment.settings.learner}"
    return prepare(replace(unplanned, learner=learner, samples=plain_sample_cap(experiment)))


def _with_pairs(measurement: Measurement, pairs: int) -> Measurement:
    experiment = measurement.experiment
    more = (count_pair(experiment, i, interruptible) for i in range(measurement.pairs, pairs))
    return Measurement(experiment, (*measurement.results, *more))
