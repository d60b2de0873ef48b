"""The learners as they are compared: by plain names, and grouped by where they come from."""

from dataclasses import dataclass, replace
from enum import Enum

from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.refusals import cause_of
from replhalf_core.measurement.settings import UNALTERED, Settings, without_overrides
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.runtime.errors import InputError


class Group(Enum):
    PAPER = "This paper's algorithm, in polynomial time"
    EARLIER = "Earlier work (Impagliazzo et al., 2022), as rebuilt here"
    EXPONENTIAL = "Also in this paper, in exponential time"
    OTHER_GRID = "This paper's learner, with another rounding"
    ADDITION = "This project's addition: counted, not proved"
    BASELINE = "For reference: ordinary training, and ignoring the data"


@dataclass(frozen=True)
class Entry:
    learner: str
    title: str
    group: Group
    #: What it pays in time, where that is exponential.
    cost: str = ""
    rounding: str = Settings.rounding

    @property
    def name(self) -> str:
        is_usual = self.rounding == Settings.rounding
        return self.learner if is_usual else f"{self.learner}-{self.rounding}"

    @property
    def rounding_name(self) -> str | None:
        """None for a learner that offers no choice of rounding."""
        return self.rounding if self.learner in AVERAGING else None

    def settings(self, problem: Settings) -> Settings:
        """The same problem, for this learner left to tune itself."""
        plain = replace(without_overrides(problem), **UNALTERED)
        return replace(plain, learner=self.learner, rounding=self.rounding)

    def cause(self, refusal: InputError) -> str:
        """Why it refused, without the name that the command knows it by."""
        return cause_of(refusal).replace(f"{self.learner} ", "It ", 1)


_KNOWN = (
    Entry("svm", "SVM batches", Group.PAPER),
    Entry("sgd", "SGD batches", Group.PAPER),
    Entry("boost-box", "Boosting, boxes", Group.EARLIER),
    Entry("boost-foams", "Boosting, foams", Group.EARLIER, "time exponential in d"),
    Entry("net", "Net search", Group.EXPONENTIAL, "time exponential in 1/τ²"),
    # The published reduction is doubly exponential. What runs here is a shortcut through it.
    Entry("private", "From privacy", Group.EXPONENTIAL, "time exponential in 1/τ², or worse"),
)
ENTRIES = {entry.learner: entry for entry in _KNOWN}
ENTRIES |= {
    name: Entry(name, learner.label, Group.BASELINE)
    for name, learner in LEARNERS.items()
    if name not in ENTRIES
}


def with_rounding(learner: str, rounding: str) -> Entry:
    kind, usual = ROUNDINGS[rounding], ENTRIES[learner]
    cost = "time exponential in k" if kind.max_k else ""
    group = Group.OTHER_GRID if kind.is_proved else Group.ADDITION
    return Entry(learner, f"{usual.title}, {rounding}", group, cost, rounding)


def entries_of(learners: tuple[str, ...], rounding: str) -> list[Entry]:
    """In their groups' order. Another rounding stands beside the paper's, not in its place."""
    entries = [entry for name, entry in ENTRIES.items() if name in learners]
    if rounding != Settings.rounding:
        entries += [with_rounding(name, rounding) for name in AVERAGING if name in learners]
    return sorted(entries, key=lambda entry: list(Group).index(entry.group))
