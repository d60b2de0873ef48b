"""The controls that pages share."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from html import escape

import streamlit as st

from replhalf_core.data.catalogue import BUNDLED, DATA_LABELS, DISTRIBUTIONS, OWN
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.measurement.experiment import population_of
from replhalf_core.measurement.presets import PRESET, PRESETS
from replhalf_core.measurement.settings import (
    MAX_SEED,
    PLAN_VALUES,
    SETTINGS,
    UNALTERED,
    Settings,
    without_overrides,
)
from replhalf_core.measurement.wording import settings_line
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.runtime.workers import Tick
from replhalf_core.ui import presenter, state, widgets
from replhalf_core.ui.address import write_url
from replhalf_core.ui.class_boxes import class_boxes
from replhalf_core.ui.jobs import outcome, watch
from replhalf_core.ui.text import show_warnings

_SOLVERS = {name: learner.label for name, learner in AVERAGING.items()}
# About evenly spaced on a logarithmic scale.
_DIMENSIONS = (2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000)
_MARGIN_HINT = "The empty gap between the classes"


def sidebar(opening: Settings | None = None, hide: Collection[str] = ()) -> Settings:
    """Draw the controls of the problem, and return the settings.

    A page shows `opening` until the visitor chooses something. `hide` takes any of "preset",
    "data" (with d and τ), "learner" and "rounding".
    """
    settings, visit = page_settings(opening), state.visit()
    if visit.presenting:
        with presenter.drawer(), st.container(key="controls"):
            _problem_controls(settings, hide)
        presenter.show_settings(settings_line(settings))
    else:
        with st.sidebar, st.container(key="controls"):
            if "preset" not in hide:
                _preset_control()
            _problem_controls(settings, hide)
            if "data" not in hide:
                _data_controls(visit)
            _seed_buttons(settings)
            with st.expander("More settings"):
                _algorithm_controls(hide)
                _seed_boxes()
    with st.container(key="link-notices"):
        show_warnings(visit.notices)
    return settings


def more_settings() -> None:
    """Every control but those of d, τ, ε, ρ and L, in the container that is open."""
    visit = state.visit()
    with st.container(key="controls"):
        _preset_control()
        _data_controls(visit)
        _algorithm_controls()
        _plan_controls(visit.settings)
        _seed_buttons(visit.settings)
        _seed_boxes()


def page_settings(opening: Settings | None = None) -> Settings:
    """The visit's settings, for a page that draws its own controls. Call it before any of them."""
    visit = state.visit()
    if not visit.chosen:
        visit.settings = opening or Settings()
    if visit.settings.learner not in _SOLVERS:
        visit.notices.append(
            f"{visit.settings.learner} runs on the Compare page. The solver here is the SVM."
        )
        visit.settings = replace(visit.settings, learner="svm")
    write_url()
    return visit.settings


def the_problem_alone(settings: Settings) -> Settings:
    """For a page that plans every run itself. It says so, if that leaves a choice unused."""
    planned = without_overrides(settings)
    problem = replace(planned, **UNALTERED)
    # One container whatever it holds, so that what follows it keeps its place.
    with st.container(key="run-notices"):
        if planned != settings and not state.visit().presenting:
            st.info("This page plans each run, so your own L, k and sizes are not used here.")
        if problem != planned:
            st.info("This page runs the whole algorithm, with no noise, drift or turn of the data.")
    return problem


def current_preset() -> str | None:
    """The preset that is showing, whatever the seeds."""
    unseeded = replace(state.visit().settings, seed=0, data_seed=0)
    return next((name for name, each in PRESETS.items() if each.settings == unseeded), None)


def _preset_control() -> None:
    def start(name: str | None) -> None:
        if name is not None:
            state.start_from(PRESETS[name].settings)

    current, titles = current_preset(), PRESET.choices or {}
    binding = widgets.bound_choice(
        "preset", [*titles], current, start, format_func=titles.__getitem__
    )
    st.selectbox(PRESET.label, placeholder="Your own settings", help=PRESET.help, **binding)
    lesson = PRESETS[current].lesson if current else "Pick a preset to see one idea at work."
    st.html(f'<p class="rh-hint rh-lesson">{escape(lesson)}</p>')


def _problem_controls(settings: Settings, hide: Collection[str]) -> None:
    if "data" not in hide:
        _shape_controls(settings)
    widgets.slider("eps", "Share of points it may get wrong")
    widgets.slider("rho", "How often two labs may differ")


def _shape_controls(settings: Settings) -> None:
    if settings.data in DISTRIBUTIONS:
        widgets.slider("d", "How many numbers describe a point", stops=_DIMENSIONS)
        widgets.slider("tau", _MARGIN_HINT)
        return
    # One container whatever it holds, so that the sliders below keep their places.
    with st.container():
        data = Settings(data=settings.data, classes=settings.classes, table=settings.table)
        if shape := outcome(watch(_measure_table, data), "Measuring the margin"):
            d, tau = shape
            margin = f"τ = {tau:g}" if tau else "no usable margin"
            st.markdown(f"Measured: **d = {d}**, **{margin}**", help=SETTINGS["tau"].help)
            if tau is None:
                widgets.slider("tau", _MARGIN_HINT, label="Working margin τ")


def _measure_table(data: Settings, *, tick: Tick) -> Iterator[tuple[int, float | None]]:
    population = population_of(data)
    yield population.d, population.tau if population.has_margin else None


def _data_controls(visit: state.Visit) -> None:
    settings = visit.settings
    offered = {name: label for name, label in DATA_LABELS.items() if name != OWN or visit.table}
    widgets.choice("data", offered)
    if settings.data in BUNDLED:
        source = BUNDLED[settings.data]
        with st.container():
            class_boxes(
                "bundled",
                source.class_names,
                source.chosen(settings.classes),
                describe=lambda name: name or "the rest",
                on_pick=lambda names: state.change(classes=",".join(names)),
            )
    is_dealt = settings.data in BUNDLED and BUNDLED[settings.data].is_dealt
    if settings.data not in DISTRIBUTIONS and not is_dealt:
        widgets.switch("jitter")


def _seed_buttons(settings: Settings) -> None:
    for label, attribute, words in (
        ("New samples", "data_seed", "Draw fresh data, and keep the shared randomness."),
        (
            "New shared randomness",
            "seed",
            "Keep the data, and change the seed that the labs share.",
        ),
    ):
        following = {attribute: (getattr(settings, attribute) + 1) % (MAX_SEED + 1)}
        st.button(label, help=words, on_click=state.change, kwargs=following, width="stretch")


def _seed_boxes() -> None:
    widgets.whole_number("seed")
    widgets.whole_number("data-seed")


def _algorithm_controls(hide: Collection[str] = ()) -> None:
    for name, labels in (("rounding", SETTINGS["rounding"].choices or {}), ("learner", _SOLVERS)):
        if name not in hide:
            widgets.radio(name, labels)


def _plan_controls(settings: Settings) -> None:
    rounding = ROUNDINGS[settings.rounding]
    own = [name for name in rounding.setting_names() if name != rounding.parameter.attribute]
    for name in (*own, "batch-size", "batches", "k"):
        widgets.whole_number(name)
    released = dict.fromkeys(PLAN_VALUES)
    is_planned = without_overrides(settings) == settings
    st.button("Follow the plan", on_click=state.change, kwargs=released, disabled=is_planned)
