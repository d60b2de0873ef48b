"""bundle.mjs, on a small package of its own."""

import shutil
import subprocess

import pytest

from tests.javascript import ROOT, WITH_NODE


@pytest.fixture
def build(tmp_path):
    """Writes modules, given by their names, and runs the bundler."""
    shutil.copy(ROOT / "bundle.mjs", tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (tmp_path / "replhalf_core").mkdir()

    def run(modules, *flags):
        for name, text in modules.items():
            (tmp_path / "replhalf_core" / name).write_text(text)
        command = ["node", tmp_path / "bundle.mjs", *flags]
        return subprocess.run(command, env=WITH_NODE, capture_output=True, text=True)

    return run


def test_a_stale_bundle_fails_the_check_until_it_is_built_again(build):
    assert build({"a.entry.js": 'import "./b.js"', "b.js": "alert(1)"}).returncode == 0
    assert build({}, "--check").returncode == 0
    stale = build({"b.js": "alert(2)"}, "--check")
    assert stale.returncode == 1
    assert "make bundles" in stale.stderr
    assert build({}).returncode == build({}, "--check").returncode == 0


def test_a_package_brings_its_licence(build, tmp_path):
    build({"a.entry.js": 'export { sha256 } from "@noble/hashes/sha2.js"'})
    made = (tmp_path / "replhalf_core/bundles/a.js").read_text(encoding="utf-8")
    assert "Copyright (c) 2022 Paul Miller" in made
    assert "Permission is hereby granted" in made
