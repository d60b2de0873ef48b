"""Whether the paper's guarantee covers the table: it does if the table has a margin."""

import streamlit as st

from replhalf_core.data.table import Table
from replhalf_core.data.table_population import THINNEST_MARGIN, TablePopulation
from replhalf_core.features.own_data.pictures.charts import margin_chart
from replhalf_core.features.own_data.ui.session import computed
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.palette import Theme
from replhalf_core.ui.charts import show_chart


def show_margin(table: Table, settings: Settings, theme: Theme) -> None:
    asked = (table, settings.tau, settings.jitter)
    population = computed("table", "Looking for a margin", TablePopulation, *asked)
    words, picture = st.columns(2, gap="medium")
    with words:
        st.markdown(
            "The paper guarantees a low error only if a gap, the **margin**, lies between the two "
            "classes. The answer above is predicted from your rows, and needs no margin."
        )
        _margin_statement(population)
        st.caption(
            "To measure it, the features were standardised, a constant was added and each row was "
            f"scaled to length 1: d = {population.d}."
        )
    with picture:
        figure = margin_chart(population, theme)
        show_chart(figure, "margins", "How many rows lie at each distance from the best boundary")


def _margin_statement(population: TablePopulation) -> None:
    margin = population.measured_margin
    if population.has_margin:
        st.success(
            f"**Yes: a measured margin of {margin:.3f}.** Every row is at least that far from one "
            "boundary, so the theorem applies to these rows. New rows may come closer."
        )
        if population.jitter:
            st.markdown(
                "The other pages move each row slightly whenever they draw it, which leaves "
                f"τ = {population.tau:g}."
            )
        return
    found = (
        f"**Too thin to use: {margin:.2g}**, where {THINNEST_MARGIN:g} is the least."
        if margin > 0
        else f"**No.** The best boundary found gets {population.best_error:.1%} of the rows wrong."
    )
    st.warning(
        f"{found} Most real data has little or no margin. **The theorem's guarantee does not "
        "apply.** The other pages run on your rows anyway, with a soft margin and a working "
        f"τ = {population.tau:g}, which you can change there."
    )
