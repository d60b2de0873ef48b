"""The live count beside the player."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import streamlit as st

from replhalf_core.features.walkthrough.computing import sizes
from replhalf_core.features.walkthrough.pictures import agreement_charts, scoreboard
from replhalf_core.measurement.count import (
    Measurement,
    count_agreement,
    count_pair,
    stream_measurement,
)
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import without_overrides
from replhalf_core.measurement.trace import plain_sample_cap
from replhalf_core.runtime.workers import give_way
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.progress import Redraws, interruptible
from replhalf_core.ui.text import plain

_PLAIN_PAIRS = 6
_MOST_PAIRS = 2000


class _Place:
    """Like `st.empty`, but the last run's element stays, faded, until there is a new one."""

    def __init__(self, key: str) -> None:
        self._container = st.container(key=key)

    @cached_property
    def slot(self) -> Any:
        return self._container.empty()


class CountView:
    """Laid out first and counted last, because counting is long work."""

    def __init__(self, experiment: Experiment, shown_pair: int, details: bool = True) -> None:
        self._experiment, self._shown_pair = experiment, shown_pair
        self._board, self._curve = _Place("board"), _Place("curve")
        self._tiles: _Place | None = None
        if details:
            with st.expander("Watch another pair, or a failure"):
                self._tiles = _Place("tiles")
        self._method: _Place | None = None
        self._plain: Measurement | None = None
        # How far these same runs were counted. That only spares redraws, and changes no result.
        runs, pairs = st.session_state.get("pairs-counted", (None, 0))
        is_known = runs == experiment.run_key(0, 0) and experiment.only_needs_rounding(pairs)
        self._known_pairs = pairs if is_known else 0
        if not self._known_pairs:
            self._draw_board(None)
            if self._tiles:
                self._tiles.slot.empty()

    def lay_out_method(self) -> None:
        """The place that says how the figures were counted."""
        self._method = _Place("method")
        st.button("Count more pairs", on_click=self._ask_for_more)

    def count(self) -> None:
        give_way()
        experiment, redraws = self._experiment, Redraws(0.6)
        asked_for, wanted = st.session_state.pop("pairs-wanted", (None, None))
        wanted = wanted if asked_for == experiment.key else None
        st.session_state["pairs-wanted"] = (experiment.key, wanted)
        if self._known_pairs:  # Rounds them again on all cores. The count then finds them cached.
            count_agreement(experiment, self._known_pairs, interruptible)
        most = wanted or sizes.most_pairs(experiment)
        for ours in stream_measurement(experiment, wanted, redraws.tick, most):
            st.session_state["pairs-counted"] = (experiment.run_key(0, 0), ours.pairs)
            self._count_plain(min(ours.pairs, _PLAIN_PAIRS))
            if ours.pairs >= self._known_pairs:
                redraws.request(self._draw, ours)
        redraws.discard()
        self._count_plain(_PLAIN_PAIRS)
        if experiment.is_undersized:
            self._draw(ours)
            for counts in self._count_other_sizes(ours, redraws):
                redraws.request(self._draw_curve, counts)
            redraws.finish()
        self._draw(ours, counting=False)
        self._draw_method(ours)

    def _count_plain(self, pairs: int) -> None:
        if self._experiment.is_undersized or (self._plain and self._plain.pairs == pairs):
            return
        settings = without_overrides(self._experiment.settings)
        size, learner = plain_sample_cap(self._experiment), f"plain-{settings.learner}"
        experiment = prepare(replace(settings, learner=learner, samples=size))
        results = (count_pair(experiment, index, interruptible) for index in range(pairs))
        self._plain = Measurement(experiment, tuple(results))

    def _count_other_sizes(
        self, ours: Measurement, redraws: Redraws
    ) -> Iterator[list[Measurement]]:
        counts = [ours]
        yield counts
        for other in sizes.other_sizes(self._experiment):
            counts = [*counts, count_agreement(other, None, redraws.tick, sizes.most_pairs(other))]
            yield counts

    def _draw(self, ours: Measurement, counting: bool = True) -> None:
        self._draw_board(ours, counting)
        if self._tiles:
            self._tiles.slot.html(scoreboard.tiles_html(ours, self._shown_pair))

    def _draw_board(self, ours: Measurement | None, counting: bool = True) -> None:
        if self._experiment.is_undersized:
            self._board.slot.html(scoreboard.undersized_html(self._experiment, ours, counting))
            if ours is None:
                self._draw_curve([])
        else:
            self._board.slot.html(scoreboard.scoreboard_html(ours, self._plain, counting))
            if ours is None:
                self._curve.slot.empty()

    def _draw_curve(self, counts: list[Measurement]) -> None:
        shown = self._experiment
        smallest = min([shown, *sizes.other_sizes(shown)], key=lambda each: each.plan.samples)
        figure = agreement_charts.agreement_by_samples(
            counts, sizes.predicted_curve(smallest), shown.settings.rho, state.theme()
        )
        with self._curve.slot:
            show_chart(figure, "agreement-by-samples", "Agreement climbs as labs get more samples")

    def _draw_method(self, ours: Measurement) -> None:
        if self._method:
            with self._method.slot.container(gap="xsmall"):
                st.markdown("\n\n".join(map(plain, scoreboard.method_notes(ours, self._plain))))
                figure = agreement_charts.running_estimate(ours, state.theme())
                show_chart(figure, "agreement", "The measured agreement as pairs come in")

    def _ask_for_more(self) -> None:
        counted = st.session_state.get("pairs-counted", (None, 0))[1]
        wanted = min(_MOST_PAIRS, counted + min(50, max(2, counted)))
        st.session_state["pairs-wanted"] = (self._experiment.key, wanted)


def show_count(experiment: Experiment, shown_pair: int, details: bool = True) -> None:
    """Count pairs and show them as they come in. This is long work, so it goes last on a page."""
    CountView(experiment, shown_pair, details).count()
