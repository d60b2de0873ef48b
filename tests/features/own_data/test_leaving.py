"""A click on another page ends a run at any element. The earlier table must be gone by then."""

import pytest
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.testing.v1 import AppTest

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.own_data.ui import drawing
from replhalf_core.features.own_data.ui.session import Upload


def page():
    import streamlit as st

    from replhalf_core.features.own_data.ui.drawing import pick_by_drawing
    from replhalf_core.features.own_data.ui.picking import pick_from_file
    from replhalf_core.features.own_data.ui.session import workspace
    from replhalf_core.ui import state
    from replhalf_core.ui.widgets import reset_on_new_page

    reset_on_new_page("test")
    st.header("Your data")
    source = (pick_by_drawing if workspace().drawing else pick_from_file)(*st.columns(2))
    if source is not None:
        state.use_table(source.table)


@pytest.fixture
def app(monkeypatch):
    """The page with the example in use, and with no pad, which needs a browser."""
    monkeypatch.setattr(drawing, "_pad", lambda: lambda **_: None)
    app = AppTest.from_function(page, default_timeout=120).run()
    app.button[0].click().run()
    assert app.session_state["visit"].settings.data == OWN
    return app


@pytest.fixture
def table_left_at(app, monkeypatch):
    def run_until(element):
        seen = []

        def leave(*_, **__):
            seen.append(st.session_state["visit"].table)
            st.stop()

        for owner in (st, DeltaGenerator):
            monkeypatch.setattr(owner, element, leave)
        app.run()
        return seen[0]

    return run_until


def test_remove_forgets_the_table_before_anything_is_drawn(app, table_left_at):
    app.button(key="remove-table").click()
    assert table_left_at("header") is None


def test_a_refused_file_forgets_the_table_before_its_message(app, table_left_at):
    app.session_state["own-data"].uploads["table"] = Upload("empty.csv", b"")
    assert table_left_at("error") is None


def test_an_empty_drawing_forgets_the_table_before_its_message(app, table_left_at):
    app.session_state["own-data"].drawing = True
    assert table_left_at("info") is None
