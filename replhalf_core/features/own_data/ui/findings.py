"""What the table turned out to be: its margin, and whether two labs would agree on it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.data.files.wording import quoted
from replhalf_core.data.table_population import THINNEST_MARGIN, TablePopulation
from replhalf_core.features.own_data.computing import two_labs
from replhalf_core.features.own_data.pictures.charts import margin_chart, size_chart
from replhalf_core.learners.row_fit import MIN_BATCHES_TO_PREDICT
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.charts import new_figure
from replhalf_core.runtime.formatting import big_number, counted
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.progress import progress
from replhalf_core.ui.text import plain


def preload_charts() -> None:
    """Loading Plotly takes the browser seconds, so it does that while a file is being chosen."""
    with st.container(key="own-preload"):
        st.html("<style>.st-key-own-preload { display: none; }</style>")
        st.plotly_chart(new_figure(state.theme()), theme=None, alt="An empty chart")


def show_margin(population: TablePopulation) -> None:
    st.subheader("Does it have a margin?", anchor=False)
    words, picture = st.columns(2, gap="medium")
    with words:
        _margin_statement(population)
        st.markdown("\n".join(f"- {plain(note)}" for note in _what_was_done(population)))
    with picture:
        figure = margin_chart(population, state.theme())
        show_chart(figure, "margins", "How many rows lie at each distance from the best boundary")


def _margin_statement(population: TablePopulation) -> None:
    margin = population.measured_margin
    if population.has_margin:
        after = f" The jitter leaves τ = {population.tau:g}." if population.jitter else ""
        st.success(
            f"**Yes: a measured margin of {margin:.3f}.** Every row is at least that far from one "
            f"boundary, so the theorem applies to these rows.{after} New rows may come closer."
        )
        return
    found = (
        f"**Too thin to use: {margin:.2g}**, where {THINNEST_MARGIN:g} is the least."
        if margin > 0
        else f"**No.** The best boundary found gets {population.best_error:.1%} of the rows wrong."
    )
    st.warning(
        f"{found} Most real data has little or no margin. **The theorem's guarantee does not "
        "apply.** The algorithm runs anyway, with a soft margin and a working "
        f"τ = {population.tau:g}, which you can change in the sidebar."
    )


def _what_was_done(population: TablePopulation) -> list[str]:
    table = population.table
    sizes = [int((table.labels == sign).sum()) for sign in (-1, 1)]
    first, second = (
        f"{size:,} of {quoted(name)}" for size, name in zip(sizes, table.class_names, strict=True)
    )
    return [
        *table.notes,
        f"Using {counted(len(table.labels), 'row')}: {first} and {second}.",
        f"Standardised {counted(len(table.feature_names), 'feature')}, once for the whole table, "
        f"added a constant and scaled each row to length 1: d = {population.d}.",
    ]


def show_two_labs(experiment: Experiment, headline: DeltaGenerator) -> None:
    """The verdict goes to `headline`, where it shows without scrolling."""
    with progress("Fitting disjoint halves", two_labs.rows_to_split(experiment)) as tick:
        halves = two_labs.count_halves(experiment, tick)
        needed = two_labs.rows_needed(experiment, tick)
    target, population = 1 - experiment.settings.rho, experiment.population
    with headline:
        _verdict(halves, target, experiment.error_target)
    words, picture = st.columns(2, gap="medium")
    with words, st.container(key="two-labs"):
        st.markdown(
            f"**Counted:** your table cut into two disjoint halves of {halves.rows_each:,} rows, "
            "one for each lab."
        )
        with st.container(horizontal=True, gap="medium"):
            for label, value in {
                "Identical models": f"{halves.agreement:.1%}",
                "Our error": f"{halves.error:.1%}",
                "Best linear error found": f"{population.best_error:.1%}",
            }.items():
                st.metric(label, value, width="content")
        st.markdown(
            f"**Predicted:** each lab would need about **{big_number(float(f'{needed:.2g}'))} "
            f"rows** to agree {100 * target:.3g}% of the time, if new rows resemble these."
        )
        st.caption(
            f"Over {counted(len(halves.matches), 'random split')}"
            f", each under {halves.draws_per_split} shared draws. Our error is on the other half; "
            "the best is on the rows it was fitted to. Splits of one table are not independent "
            "samples, so there is no interval. The scaler and the grid come from the whole table."
        )
    with picture:
        curve = two_labs.agreement_by_size(experiment, 4 * max(needed, halves.rows_each))
        figure = size_chart(curve, halves, needed, target, state.theme())
        show_chart(figure, "rows-needed", "Agreement against the number of rows in each lab")


def _verdict(halves: two_labs.Halves, target: float, error_target: float) -> None:
    size = f"{halves.rows_each:,} rows in each lab"
    outcome = (
        f"Disjoint halves gave the identical model {halves.agreement:.1%} of the time (target "
        f"{100 * target:.3g}%), with an error of {halves.error:.1%}."
    )
    if halves.agreement < target:
        st.warning(f"**Not with {size}.** {outcome}")
    elif halves.error > error_target:
        st.warning(f"**Yes, but the error is above {error_target:.1%}.** {outcome}")
    elif halves.batches_each < MIN_BATCHES_TO_PREDICT:
        st.info(f"**Perhaps.** {outcome} But {size} say little about new data.")
    else:
        st.success(f"**Yes, with {size}.** {outcome}")
