import csv
import errno
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from replhalf_core.cli import main
from replhalf_core.features.sweep import run
from replhalf_core.features.sweep.file import open_sweep
from replhalf_core.features.sweep.rows import COLUMNS
from replhalf_core.measurement.settings import SETTINGS

SMALL = ["--d", "6", "--batch-size", "20", "--pairs", "3"]
GRID = [*SMALL, "--vary", "tau=0.5,0.7", "--vary", "k=5,9"]
FIXTURES = Path(__file__).parents[1] / "fixtures"
#: The flags that began each released file.
RELEASED = {
    "sweep-v1.csv": GRID,
    "sweep-v2.csv": [
        *("--d", "6", "--tau", "0.7", "--batch-size", "20"),
        *("--vary", "rounding=alon-klartag,codebook", "--vary", "batches=4,30"),
    ],
}


def sweep(out, *flags):
    return main(["sweep", *flags, "--out", str(out)])


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return sorted(csv.DictReader(stream), key=lambda row: row["asked"])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "sweep.csv"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    path = tmp_path_factory.mktemp("finished") / "sweep.csv"
    assert sweep(path, *GRID) == 0
    return path


@pytest.fixture
def counted(monkeypatch):
    """The points that are counted from here on."""
    points, count_row = [], run.count_row
    monkeypatch.setattr(run, "count_row", lambda *a: points.append(a[0]) or count_row(*a))
    return points


def test_a_row_holds_what_measure_reports(finished, capsys):
    assert main(["measure", *SMALL, "--tau", "0.5", "--k", "5", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    rows = rows_of(finished)
    assert [(row["tau"], row["k"]) for row in rows] == [
        (tau, k) for tau in ("0.5", "0.7") for k in ("5", "9")
    ]
    for name in ("agreement", "agreement_low", "error", "share_within_eps", "samples_per_run"):
        assert float(rows[0][name]) == report[name]
    assert int(rows[0]["batches"]) == report["plan"]["n_batches"]


def test_a_refused_setting_says_why_and_the_sweep_goes_on(finished):
    rows = rows_of(finished)
    assert [row["status"] for row in rows] == ["counted", "refused"] * 2
    assert "k is 9, but the data has only d = 6" in rows[1]["note"]
    assert rows[1]["agreement"] == ""


def test_a_run_that_would_never_end_is_refused(out):
    assert sweep(out, *SMALL, "--vary", f"batches={10**14}") == 0
    (row,) = rows_of(out)
    assert row["status"] == "refused"
    assert "years" in row["note"]


def test_every_setting_has_a_column():
    assert {setting.attribute for setting in SETTINGS.values()} <= set(COLUMNS)


def test_a_file_cut_anywhere_resumes_and_counts_only_what_is_missing(finished, out, counted):
    whole = finished.read_bytes()
    ends = [at for at, byte in enumerate(whole) if byte == ord("\n")]
    for cut in (0, 10, *(end + shift for end in ends for shift in (-3, 0, 1, 30))):
        out.write_bytes(whole[:cut])
        counted.clear()
        assert sweep(out, *GRID) == 0
        whole_lines = [end for end in ends if end <= cut]
        assert out.read_bytes().startswith(whole[: max(whole_lines, default=0)])
        assert len(counted) == 4 - len(whole_lines[1:])
        assert rows_of(out) == rows_of(finished)


def test_more_values_in_any_order_and_spelling_extend_a_file(finished, out, counted):
    shutil.copy(finished, out)
    assert sweep(out, *SMALL, "--vary", "k=9,5", "--vary", "tau=.70,0.5,0.8,0.80") == 0
    assert [point.settings.tau for point in counted] == [0.8, 0.8]
    assert out.read_bytes().startswith(finished.read_bytes())


def test_a_file_that_a_spreadsheet_saved_again_resumes(finished, out, counted):
    out.write_bytes(b"\xef\xbb\xbf" + finished.read_bytes().replace(b"\n", b"\r\n"))
    assert sweep(out, *GRID) == 0
    assert counted == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_signal_loses_no_finished_row(out, name, code):
    # The second point takes hours, so the signal always finds the sweep at work.
    flags = [*SMALL, "--vary", f"batches=20,{10**9}", "--out", str(out)]
    command = [sys.executable, "-m", "replhalf_core", "sweep", *flags]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while process.poll() is None and not (out.exists() and rows_of(out)):
                time.sleep(0.05)
            process.send_signal(getattr(signal, name))
            _, messages = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == code
    assert "Traceback" not in messages
    assert "Warning" not in messages
    saved = out.read_bytes()
    assert sweep(out, *SMALL, "--vary", "batches=20,30") == 0
    assert out.read_bytes().startswith(saved)
    assert [row["batches"] for row in rows_of(out)] == ["20", "30"]


@pytest.mark.parametrize(
    ("damage", "flags", "words"),
    [
        (lambda whole: b"name,age\nAda,36", [], "is not a sweep"),
        (lambda whole: b"\x89PNG\r\x00\xff" * 900, [], "is not a sweep"),
        (lambda whole: whole.replace(b"status\n", b"status,extra\n"), [], "later version"),
        (lambda whole: whole.replace(b"\n3,", b"\n4,", 1), [], "Line 2"),
        (lambda whole: whole + b"my own note\n", [], "Line 6"),
        (lambda whole: whole[:-20], ["--seed", "1"], "seed=0 (not 1)"),
        (lambda whole: whole, ["--pairs", "4"], "pairs=3 (not 4)"),
    ],
)
def test_any_other_file_is_left_untouched(finished, out, capsys, counted, damage, flags, words):
    content = damage(finished.read_bytes())
    out.write_bytes(content)
    assert sweep(out, *GRID, *flags) == 2
    assert words in capsys.readouterr().err
    assert out.read_bytes() == content
    assert counted == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs flock")
def test_two_sweeps_cannot_write_one_file(out, capsys):
    with open_sweep(out, []):
        assert sweep(out, *GRID) == 2
    assert "Another sweep is writing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--vary tau=0.5,7", "tau is '7'"),
        ("--vary tau=0.5,nan", "tau is 'nan'"),
        ("--vary tau=0.5,,0.6", "missing a value"),
        ("--vary tau", "missing a value"),
        ("--vary margin=0.5", "not a setting"),
        ("--vary tau=0.5 --vary tau=0.6", "twice"),
        ("--vary tau=0.5 --tau 0.6", "only one of them"),
        ("--vary samples=100 --batches 3", "only one of them"),
        ("--vary tau=0.5 --pairs 0", "pairs is '0'"),
        ("--vary d=3,4 --data iris", "d is measured"),
        ("--vary classes=0,1", "bundled table"),
        ("--vary classes=0,eleven --data digits", "eleven"),
        ("--vary seed={many} --vary data-seed={many}", "40,000 settings"),
    ],
)
def test_bad_values_are_refused_before_any_work(out, capsys, counted, flags, words):
    assert sweep(out, *flags.format(many=",".join(map(str, range(200)))).split()) == 2
    assert words in capsys.readouterr().err
    assert not out.exists()
    assert counted == []


