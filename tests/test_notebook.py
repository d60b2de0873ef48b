from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from replhalf_core import InputError, Settings, run_pair, trace

SMALL = {"d": 10, "tau": 0.5, "k": 6}


@pytest.mark.parametrize("rounding", ["alon-klartag", "box", "foams", "codebook"])
def test_the_arrays_are_those_of_the_counted_pair(rounding):
    settings = Settings(**SMALL, rounding=rounding, batches=300)
    t, report = trace(settings, pair=3), run_pair(settings, 3)
    assert [run.fingerprint for run in t.runs] == report["fingerprints"]
    assert [run.error for run in t.runs] == report["errors"]
    assert t.projection @ t.projection.T == pytest.approx(np.eye(6) * 10 / 6)
    assert (t.offsets is None) == (t.L is None) == (rounding == "codebook")
    assert (t.thresholds is None) == (rounding in ("foams", "codebook"))
    for run in t.runs:
        assert run.solutions.shape == (300, 10)
        assert run.solutions.mean(axis=0) == pytest.approx(run.average, abs=1e-5)
        lifted = run.rounded @ t.projection
        assert run.weights == pytest.approx(lifted / np.linalg.norm(lifted))


def test_changing_an_array_changes_no_later_result():
    before = trace(Settings(**SMALL))
    before.runs[0].average[:] = 0
    assert trace(Settings(**SMALL)).runs[0].fingerprint == before.runs[0].fingerprint


def test_another_learner_is_refused_with_the_remedy():
    with pytest.raises(InputError, match="Use the learner svm or sgd"):
        trace(Settings(learner="constant"))


def test_the_example_runs_and_its_player_steps_with_no_network(browser, tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "five-steps.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600).execute()
    shown = tmp_path / "output.html"
    shown.write_text(notebook.cells[1].outputs[-1].data["text/html"], encoding="utf-8")

    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
    page.goto(shown.as_uri())
    player = page.frame_locator("iframe")
    caption = player.locator(".rh-caption")
    expect(caption).not_to_be_empty(timeout=60_000)
    first = caption.text_content()
    player.get_by_role("button", name="Next step").click()
    player.get_by_role("button", name="Next step").click()
    expect(caption).not_to_have_text(first, timeout=60_000)
    page.close()
    assert faults == []
