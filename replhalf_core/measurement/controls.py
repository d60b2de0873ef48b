"""The table of settings as JSON. `ui/js/address.js` and `controls.js` make the controls from it."""

from collections.abc import Mapping
from typing import Any

from replhalf_core.data.catalogue import BUNDLED, DISTRIBUTIONS
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.presets import PRESET, PRESETS
from replhalf_core.measurement.settings import PAIR, PAIRS, SETTINGS, Setting, Settings, Several
from replhalf_core.measurement.sharing import FULL

PRESENT = Setting("present", bool, "Present", "Only the pictures, in large type. Escape leaves.")
#: A change in one of these groups makes another problem, which calls for another plan.
_REPLANNED = ("Problem", "Data", "Algorithm")


def settings_table(
    defaults: Settings | None = None,
    *,
    opening: Settings | None = None,
    own: Mapping[Setting, Any] | None = None,
) -> dict[str, Any]:
    """A link's values go on top of `defaults`. An address with no setting shows `opening`.

    `own` holds the page's own settings, each with its default.
    """
    spelled = (defaults or Settings()).spelled()
    others = {FULL: False, PRESENT: False, PAIRS: None, **(own or {})}
    return {
        "rows": [
            *(_row(each, spelled[name], is_setting=True) for name, each in SETTINGS.items()),
            *(_row(each, each.spell(default)) for each, default in others.items()),
            *(_row(each, "") for each in (PAIR, PRESET)),
        ],
        "opening": opening.spelled() if opening else spelled,
        "presets": {
            name: {"lesson": each.lesson, "values": each.settings.spelled()}
            for name, each in PRESETS.items()
        },
        "classes": {
            name: {"names": each.class_names, "usual": each.default_classes}
            for name, each in BUNDLED.items()
        },
    }


def measured(experiment: Experiment) -> dict[str, float]:
    """The values that real data fixes, and no slider can change."""
    population = experiment.population
    if experiment.settings.data in DISTRIBUTIONS:
        return {}
    return {"d": population.d} | ({"tau": population.tau} if population.has_margin else {})


def _row(setting: Setting, default: str, *, is_setting: bool = False) -> dict[str, Any]:
    resets = [*setting.resets, *[PAIRS.name] * is_setting]
    if is_setting and setting.group in _REPLANNED:
        plan = [name for name, each in SETTINGS.items() if each.group == "Plan"]
        resets += [*plan, PAIR.name, FULL.name]
    choices = setting.choices
    return {
        **{key: getattr(setting, key) for key in ("name", "label", "help", "low", "high", "group")},
        "kind": "several" if isinstance(setting, Several) else setting.kind.__name__,
        "choices": choices and list(choices.items()),
        # The other learners run on the Compare page, which has a list of its own.
        "offered": list(AVERAGING) if setting.name == "learner" else None,
        "blank": setting.blank if setting.optional else None,
        "allowed": setting.allowed,
        "stops": list(setting.stops),
        "onlyWith": setting.only_with and [setting.only_with[0], list(setting.only_with[1])],
        "default": default,
        "isSetting": is_setting,
        "resets": resets,
    }