@pytest.mark.parametrize("name", [".", "missing/sweep.csv"])
def test_an_unusable_place_is_refused(tmp_path, capsys, name):
    assert sweep(tmp_path / name, *GRID) == 2
    assert "--out" in capsys.readouterr().err


def test_quoted_classes_vary(out):
    flags = ["--data", "digits", "--samples", "200", "--batch-size", "20", "--pairs", "1"]
    assert sweep(out, *flags, "--vary", 'classes="0,1","1,7"') == 0
    first, second = rows_of(out)
    assert (first["classes"], second["classes"]) == ("0,1", "1,7")
    assert float(first["tau"]) > float(second["tau"])


def write_table(path, shift=0.0):
    points = np.random.default_rng(0).normal(size=(40, 2)) + shift
    lines = [f"{x + 9 * (i % 2)},{y},{('=cat', '@dog')[i % 2]}" for i, (x, y) in enumerate(points)]
    path.write_text("\n".join(["x,y,kind", *lines]))
    return ["--data", str(path), "--label", "kind", "--pairs", "2", "--vary", "batches=20,40"]


def test_a_file_of_data_is_known_by_its_values_and_its_words_stay_text(tmp_path, out, capsys):
    assert sweep(out, *write_table(tmp_path / "=pets.csv")) == 0
    rows = rows_of(out)
    assert [(row["status"], row["d"]) for row in rows] == [("counted", "3")] * 2
    assert rows[0]["table"].startswith("'=pets")
    assert rows[0]["classes"] == "'=cat,@dog"
    assert sweep(out, *write_table(tmp_path / "renamed.csv")) == 0
    assert sweep(out, *write_table(tmp_path / "=pets.csv", shift=0.5)) == 2
    assert "other data" in capsys.readouterr().err
    assert rows_of(out) == rows


def test_the_data_is_never_the_output(tmp_path, capsys):
    assert sweep(tmp_path / "pets.csv", *write_table(tmp_path / "pets.csv")) == 2
    assert "read as input" in capsys.readouterr().err


