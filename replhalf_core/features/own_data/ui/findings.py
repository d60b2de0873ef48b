"""The answer for a table, and the model to send to another lab."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from replhalf_core.data.files.wording import quoted
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing import work
from replhalf_core.features.own_data.computing.answer import OwnModel, Question
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.model import ReplicableModel
from replhalf_core.learners.tuning.answer import answer_for
from replhalf_core.learners.tuning.frontier import Frontier, Point
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.runtime.formatting import counted
from replhalf_core.ui.jobs import outcome, watch
from replhalf_core.ui.text import plain


@dataclass
class Choice:
    """What the visitor picked for one table. Another table starts afresh."""

    table: Hashable
    rounding: str = ""
    #: A point of the trade-off, and the question that it was picked for.
    point: int = 0
    question: Hashable = None


@dataclass(frozen=True)
class Findings:
    question: Question
    settings: Settings
    frontier: Frontier
    picked: int

    @property
    def point(self) -> Point:
        return self.frontier.points[self.picked]

    @property
    def is_hopeless(self) -> bool:
        return answer_for(self.frontier, self.frontier.suggested).kind == "useless"


def choice_for(table: Table) -> Choice:
    choice: Choice | None = st.session_state.get("own-choice")
    if choice is None or choice.table != table.key:
        choice = st.session_state["own-choice"] = Choice(table.key)
    return choice


def show_rows_used(table: Table) -> None:
    first, second = (
        f"{(table.labels == sign).sum():,} of {quoted(name)}"
        for sign, name in zip((-1, 1), table.class_names, strict=True)
    )
    used = f"Using {counted(len(table.labels), 'row')}: {first} and {second}."
    st.markdown(plain(used))
    st.caption(plain(" ".join(table.notes)))


def find(table: Table, settings: Settings) -> Findings | None:
    """None while the job is still at work, whose progress then shows here."""
    choice = choice_for(table)
    question = Question(table, settings.eps, settings.rho, choice.rounding or None)
    job = watch(work.finding_trade_off, question, private=True)
    frontier = outcome(job, "Trying settings on your rows")
    if frontier is None:
        return None
    picked = choice.point if choice.question == question.key else frontier.suggested
    return Findings(question, settings, frontier, picked)


def show_answer(found: Findings) -> OwnModel | None:
    """Returns the visitor's own model, once that is fitted."""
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
        colour = {"yes": "green", "too few rows": "blue"}.get(answer.kind, "red")
        st.subheader(f":{colour}[{answer.headline}]", anchor=False)
        st.markdown(" ".join(sentences))
        model = outcome(watch(work.fitting_model, *fit, private=True))
        if model:
            st.markdown(model.message if model.is_offered else f":red[{model.message}]")
    return model


def offer_model(model: OwnModel) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="own-model"):
        if not model.is_offered:
            st.markdown("There is no model to send: the answer above says why.")
            return
        content = json_format.encode(model.record)
        st.download_button(
            "Download the model", content, "model.json", "application/json", on_click="ignore"
        )
        st.markdown(
            f"It gets {model.error:.1%} of your rows wrong. Send it to the other lab, which loads "
            "it below with its own rows. "
            "Its fingerprint, which identical models share, is "
            f"`{ReplicableModel(model.record).fingerprint}`."
        )
    st.caption(plain(model.record.columns.words_held))
