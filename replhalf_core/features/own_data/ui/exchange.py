"""Download a model, load one, and predict or replicate with it."""

import re
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.selection import Choices
from replhalf_core.data.files.sheet import Sheet
from replhalf_core.data.files.wording import class_key, listed, quoted, shortened
from replhalf_core.features.own_data.computing import uploads
from replhalf_core.features.own_data.ui import picking, session
from replhalf_core.features.own_data.ui.session import Source, remembered
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.model import ReplicableModel
from replhalf_core.learners.saved.record import ClassName, Columns, Record
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted
from replhalf_core.ui.text import plain
from replhalf_core.ui.widgets import bound_choice

_ACTIONS = {
    "Replicate": "Train on the rows with the model's settings, and compare the two models.",
    "Predict": "Classify the rows.",
}


@dataclass
class _Exchange:
    action: str = "Replicate"
    #: From each of a model's classes to what the rows call it.
    classes: dict[str, str] = field(default_factory=dict)


def _exchange() -> _Exchange:
    exchange: _Exchange = st.session_state.setdefault("own-exchange", _Exchange())
    return exchange


def use_model(ours: Record | None, source: Source | None) -> None:
    """A loaded model takes the place of ours, and loaded rows that of the table above."""
    mine = _exchange()
    binding = bound_choice("own-action", [*_ACTIONS], mine.action, partial(setattr, mine, "action"))
    left, right = st.columns(2, gap="medium")
    with left:
        model_file = session.uploader("model", "A model file (if empty, the model above)", ["json"])
    with right:
        label = "A second lab's rows (if empty, the table above)"
        rows_file = session.uploader("rows", label, session.TABLE_TYPES)
    left.radio("What to do", captions=[*_ACTIONS.values()], **binding)
    about_model, outcome = left.container(), left.container(key="own-outcome")
    try:
        sheet, record = source.sheet if source else None, ours
        if rows_file:
            with right:
                sheet = picking.read_upload("rows", rows_file)
        if model_file:
            with about_model:
                job = session.start(uploads.read_model, model_file, slot="model")
                record = session.result_of(job, "Checking the model")
                st.caption(_described(record) if record else "")
        if record is None or sheet is None:
            outcome.caption("The result shows here once there is a model and some rows.")
        elif mine.action == "Replicate" and not (model_file or rows_file):
            outcome.caption("The result shows here once you load a model file or rows.")
        else:
            with right:
                choices = _choices(record, sheet, None if rows_file else source)
            with outcome:
                (_predict if mine.action == "Predict" else _replicate)(record, sheet, choices)
    except InputError as error:
        outcome.error(plain(session.without_flags(str(error))))


def _described(record: Record) -> str:
    columns = record.columns
    features = listed(columns.features) if columns.features else "unnamed features"
    classes = " from ".join(quoted(str(name)) for name in columns.classes)
    settings = ", ".join(f"{name} = {value}" for name, value in record.spec.settings.items())
    words = f"It tells {classes} by {features}, and was fitted to {record.rows:,} rows: {settings}."
    return f"`{ReplicableModel(record).fingerprint}` {plain(words)}"


def _choices(record: Record, sheet: Sheet, own: Source | None) -> Choices:
    """One's own rows have their boxes at the top of the page, and other rows get them here."""
    needs_label, is_unnamed = _exchange().action == "Replicate", record.columns.features is None
    label, features = own.label if own else None, None
    if own and is_unnamed:
        features = tuple(name for name in sheet.names if name in own.table.column_names)
    has_spare_columns = is_unnamed and len(sheet.columns) > record.spec.n_features
    if not own and (needs_label or has_spare_columns):
        label = picking.label_box("rows", sheet, record.columns.label)
        features = picking.feature_box("rows", sheet, label) if is_unnamed else None
    classes = _class_boxes(record.columns, sheet, label) if needs_label and label else None
    return Choices(label, classes, features)


def _class_boxes(columns: Columns, sheet: Sheet, label: str) -> tuple[str, ...]:
    """Labs may have other names for the same classes, such as 0 and 1."""
    found = remembered("their classes", (sheet, label), lambda: read_classes(sheet.column(label)))
    by_key, chosen = {class_key(name): name for name in found.names}, _exchange().classes
    wanted, picked = [str(name) for name in columns.classes[columns.against_rest :]], []
    with st.container(horizontal=True):
        for side, name in enumerate(wanted):
            own = by_key.get(class_key(chosen.get(name, name))) or by_key.get(class_key(name))
            choose = partial(chosen.__setitem__, name)
            binding = bound_choice(
                f"rows-class-{side}", found.names, own, choose, format_func=shortened
            )
            st.selectbox(plain(f"Their name for {quoted(name)}"), **binding)
            picked += [own] if own else []
    if len(picked) < len(wanted):
        raise InputError(
            f"The model's classes are {listed(wanted)}, and column {quoted(label)} has "
            f"{listed(found.names)}. Say which is which, or pick another label column."
        )
    return tuple(picked)


def _replicate(record: Record, sheet: Sheet, choices: Choices) -> None:
    found = session.result_of(
        session.start(uploads.replication, record, sheet, choices), "Training"
    )
    if found is None:
        return
    result, refit = found
    word = "Replicated" if result else "Not replicated"
    if result and result.doubts:
        word = "Identical, but not confirmed"
    show = st.success if result and not result.doubts else st.warning
    show(
        f"**{word}** on {plain(sheet.name)}, with an error of {result.error:.1%} on its "
        f"{refit.rows:,} rows. {plain(result.message)}"
    )
    notes = (note for note in result.notes if note not in result.message)
    st.caption(plain(session.without_flags(" ".join(notes))))
    content, name = json_format.encode(refit), "refitted-model.json"
    st.download_button(
        "Download the refitted model", content, name, "application/json", on_click="ignore"
    )


def _predict(record: Record, sheet: Sheet, choices: Choices) -> None:
    found = session.result_of(
        session.start(uploads.prediction, record, sheet, choices), "Predicting"
    )
    if found is None:
        return
    counts = found.counts
    words = " and ".join(f"{counts[c]:,} {quoted(str(c))}" for c in record.columns.classes)
    if counts[None]:
        words += f", with {counted(counts[None], 'row')} left blank for a missing value"
    st.info(plain(f"Predicted for {sheet.name}: {words}."))
    if found.warnings:
        st.warning(plain(session.without_flags(" ".join(found.warnings))))
    st.caption(plain(session.without_flags(" ".join(found.notes))))
    st.download_button(
        "Download the predictions",
        lambda: _predictions_csv(sheet, found.classes),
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