def test_a_step_left_out_and_a_broken_assumption_vary_like_any_setting(out):
    flags = [*SMALL, "--tau", "0.7", "--noise", "0.02", "--turn", "-20"]
    assert sweep(out, *flags, "--vary", "without=nothing,sharing", "--vary", "drift=0,90") == 0
    rows = {(row["without"], row["drift"]): row for row in rows_of(out)}
    assert {(row["noise"], row["turn"]) for row in rows.values()} == {("0.02", "-20.0")}
    assert float(rows.pop(("", "0.0"))["agreement"]) > 0.5
    assert [float(row["agreement"]) for row in rows.values()] == [0, 0, 0]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_file_is_migrated_once_and_keeps_every_figure(out, counted, name):
    shutil.copy(FIXTURES / name, out)
    assert sweep(out, *RELEASED[name]) == 0
    assert counted == []
    for old, new in zip(rows_of(FIXTURES / name), rows_of(out), strict=True):
        assert tuple(new) == COLUMNS
        assert all(new[column].startswith(old[column]) for column in ("asked", "note"))
        changed = {column for column in old if new[column] != old[column]}
        assert changed <= {"replhalf_sweep_format", "asked", "verdict", "promise_kept", "note"}
    once = out.read_bytes(), out.stat().st_ino
    assert sweep(out, *RELEASED[name]) == 0
    assert (out.read_bytes(), out.stat().st_ino) == once


def test_a_released_verdict_stands_only_if_its_interval_supports_it(out):
    shutil.copy(FIXTURES / "sweep-v2.csv", out)
    assert sweep(out, *RELEASED["sweep-v2.csv"]) == 0
    rows = rows_of(out)
    assert [(row["verdict"], row["promise_kept"]) for row in rows] == [
        ("undecided", "False"),
        ("missed", "False"),
        ("kept", "True"),
        ("undecided", "False"),
    ]
    assert "said kept" in rows[0]["note"]
    assert "said missed" in rows[3]["note"]


def test_a_released_file_that_was_cut_short_resumes_and_extends(out, counted):
    out.write_bytes((FIXTURES / "sweep-v1.csv").read_bytes()[:-30])
    assert sweep(out, *GRID, "--vary", "noise=0,0.1") == 0
    assert len(counted) == 5
    assert [row["replhalf_sweep_format"] for row in rows_of(out)] == ["3"] * 8


@pytest.mark.parametrize(
    ("ending", "flags", "words"),
    [(b"", ["--seed", "1"], "another sweep"), (b"my note\n", [], "Line 6"), (b"", [], "No space")],
)
def test_a_released_file_that_cannot_be_resumed_is_not_migrated(
    out, capsys, monkeypatch, ending, flags, words
):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    content = (FIXTURES / "sweep-v1.csv").read_bytes() + ending
    out.write_bytes(content)
    monkeypatch.setattr(os, "fsync", full_disk)
    assert sweep(out, *GRID, *flags) == (1 if words == "No space" else 2)
    assert words in capsys.readouterr().err
    assert out.read_bytes() == content


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={
            "dashboard": False,
            "dashboard_address": "127.0.0.1:0",
            "allowed_failures": 0,
        },
    ) as started:
        yield started


def test_a_dask_cluster_gives_the_same_rows(cluster, finished, out, monkeypatch):
    monkeypatch.setattr("replhalf_core.features.sweep.rows.prepare", None)  # Not here.
    assert sweep(out, *GRID, "--scheduler", cluster.scheduler_address) == 0
    assert rows_of(out) == rows_of(finished)


def test_a_worker_that_dies_ends_the_sweep_with_a_remedy(cluster, out, capsys, monkeypatch):
    monkeypatch.setattr("replhalf_core.features.sweep.cluster.count_row", lambda *_: os._exit(1))
    assert sweep(out, *SMALL, "--vary", "k=5", "--scheduler", cluster.scheduler_address) == 2
    assert "the same command resumes" in capsys.readouterr().err


def test_a_sweep_whose_workers_have_all_gone_says_so(cluster, out, capsys, monkeypatch):
    def open_after_losing_them(*arguments):
        monkeypatch.setattr("replhalf_core.features.sweep.cluster._WAIT_SECONDS", 0.5)
        cluster.sync(cluster.workers[0].close)
        return open_sweep(*arguments)

    monkeypatch.setattr("replhalf_core.cli.sweep.open_sweep", open_after_losing_them)
    assert sweep(out, *SMALL, "--vary", "k=5", "--scheduler", cluster.scheduler_address) == 2
    assert "has no workers left" in capsys.readouterr().err


def test_a_scheduler_that_does_not_answer_is_named(out, capsys, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("replhalf_core.features.sweep.cluster._WAIT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert sweep(out, *GRID, "--scheduler", address) == 2
    assert address in capsys.readouterr().err
    assert not out.exists()


def test_without_dask_the_message_says_what_to_install(out, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "replhalf_core.features.sweep.cluster", raising=False)
    assert sweep(out, *GRID, "--scheduler", "") == 2
    assert 'pip install ".[dask]"' in capsys.readouterr().err
    assert not out.exists()
