"""The pocket lab as one file, and what it shares with the paper's web page."""

from collections.abc import Collection
from pathlib import Path

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.pocket_lab.computing import plans
from replhalf_core.features.pocket_lab.computing.plans import PlanTable
from replhalf_core.features.walkthrough.pictures.scene import deck_without_record
from replhalf_core.measurement.controls import settings_table
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings, without_overrides
from replhalf_core.player.page import bundle, document, json_script

#: The browser itself then keeps these pages from sending or fetching anything.
OFFLINE = """<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
style-src 'unsafe-inline'; script-src 'unsafe-inline' blob:; worker-src blob:">"""


def lab_html(table: PlanTable) -> str:
    presets = [name for name, each in PRESETS.items() if each.settings.data in DISTRIBUTIONS]
    return document(
        "Pocket lab: different data, same model",
        source("lab.html") + carried(table, without_overrides(table.opening), presets),
        head=OFFLINE,
        css=bundle("lab", ".css") + source("base.css") + source("lab.css"),
        script=bundle("lab"),
    )


def source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def carried(table: PlanTable, defaults: Settings, presets: Collection[str]) -> str:
    """What js/page/explore.js reads: `Carried`, of js/page/link.js, and the worker's script."""
    settings = settings_table(defaults)
    settings["presets"] = {name: settings["presets"][name] for name in presets}
    rows = {row["name"]: row for row in settings["rows"]}
    for name, stops in plans.stops_around(table.opening).items():
        rows[name]["stops"] = stops
    rows["data"]["offered"] = [*DISTRIBUTIONS, *(PRESETS[name].settings.data for name in presets)]
    rows["data"]["resets"] += list(plans.FIXED)
    rows["preset"] |= {
        "choices": [(name, PRESETS[name].title) for name in settings["presets"]],
        "allowed": f"one of {', '.join(settings['presets'])}",
    }
    sent = {
        "table": settings,
        "plans": table.plans,
        "fixed": plans.FIXED,
        "reach": {
            "work": plans.MOST_WORK,
            "batchNumbers": plans.MOST_BATCH_NUMBERS,
            "pointOverhead": plans.POINT_OVERHEAD,
        },
        "deck": deck_without_record(),
    }
    worker = f'"use strict";\n{bundle("lab_worker")}'
    return json_script("carried", sent) + json_script("worker", worker)
