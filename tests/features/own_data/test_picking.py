"""What Your data keeps, and for how long, driven without a browser."""

import gc
import io
import weakref
from pathlib import Path

import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from replhalf_core.features.own_data.computing.uploads import Upload
from replhalf_core.features.own_data.ui import page, picking, session
from replhalf_core.ui.link import Link
from replhalf_core.ui.visit import visit

PAGE = Path(__file__).parents[3] / "pages" / "your_data.py"


@pytest.fixture
def app(monkeypatch):
    """The page as far as its table, with the example in use. Components need a browser."""
    monkeypatch.setattr(page, "controls", lambda *_, **__: Link({}))
    monkeypatch.setattr(page, "hand_over_table", lambda: visit().table)
    monkeypatch.setattr(page, "preload_charts", lambda: None)
    monkeypatch.setattr(page.Page, "_results", lambda *_: None)
    app = AppTest.from_file(PAGE, default_timeout=120).run()
    app.button[0].click().run()
    assert table_of(app).name == "wine.csv"
    return app


def table_of(app):
    assert not app.exception
    return app.session_state["visit"].table


def wines(label="wine", kinds=("Barbera", "Barolo", "Barolo", "Grignolino", "Grignolino")):
    rows = range(6 * len(kinds))
    columns = {"ash": [row * row % 11 + 0.5 for row in rows], label: kinds * 6}
    return pd.DataFrame(columns | {"cask": [("oak", "steel")[row % 2] for row in rows]})


def load(app, frame):
    content = io.BytesIO()
    frame.to_csv(content, index=False)
    upload = Upload("wines", content.getvalue(), str(content.getvalue()))
    app.session_state["own-data"].uploads["table"] = upload
    return table_of(app.run())


def choose(app, label, option):
    next(box for box in app.selectbox if box.label == label).set_value(option)
    return table_of(app.run())


def test_remove_forgets_the_table_even_if_a_click_ends_the_run_at_once(app, monkeypatch):
    monkeypatch.setattr(st, "html", lambda _: st.stop())
    assert table_of(app.button(key="remove-table").click().run()) is None


def test_a_run_that_is_cut_short_while_reading_leaves_no_earlier_table(app, monkeypatch):
    monkeypatch.setattr(picking, "read_upload", lambda *_: st.stop())
    assert load(app, wines()) is None


def test_a_label_holds_for_the_same_columns_and_for_no_others(app):
    assert load(app, wines()).label_name == "cask"
    assert choose(app, "Label column", "wine").label_name == "wine"
    assert load(app, wines()[:25]).label_name == "wine"
    assert "Label (guessed): “cask”" in load(app, wines().rename(columns={"ash": "lye"})).notes[0]


def test_the_box_for_missing_values_settles_a_code_either_way(app):
    frame = wines("class", ("Barolo", "Barbera") * 2)
    frame.loc[:2, "ash"] = -999
    assert len(load(app, frame).labels) == 21
    for codes, rows in (("none", 24), ("-999, 0.5", 19), ("", 21)):
        assert len(table_of(app.text_input[0].set_value(codes).run()).labels) == rows


def test_an_idle_visit_lets_go_of_its_cells_and_keeps_its_table_and_choices(app, monkeypatch):
    load(app, wines())
    table, jobs = choose(app, "Label column", "wine"), app.session_state["visit"].jobs
    (sheet,) = (weakref.ref(j.result) for j in jobs.values() if isinstance(j.result, session.Sheet))
    idle = app.session_state["own-data"].idle
    idle.function(*idle.args)
    gc.collect()
    assert sheet() is None
    assert table_of(app.run()) is table
