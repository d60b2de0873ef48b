"""Download a model, load one, and predict or replicate with it."""

import re
from collections import Counter
from functools import partial

import streamlit as st

from replhalf_core.data.files.sheet import Sheet
from replhalf_core.data.files.wording import quoted
from replhalf_core.features.own_data.computing.two_labs import model_of_table
from replhalf_core.features.own_data.ui import session
from replhalf_core.features.own_data.ui.session import Source, remembered, workspace
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.comparison import verdict_on
from replhalf_core.learners.saved.model import ReplicableModel, replicate
from replhalf_core.learners.saved.record import ClassName, Record
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted
from replhalf_core.ui.progress import progress
from replhalf_core.ui.text import plain
from replhalf_core.ui.widgets import bound_choice


def offer_model(experiment: Experiment, source: Source) -> Record:
    table = source.table
    with progress("Fitting your rows", len(table.labels)) as tick:
        record = model_of_table(experiment, source.label, source.against_rest, tick)
    error = remembered(
        "error", record, lambda: record.spec.error(record.weights, table.features, table.labels)
    )
    with st.container(horizontal=True, vertical_alignment="center", key="own-model"):
        _download("Download the model", record, "model.json")
        st.markdown(
            f"Fitted to your {record.rows:,} rows themselves, with no resampling: fingerprint "
            f"`{ReplicableModel(record).fingerprint}`, error {error:.1%} on them. The file holds "
            "the settings, the seed, your column and class names, and each column's mean and "
            "spread. It holds no rows."
        )
    return record


def use_model(ours: Record | None, source: Source | None) -> None:
    """A loaded model takes the place of ours, and loaded rows that of the table above."""
    left, right = st.columns(2, gap="medium")
    with left:
        model_file = session.uploader("model", "Another lab's model (or use yours)", ["json"])
    with right:
        label = "Another lab's rows (or use yours)"
        rows_file = session.uploader("rows", label, session.TABLE_TYPES)
        if rows_file:
            session.decimal_box("rows", rows_file)
    mine = workspace()
    actions = {
        "Replicate": "Refit the model's recipe on the rows, and compare.",
        "Predict": "Classify the rows.",
    }
    binding = bound_choice("own-action", [*actions], mine.action, partial(setattr, mine, "action"))
    st.radio("What to do", captions=[*actions.values()], horizontal=True, **binding)
    with st.container(key="own-outcome"):
        try:
            record = ours
            if model_file:
                record = remembered(
                    "model", model_file, lambda: json_format.decode(model_file.content)
                )
                with left:
                    _describe(record, ours)
            sheet = source.sheet if source else None
            if rows_file:
                sheet = session.sheet_of("rows", rows_file)
            if record is None or sheet is None:
                st.caption("This needs a model and some rows.")
            elif mine.action == "Predict":
                _predict(record, sheet)
            elif model_file or rows_file:
                _replicate(record, sheet)
            else:
                st.caption("Load another lab's model or rows.")
        except InputError as error:
            st.error(plain(str(error)))


def _download(label: str, record: Record, name: str) -> None:
    content = json_format.encode(record)
    st.download_button(label, content, name, "application/json", on_click="ignore")


def _describe(record: Record, ours: Record | None) -> None:
    settings = ", ".join(f"{name} = {value}" for name, value in record.spec.settings.items())
    st.caption(f"`{ReplicableModel(record).fingerprint}`, from {record.rows:,} rows: {settings}.")
    if ours is not None:
        st.caption(f"**Beside your own model.** {plain(verdict_on(record, ours)[1])}")


def _replicate(record: Record, sheet: Sheet) -> None:
    with progress("Refitting", len(sheet.row_numbers)) as tick:
        result, refit = remembered(
            "replication", (record, sheet), lambda: replicate(record, sheet, tick=tick)
        )
    show, word = (st.success, "Replicated") if result else (st.warning, "Not replicated")
    show(
        f"**{word}** on {plain(sheet.name)}. {plain(result.message)} The refit's error on its "
        f"{refit.rows:,} rows is {result.error:.1%}."
    )
    if result.notes:
        st.caption(plain(" ".join(result.notes)))
    _download("Download the refitted model", refit, "refitted-model.json")


def _predict(record: Record, sheet: Sheet) -> None:
    predictions = remembered(
        "predictions", (record, sheet), lambda: ReplicableModel(record).predict(sheet).tolist()
    )
    counts = Counter(predictions)
    words = " and ".join(f"{counts[c]:,} {quoted(str(c))}" for c in record.columns.classes)
    if counts[None]:
        words += f", with {counted(counts[None], 'row')} left blank for a missing value"
    st.info(plain(f"Predicted for {sheet.name}: {words}."))
    st.download_button(
        "Download the predictions",
        lambda: _predictions_csv(sheet, predictions),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        help="Row numbers and classes only.",
    )


def _predictions_csv(sheet: Sheet, predictions: list[ClassName | None]) -> bytes:
    # A class such as -1 is a number, and needs no guard against being run as a formula.
    endings = {
        name: f",{name}\n" if re.fullmatch(r"-[0-9.]+", str(name)) else csv_line([None, name])
        for name in set(predictions)
    }
    rows = zip(sheet.row_numbers.tolist(), predictions, strict=True)
    lines = "".join(f"{number}{endings[name]}" for number, name in rows)
    return f"row,prediction\n{lines}".encode("utf-8-sig")  # The mark is for Excel.
