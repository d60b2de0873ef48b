"""The command among other commands: pipes, full disks and old code pages."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from replhalf_core.cli import main
from replhalf_core.cli.streams import guarded_streams

QUICK = ["run", "--d", "3", "--batches", "2"]


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as stream:
        yield stream


def test_a_closed_pipe_ends_the_process_quietly(closed_pipe):
    words = [sys.executable, "-m", "replhalf_core", "--help"]
    ended = subprocess.run(words, stdout=closed_pipe, stderr=subprocess.PIPE, check=False)
    assert (ended.returncode, ended.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line_and_a_failure(capsys, monkeypatch):
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert main([*QUICK, "--json"]) == 1
    expected = f"replhalf: cannot write the output: {os.strerror(errno.ENOSPC)}.\n"
    assert capsys.readouterr().err.endswith(expected)


@pytest.mark.parametrize("closed_at_start", [False, True])
def test_a_sweep_outlives_its_stderr(closed_at_start, closed_pipe, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stderr", None if closed_at_start else closed_pipe)
    out = tmp_path / "sweep.csv"
    assert main(["sweep", *QUICK[1:], "--vary", "seed=1", "--pairs", "1", "--out", str(out)]) == 0
    assert capsys.readouterr().out == f"{out}: 1 counted.\n"


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_symbols_are_spelled_where_the_output_has_none(encoding, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    monkeypatch.setattr(sys, "stdout", stream)
    assert main(["measure", "--data", "iris", "--batches", "2", "--pairs", "2"]) == 0
    printed = stream.buffer.getvalue().decode(encoding)
    assert "tau = 0." in printed
    assert not {"?", "\\"} & set(printed)


def test_powers_and_foreign_names_lose_nothing(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", stream)
    with guarded_streams():
        print("2 × 10¹⁵ of é and ż", end="")
    assert stream.buffer.getvalue().decode("cp1252") == "2 × 10^15 of é and \\u017c"


def test_ignored_batches_do_not_lift_the_limit_on_time(capsys, monkeypatch):
    monkeypatch.setattr("replhalf_core.measurement.waiting._HOUR", 0)
    assert main(QUICK) == 0
    assert "Lab B" in capsys.readouterr().out
    assert main([*QUICK, "--learner", "plain-svm"]) == 2
    assert "set a smaller --samples" in capsys.readouterr().err
