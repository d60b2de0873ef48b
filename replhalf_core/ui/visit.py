"""All that the server keeps for one visitor. Their settings are in the browser's address."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import streamlit as st

from replhalf_core.runtime.jobs import Job, Work, key_of

if TYPE_CHECKING:  # The server imports this file before the mathematics has loaded.
    from replhalf_core.data.table import Table


@dataclass
class Visit:
    #: A secret, by which their browser reaches the rest.
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    table: "Table | None" = None
    #: How many tables there have been, so that the browser can tell a new one.
    tables: int = 0
    jobs: dict[tuple[Work[Any], Hashable], Job[Any]] = field(default_factory=dict)

    def job(self, work: Work[Any], *arguments: Any, slot: Hashable = None) -> Job[Any]:
        """A job that nobody shares. New arguments stop the last one of this `work` and `slot`."""
        job = self.jobs.get((work, slot))
        if job is None or job.key != key_of(work, *arguments):
            if job:
                job.stop()
            job = self.jobs[work, slot] = Job(work, *arguments)
        return job

    def forget(self, slot: Hashable) -> None:
        """Stop the jobs in this slot, and let go of their results."""
        for work, its_slot in list(self.jobs):
            if its_slot == slot:
                self.jobs.pop((work, slot)).stop()

    def use_table(self, table: "Table | None") -> None:
        """Make every page work on this table or, with None, on the usual data again."""
        if table != self.table:
            # The results that other pages made from the last table go with it.
            self.forget(slot=BY_ROUTE)
            self.table, self.tables = table, self.tables + 1


#: The slot of the jobs that the browser asked for by their kind.
BY_ROUTE = "route"
VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()


def visit() -> Visit:
    current: Visit = st.session_state.setdefault("visit", Visit())
    VISITS[current.token] = current
    return current
