"""The boxes above a table, driven without a browser."""

import io

import pandas as pd
import pytest
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.testing.v1 import AppTest

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.own_data.computing.uploads import Upload
from replhalf_core.features.own_data.ui import drawing, session


def page():
    import streamlit as st

    from replhalf_core.features.own_data.ui.drawing import pick_by_drawing
    from replhalf_core.features.own_data.ui.picking import pick_from_file
    from replhalf_core.features.own_data.ui.session import workspace
    from replhalf_core.ui import state
    from replhalf_core.ui.widgets import open_widgets

    open_widgets("test")
    st.header("Your data")
    source = (pick_by_drawing if workspace().drawing else pick_from_file)(*st.columns(2))
    if source is not None:
        state.use_table(source.table)


@pytest.fixture
def app(monkeypatch):
    """The page with the example in use, and with no pad, which needs a browser."""
    monkeypatch.setattr(drawing, "_pad", lambda: lambda **_: None)
    monkeypatch.setattr(session, "_MOMENT_SECONDS", 120)  # Nobody else would wait for a job.
    app = AppTest.from_function(page, default_timeout=120).run()
    app.button[0].click().run()
    assert app.session_state["visit"].settings.data == OWN
    return app


@pytest.fixture
def table_left_at(app, monkeypatch):
    """A click on another page ends a run at any element. The earlier table must be gone by then."""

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


def wines(label="wine", kinds=("Barbera", "Barolo", "Barolo", "Grignolino", "Grignolino")):
    rows = range(6 * len(kinds))
    columns = {"ash": [row * row % 11 + 0.5 for row in rows], label: kinds * 6}
    return pd.DataFrame(columns | {"cask": [("oak", "steel")[row % 2] for row in rows]})


def load(app, frame=None, **sheets):
    content = io.BytesIO()
    if sheets:
        with pd.ExcelWriter(content) as book:
            for name, each in sheets.items():
                each.to_excel(book, sheet_name=name, index=False)
    else:
        frame.to_csv(content, index=False)
    app.session_state["own-data"].uploads["table"] = Upload("wines", content.getvalue())
    return app.run().session_state["visit"].table


def choose(app, label, option):
    next(box for box in app.selectbox if box.label == label).set_value(option)
    return app.run().session_state["visit"].table


def test_a_renamed_sheet_is_asked_for_and_no_other_takes_its_place(app):
    load(app, Spring=wines("class"), Autumn=wines("class")[:10])
    assert len(choose(app, "Sheet", "Autumn").labels) == 8
    assert load(app, Spring=wines("class"), Fall=wines("class")[:10]) is None
    assert "no sheet “Autumn”" in app.error[0].value
    assert len(choose(app, "Sheet", "Fall").labels) == 8


@pytest.mark.parametrize("label", ["class", "wine"], ids=["guessed", "chosen"])
def test_a_renamed_label_is_asked_for_and_keeps_its_classes(app, label):
    if load(app, wines(label)).label_name != label:
        choose(app, "Label column", label)
    assert choose(app, "Class", "Barbera").class_names == ("Barbera", "Grignolino")
    kinds = ("Barbera", "Barolo", "Barolo", "Grignolino", "Nebbiolo", "Nebbiolo")
    assert load(app, wines("grape", kinds)) is None
    assert f"no column “{label}”" in app.error[0].value
    assert choose(app, "Label column", "grape").class_names == ("Barbera", "Grignolino")


def test_the_box_for_missing_values_settles_a_code_either_way(app):
    frame = wines("class", ("Barolo", "Barbera") * 2)
    frame.loc[:2, "ash"] = -999
    assert len(load(app, frame).labels) == 21
    for codes, rows in (("none", 24), ("-999, 0.5", 19), ("", 21)):
        app.text_input[0].set_value(codes).run()
        assert len(app.session_state["visit"].table.labels) == rows
