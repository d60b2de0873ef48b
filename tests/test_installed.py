"""The product as it is installed, away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from replhalf_core import Settings, run_pair
from tests.harness import running_server

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    # With no flag, the wheel is built from the source archive, so that is checked too.
    subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The command and its environment. The dependencies are those of this test run."""
    site = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", site, wheel], check=True)
    # A file in its place makes __pycache__ unwritable even for root, as in a read-only install.
    for package in site.glob("replhalf_core/**/__init__.py"):
        (package.parent / "__pycache__").touch()
    env = {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}
    where = [sys.executable, "-c", "import replhalf_core; print(replhalf_core.__file__)"]
    assert str(site) in subprocess.check_output(where, cwd=site, env=os.environ | env, text=True)
    return [str(site / "bin" / "replhalf")], env


def test_the_wheel_adds_one_package_and_holds_every_asset(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"replhalf_core"}
    kinds = ("js", "css", "html", "md")
    assets = {path for kind in kinds for path in ROOT.glob(f"replhalf_core/**/*.{kind}")}
    assert ROOT / "replhalf_core/bundles/home.js" in assets
    assert {path.relative_to(ROOT).as_posix() for path in assets} <= names


def test_the_command_runs_with_nowhere_to_keep_its_kernels(installed, tmp_path):
    command, env = installed
    nowhere = {"XDG_CACHE_HOME": os.devnull, "HOME": os.devnull}
    words = [*command, "run", "--d", "5", "--json"]
    printed = subprocess.check_output(words, cwd=tmp_path, env=os.environ | env | nowhere)
    assert json.loads(printed)["fingerprints"] == run_pair(Settings(d=5))["fingerprints"]


def test_the_bundled_clothes_are_there(installed, tmp_path):
    command, env = installed
    words = [*command, "run", "--preset", "clothes", "--json"]
    printed = subprocess.check_output(words, cwd=tmp_path, env=os.environ | env)
    assert max(json.loads(printed)["errors"]) < 0.25


def test_a_cold_server_opens_a_deep_link_and_then_the_walkthrough(installed, browser):
    with running_server(*installed) as server:
        page = browser.new_page()
        page.goto(f"{server.url}/learn?preset=plane")
        expect(page.locator(".rh-player").first).to_be_visible(timeout=180_000)
        page.get_by_role("link", name="Walkthrough").click()
        expect(page.locator(".rh-player[data-run]")).to_be_visible(timeout=180_000)
        expect(page.get_by_role("spinbutton", name="Dimensions d")).to_have_value("2")
        assert "Traceback" not in server.log.read_text()
