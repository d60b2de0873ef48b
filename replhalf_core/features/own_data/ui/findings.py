"""The answer for a table, and the model to send to another lab."""

from dataclasses import dataclass

import streamlit as st

from replhalf_core.data.files.wording import quoted
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.answer import (
    OwnModel,
    Question,
    frontier_of,
    own_model,
)
from replhalf_core.features.own_data.ui.session import computed, kept, on_page
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.record import Record
from replhalf_core.learners.tuning.answer import answer_for
from replhalf_core.learners.tuning.frontier import Frontier, Point
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.runtime.formatting import counted
from replhalf_core.ui.text import plain


@dataclass(frozen=True)
class Findings:
    question: Question
    settings: Settings
    frontier: Frontier
    picked: int

    @property
    def point(self) -> Point:
        return self.frontier.points[self.picked]


def show_rows_used(table: Table) -> None:
    first, second = (
        f"{(table.labels == sign).sum():,} of {quoted(name)}"
        for sign, name in zip((-1, 1), table.class_names, strict=True)
    )
    used = f"Using {counted(len(table.labels), 'row')}: {first} and {second}."
    st.markdown(plain(used))
    st.caption(on_page(" ".join(table.notes)))


def find(table: Table, settings: Settings, rounding: str | None) -> Findings:
    question = Question(table, settings.eps, settings.rho, rounding)
    frontier = computed("answer", "Trying settings on your rows", frontier_of, question)
    picked, _ = kept(frontier.suggested, "point", question.key)  # Its slider is further down.
    return Findings(question, settings, frontier, picked)


def show_answer(found: Findings) -> OwnModel:
    question, answer = found.question, answer_for(found.frontier, found.picked)
    sentences = [answer.detail]
    if copies := len(question.table.labels) - found.frontier.rows:
        sentences.append(f"Copies do not count, and the table has {copies:,}.")
    if question.rounding:
        sentences.append(
            f"Only the rounding chosen below was tried: {ROUNDINGS[question.rounding].label}."
        )
    fit = (question.table, found.frontier, found.picked, found.settings.seed)
    with st.container(border=True):
        st.subheader(
            f"{'✓ ' * (answer.kind == 'yes' and not found.frontier.giveaway)}{answer.headline}",
            anchor=False,
        )
        st.markdown(plain(" ".join(sentences)))
        model = computed("answer", "Fitting your rows", own_model, *fit)
        st.markdown(model.message if model.is_offered else f"**{model.message}**")
    return model


def offer_model(model: OwnModel) -> None:
    if not model.is_offered:
        st.markdown("There is no model to send: the answer above says why.")
        return
    st.markdown(
        f"Your model gets {model.error:.1%} of your rows wrong. Send it to the other lab, which "
        "loads it below with its own rows. Its fingerprint, which identical models share, is "
        f"`{model.record.fingerprint}`."
    )
    download_model("Download the model", "model.json", model.record)


def download_model(label: str, name: str, record: Record) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        content = json_format.encode(record)
        st.download_button(label, content, name, "application/json", on_click="ignore")
        st.caption(plain(record.columns.words_held), width="stretch")
