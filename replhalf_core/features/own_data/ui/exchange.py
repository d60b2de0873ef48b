"""Download a model, load one, and predict or replicate with it."""

import streamlit as st

from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.selection import Choices
from replhalf_core.data.files.sheet import Sheet
from replhalf_core.data.files.wording import finder, listed, quoted
from replhalf_core.features.own_data.computing.uploads import prediction, replication
from replhalf_core.features.own_data.ui import picking
from replhalf_core.features.own_data.ui.findings import download_model
from replhalf_core.features.own_data.ui.session import Source, choose, computed, on_page, uploader
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.record import Record
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted
from replhalf_core.ui.text import plain

_ACTIONS = {
    "Replicate": "Train on the rows with the model's settings, and compare the two models.",
    "Predict": "Classify the rows.",
}


class SecondLab:
    """Its inputs are drawn when it is made, and its result by `show`."""

    def __init__(self) -> None:
        left, self.right = st.columns(2, gap="medium")
        with self.right:
            self.rows = uploader("rows", "A second lab's rows (if empty, the table above)")
        with left:
            self.model = uploader("model", "A model file (if empty, the model above)")
            action = choose(
                "What to do", _ACTIONS, "Replicate", widget=st.radio, captions=[*_ACTIONS.values()]
            )
        self.is_replicating = action == "Replicate"
        self.about_model, self.outcome = left.container(), left.container(key="own-outcome")

    def show(self, record: Record | None, source: Source | None) -> None:
        """A loaded model takes the place of `record`, and loaded rows that of `source`."""
        own = None if self.rows else source
        try:
            with self.right:
                sheet = own.sheet if own else None
                if self.rows:
                    picking.preview(sheet := picking.read_upload("rows", self.rows))
            if self.model:
                with self.about_model:
                    content = self.model.content
                    record = computed("model", "Checking the model", json_format.decode, content)
                    st.caption(_described(record))
            if record is None or sheet is None:
                self.outcome.caption("The result shows here once there is a model and some rows.")
            elif self.is_replicating and not (self.model or self.rows):
                self.outcome.caption("The result shows here once you load a model file or rows.")
            else:
                with self.right:
                    choices = self._choices(record, sheet, own)
                with self.outcome:
                    show = _replicate if self.is_replicating else _predict
                    show("table" if own else "rows", record, sheet, choices)
        except InputError as error:
            self.outcome.error(on_page(str(error)))

    def _choices(self, record: Record, sheet: Sheet, own: Source | None) -> Choices:
        """One's own rows have their boxes at the top of the page, and other rows get them here."""
        is_unnamed, label, features = record.columns.features is None, None, None
        has_spare_columns = is_unnamed and len(sheet.columns) > record.spec.n_features
        if own:
            label = own.table.label_name
            features = tuple(name for name in sheet.names if name in own.table.column_names)
        elif self.is_replicating or has_spare_columns:
            label = picking.label_box("rows", sheet, record.columns.label)[0]
            features = picking.feature_box(sheet, label) if is_unnamed else None
        if not (self.is_replicating and label):
            return Choices(label, None, features)
        # Labs may have other names for the same classes, such as 0 and 1.
        slot, files = "table" if own else "rows", (self.model, own.upload if own else self.rows)
        theirs = computed(slot, "Reading the classes", read_classes, sheet.column(label)).names
        wanted = [str(name) for name in record.columns.classes[record.columns.against_rest :]]
        scope, picked = (label, theirs, *(each and each.key for each in files)), []
        with st.container(horizontal=True):
            for name in wanted:
                same = theirs[place] if (place := finder(theirs)(name)) >= 0 else None
                picked.append(choose(plain(f"Their name for {quoted(name)}"), theirs, same, scope))
        if not all(picked):
            raise InputError(
                f"The model's classes are {listed(wanted)}, and column {quoted(label)} has "
                f"{listed(theirs)}. Say which is which, or pick another label column."
            )
        return Choices(label, tuple(picked), features)


def _described(record: Record) -> str:
    columns = record.columns
    features = listed(columns.features) if columns.features else "unnamed features"
    classes = " from ".join(quoted(str(name)) for name in columns.classes)
    settings = ", ".join(f"{name} = {value}" for name, value in record.spec.settings.items())
    words = f"It tells {classes} by {features}, and was fitted to {record.rows:,} rows: {settings}."
    return f"`{record.fingerprint}` {plain(words)}"


def _replicate(slot: str, record: Record, sheet: Sheet, choices: Choices) -> None:
    result, refit = computed(slot, "Training on these rows", replication, record, sheet, choices)
    word = "✓ The same model" if result else "Not replicated"
    if result and result.doubts:
        word = "Identical, but not confirmed"
    show = st.success if result and not result.doubts else st.warning
    show(
        f"**{word}** on {plain(sheet.name)}, with an error of {result.error:.1%} on its "
        f"{refit.rows:,} rows. {plain(result.message)}"
    )
    notes = (note for note in result.notes if note not in result.message)
    st.caption(on_page(" ".join(notes)))
    download_model("Download the refitted model", "refitted-model.json", refit)


def _predict(slot: str, record: Record, sheet: Sheet, choices: Choices) -> None:
    found = computed(slot, "Predicting", prediction, record, sheet, choices)
    counts = found.counts
    words = " and ".join(f"{counts[c]:,} {quoted(str(c))}" for c in record.columns.classes)
    if counts[None]:
        words += f", with {counted(counts[None], 'row')} left blank for a missing value"
    st.info(plain(f"Predicted for {sheet.name}: {words}."))
    if found.warnings:
        st.warning(on_page(" ".join(found.warnings)))
    st.caption(on_page(" ".join(found.notes)))
    st.download_button(
        "Download the predictions",
        found.csv,
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        help="Row numbers and classes only.",
    )
