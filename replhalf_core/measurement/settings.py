"""The settings, and the one table that drives their controls, links, flags and validation."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

from replhalf_core.data.catalogue import BUNDLED, DATA_LABELS, OWN
from replhalf_core.data.table import Table
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.learners.averaging.steps import UNPROJECTED, WITHOUT
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.codebook import MAX_SIZE
from replhalf_core.runtime.errors import InputError

AUTO = "auto"
MAX_SEED = 2**32 - 1
_SWITCH = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


@dataclass(frozen=True, eq=False)
class Setting:
    #: Its flag and its URL parameter.
    name: str
    kind: type
    label: str
    help: str
    low: float = 0
    high: float = 0
    #: For a choice: each stable name, with the words shown for it.
    choices: Mapping[str, str] | None = None
    #: Whether it may be left as None, which is written as `blank`.
    optional: bool = False
    blank: str = AUTO
    #: What the highest value is called, where it depends on another setting.
    high_name: str | None = None
    #: The heading that its control stands under. A change to the problem, the data or the
    #: algorithm hands the plan back to the planner.
    group: str = "Other"
    #: The positions of its slider. A number without any is typed.
    stops: Sequence[float] = ()
    #: Its control is shown only while this other setting has one of these values.
    only_with: tuple[str, Collection[str]] | None = None
    #: The settings that go back to their defaults when this one changes.
    resets: Sequence[str] = ()

    @property
    def attribute(self) -> str:
        return self.name.replace("-", "_")

    @property
    def allowed(self) -> str:
        if self.choices is not None:
            words = "one of " + ", ".join(self.choices)
        elif self.kind is int:
            words = f"a whole number from {self.low:,} to {self.high_name or f'{self.high:,}'}"
        elif self.kind is float:
            words = f"a number from {self.low:g} to {self.high:g}"
        else:
            words = "on or off" if self.kind is bool else "a short text"
        return f"{words}, or {self.blank}" if self.optional else words

    def checked(self, value: object) -> Any:
        """The value as a plain Python one, if it is allowed."""
        if value is None and self.optional:
            return None
        if self.kind in (int, float):
            is_number = isinstance(value, Integral if self.kind is int else Real)
            number: Any = value
            if is_number and not isinstance(value, bool) and self.low <= number <= self.high:
                return self.kind(number)
        elif isinstance(value, self.kind) and (self.choices is None or value in self.choices):
            return value
        raise self._refusal(value)

    def parse(self, text: str) -> Any:
        """The value that a flag or a link spells."""
        word = text.strip()
        if self.optional and word.lower() == self.blank:
            return None
        try:
            if self.kind is bool:
                return _SWITCH[word.lower()]
            return self.checked(word.lower() if self.choices else self.kind(word))
        except (KeyError, ValueError):
            raise self._refusal(text) from None

    def spell(self, value: object) -> str:
        """The inverse of `parse`."""
        if isinstance(value, bool):
            return "on" if value else "off"
        return self.blank if value is None else str(value)

    def _refusal(self, value: object) -> InputError:
        shown = repr(value)
        shown = shown if len(shown) <= 40 else shown[:37] + "..."
        return InputError(f"{self.name} is {shown}. Use {self.allowed}.")


class Several(Setting):
    """Any of its choices, with commas between, or "none". Its value is a tuple."""

    @property
    def allowed(self) -> str:
        return f"any of {', '.join(self.choices or ())}, with commas between"

    def checked(self, value: object) -> Any:
        names, known = set(str(value).split(",")) - {"none"}, self.choices or {}
        if names - known.keys():
            raise self._refusal(value)
        return tuple(name for name in known if name in names)

    def spell(self, value: Any) -> str:
        return ",".join(value) or "none"


def _hundredths(first: int, last: int) -> list[float]:
    return [each / 100 for each in range(first, last + 1)]


def _roundings_with(attribute: str) -> tuple[str, list[str]]:
    names = [name for name, each in ROUNDINGS.items() if attribute in each.setting_names()]
    return "rounding", names


# About evenly spaced on a logarithmic scale.
_DIMENSIONS = (2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000)
_RESAMPLED = [OWN, *(name for name, each in BUNDLED.items() if not each.is_dealt)]

# fmt: off
_TABLE = (
    Setting("d", int, "Dimensions d", "How many numbers describe each point. For real data it is "
            "measured.", 2, 1000, group="Problem", stops=_DIMENSIONS),
    Setting("tau", float, "Margin τ", "How far every point stays from the true boundary. A thin "
            "margin needs many more samples. For real data it is measured, if there is one.",
            0.05, 0.9, group="Problem", stops=_hundredths(5, 90)),
    Setting("eps", float, "Error allowed ε", "The share of new points that the model may get "
            "wrong, in 95% of labs.", 0.01, 0.3, group="Problem", stops=_hundredths(1, 30)),
    Setting("rho", float, "Disagreement allowed ρ", "How often two labs, each with its own data, "
            "may end with different models.", 0.01, 0.5, group="Problem", stops=_hundredths(1, 50)),
    Setting("L", float, "Grid length L", "The side of a grid cell. Larger cells make two labs "
            "agree more often, but move the model further. It changes only the rounding.",
            0.01, 2, optional=True, group="Plan", only_with=_roundings_with("L")),
    Setting("data", str, "Data", "What the samples are drawn from.", choices=DATA_LABELS,
            group="Data", resets=["classes"]),
    Setting("classes", str, "Classes", "For real data: two classes as A,B, or one to set it "
            "against the rest.", optional=True, group="Data", only_with=("data", BUNDLED)),
    Setting("jitter", bool, "Jitter the rows", "For real data: move each drawn row at random by a "
            "tenth of the margin. Without it, large samples of a small table hold the same rows.",
            group="Data", only_with=("data", _RESAMPLED)),
    Setting("learner", str, "Solver", "The learner. svm and sgd are the paper's algorithm, with "
            "that solver on each batch.", group="Algorithm",
            choices={name: learner.label for name, learner in LEARNERS.items()}),
    Setting("rounding", str, "Rounding", "How two labs' nearly equal averages are made exactly "
            "equal. Codebook is counted, not proved.", group="Algorithm",
            choices={name: rounding.label for name, rounding in ROUNDINGS.items()}),
    Setting("blocks", int, "Blocks M", "For codebook rounding: how many parts the coordinates are "
            "cut into. Each part is rounded to a shared direction.", 1, 500, optional=True,
            group="Plan", only_with=_roundings_with("blocks")),
    Setting("codebook-size", int, "Shared directions N", "For codebook rounding: how many "
            "directions there are to round to. More give less error and less agreement. It changes "
            "only the rounding.", 2, MAX_SIZE, optional=True,
            group="Plan", only_with=_roundings_with("codebook_size")),
    Setting("k", int, "Coordinates kept k", "How many coordinates the projection keeps, at most d.",
            1, 5001, optional=True, high_name="d", group="Plan"),
    Setting("batches", int, "Batches B", "How many batch solutions are averaged.",
            1, 10**15, optional=True, group="Plan", resets=["samples", "full"]),
    Setting("batch-size", int, "Batch size", "How many points each batch holds.",
            1, 10**6, optional=True, group="Plan", resets=["full"]),
    Setting("samples", int, "Samples a lab", "A fixed number of samples a lab, in place of a plan.",
            1, 10**15, optional=True, group="Plan", resets=["batches", "full"]),
    Setting("tuning", str, "Tuning", "For boosting, net and private: their own tuned values, as "
            "NAME=VALUE with commas between.", optional=True,
            group="Plan", only_with=("learner", sorted({*LEARNERS} - {*AVERAGING}))),
    Setting("seed", int, "Shared seed", "The seed of ξ, the randomness that both labs share.",
            0, MAX_SEED, group="Seeds"),
    Setting("data-seed", int, "Sample seed", "The seed of the samples.", 0, MAX_SEED,
            group="Seeds"),
    Setting("without", str, "Leave a step out", "Run the same plan with one step left out, to see "
            "what that step is for.", choices=WITHOUT, optional=True, blank="nothing",
            group="Steps"),
    Setting("noise", float, "Label noise", "The share of labels that are flipped in every sample. "
            "The plan stays, and error is counted against the true labels.", 0, 0.5,
            group="Assumptions", stops=_hundredths(0, 50)),
    Setting("drift", float, "Drift in degrees", "The degrees by which the second lab's population "
            "is turned away from the first's. The plan stays.", 0, 180,
            group="Assumptions", stops=(*range(20), *range(20, 91, 5))),
    Setting("turn", float, "Turn the problem", "The degrees by which both labs' populations are "
            "turned. Some turn defeats a fixed grid, and none defeats a random one.", -180, 180,
            group="Steps", stops=range(46)),
)
# fmt: on
SETTINGS = {setting.name: setting for setting in _TABLE}
#: Which pair is shown. It is read like a setting, but is no part of the experiment.
PAIR = Setting("pair", int, "Pair", "Which pair of samples, counting from 0.", 0, 10**6)
PAIRS = Setting(
    "pairs", int, "Pairs", "How many pairs. auto is enough for a verdict.", 1, 10**5, optional=True
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """One experiment. A value left as None is planned. The names are those of the flags."""

    d: int = 50
    tau: float = 0.4
    eps: float = 0.05
    rho: float = 0.1
    L: float | None = None
    data: str = "lopsided"
    classes: str | None = None
    jitter: bool = True
    learner: str = "svm"
    rounding: str = "alon-klartag"
    k: int | None = None
    batches: int | None = None
    batch_size: int | None = None
    samples: int | None = None
    blocks: int | None = None
    codebook_size: int | None = None
    tuning: str | None = None
    seed: int = 0
    data_seed: int = 0
    without: str | None = None
    noise: float = 0.0
    drift: float = 0.0
    turn: float = 0.0
    #: The user's own rows, when `data` is "own". No link holds them.
    table: Table | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for setting in _TABLE:
            value = setting.checked(getattr(self, setting.attribute))
            object.__setattr__(self, setting.attribute, value)
        if self.samples is not None and self.batches is not None:
            raise InputError(
                f"samples ({self.samples:,}) and batches ({self.batches:,}) both set the size of "
                "a run. Give only one of them."
            )
        if self.data == OWN and self.table is None:
            raise InputError(
                "data is 'own', but no table is loaded, and a link never holds one. Upload it on "
                "the Your data page, or pass --data FILE."
            )
        if self.data in BUNDLED:
            BUNDLED[self.data].chosen(self.classes)
        if self.without and self.learner not in AVERAGING:
            raise InputError(
                f"without leaves a step out of the paper's algorithm, and {self.learner} has other "
                "steps. Use the learner svm or sgd, or leave nothing out."
            )
        if self.without in UNPROJECTED and not ROUNDINGS[self.rounding].is_random:
            raise InputError(
                f"Rounding by {self.rounding} has no grid, and no randomness but the projection, "
                f"so it cannot run without {self.without}. Use the rounding alon-klartag or box."
            )

    @property
    def is_promised(self) -> bool:
        """Whether the promise applies: no step is left out, and no assumption is broken."""
        return not (self.without or self.noise or self.drift)

    def spelled(self) -> dict[str, str]:
        """Every setting as text, by its flag's name."""
        return {each.name: each.spell(getattr(self, each.attribute)) for each in _TABLE}


#: The values at which these settings do nothing. Links and commands leave them unsaid.
UNALTERED: dict[str, Any] = {"without": None, "noise": 0.0, "drift": 0.0, "turn": 0.0}
#: The settings that the planner fills in where they are None.
PLAN_VALUES = tuple(each.attribute for each in _TABLE if each.group == "Plan")


def without_overrides(settings: Settings) -> Settings:
    """The same problem, with the whole plan left to the planner."""
    released: dict[str, Any] = dict.fromkeys(PLAN_VALUES)
    return replace(settings, **released)
