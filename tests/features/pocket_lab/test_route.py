import json
import re
import threading

from replhalf_core.features.pocket_lab.computing import plans
from replhalf_core.features.pocket_lab.computing.plans import opening_table
from replhalf_core.features.pocket_lab.ui import route
from replhalf_core.runtime.jobs import shared_job


def test_a_phone_does_not_wait_for_the_table(monkeypatch):
    may_finish = threading.Event()

    def planning(*, tick):
        may_finish.wait()
        yield {"plans": 2 * list(opening_table().plans)}

    monkeypatch.setattr(plans, "planning", planning)

    def plans_served():
        return len(
            json.loads(re.search('"carried">(.*?)</script>', route._latest_page())[1])["plans"]
        )

    assert plans_served() == 1
    job = shared_job(planning)
    planned = job.news
    may_finish.set()
    planned.result(timeout=120)
    assert plans_served() == 2
