"""An address's query, as Python reads it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.table import Table
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.measurement.settings import UNALTERED, Setting, Settings, without_overrides
from replhalf_core.measurement.sharing import read_link, read_value
from replhalf_core.player.palette import Theme

_LOST_TABLE = (
    "Your table is no longer loaded: it is never stored, so a reload or another tab starts "
    "without it. Upload it again on the Your data page."
)


class Link:
    """A kind of job is a function from one of these to `(work, *arguments)`."""

    def __init__(self, parameters: Mapping[str, str], table: Table | None = None) -> None:
        self.parameters, self.table = dict(parameters), table
        self.theme: Theme = "dark" if parameters.get("theme") == "dark" else "light"
        #: A sentence for each value that cannot be used.
        self.problems: list[str] = []
        if parameters.get("data") == OWN and table is None:
            del self.parameters["data"]
            self.problems.append(_LOST_TABLE)
        read = read_link(self.parameters, table=table)
        self.settings = read.settings
        self.problems += read.problems
        if (learner := self.settings.learner) not in AVERAGING:
            self.problems.append(f"{learner} runs on the Compare page. The solver here is the SVM.")
            self.settings = replace(self.settings, learner="svm")
        #: What the address should say, if there are problems.
        self.used = self.settings.spelled()

    def value(self, setting: Setting, default: Any = None) -> Any:
        """A value that is no part of `settings`, such as the pair or a page's own choice."""
        known = len(self.problems)
        value = read_value(setting, self.parameters, default, self.problems)
        if len(self.problems) > known:
            self.used[setting.name] = ""
        return value

    def problem_alone(self) -> tuple[Settings, list[str]]:
        """For a page that plans every run itself, with a sentence for each choice left unused."""
        planned = without_overrides(self.settings)
        problem, notices = replace(planned, **UNALTERED), []
        if planned != self.settings:
            notices.append(
                "This page plans each run, so your own L, k and sizes are not used here."
            )
        if problem != planned:
            notices.append("This page runs the whole algorithm, with no noise, drift or turn.")
        return problem, notices
