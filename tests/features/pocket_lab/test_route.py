import json
import re
from concurrent.futures import Future
from types import SimpleNamespace

from replhalf_core.features.pocket_lab.computing import background
from replhalf_core.features.pocket_lab.computing.plans import STOPS, plan_table
from replhalf_core.features.pocket_lab.ui import route


def test_a_phone_does_not_wait_for_the_table(monkeypatch):
    table = Future()
    monkeypatch.setattr(background, "opening_table", lambda: table)
    monkeypatch.setattr(route, "start_loading", lambda: SimpleNamespace(join=lambda: None))

    def plans_served():
        return len(
            json.loads(re.search('"carried">(.*?)</script>', route._latest_page())[1])["plans"]
        )

    assert plans_served() == 1
    table.set_result(plan_table(stops=dict.fromkeys(STOPS, ()) | {"rho": (0.2,)}))
    assert plans_served() == 2
