import errno
import hashlib
import json
import os
import re
import shlex
from pathlib import Path

import pytest

from replhalf_core.cli import main
from replhalf_core.features.pocket_lab.computing import plans
from replhalf_core.features.pocket_lab.pictures import site
from replhalf_core.features.talk.computing.script import parse_talk
from replhalf_core.features.talk.templates import template
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings

SITE = ["lab", "--site", "course", "--talk", "talk.md", "--address", "https://a.test/c/"]
TALK = "# Hello\n<!-- Remember the biscuits. -->\n\n---\n```replhalf\nshow: lab\n```\n"


@pytest.fixture(autouse=True)
def small_table(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in plans.STOPS:
        monkeypatch.setitem(plans.STOPS, name, (0.2,) if name == "rho" else ())


def carried(tmp_path, flags):
    assert main(["lab", "--out", "lab.html", *flags.split()]) == 0
    page = (tmp_path / "lab.html").read_text(encoding="utf-8")
    sent = json.loads(re.search('id="carried">(.*?)</script>', page)[1])
    sizes = [[plan[name] for name in ("batches", "batchSize", "k", "L")] for plan in sent["plans"]]
    return {row["name"]: row["default"] for row in sent["table"]["rows"]}, sizes


def row(**settings):
    return list(prepare(Settings(**settings)).plan.parameters.values())


def test_flags_go_on_top_of_the_opening_and_the_table_stays_the_planners(tmp_path):
    opening, sizes = carried(tmp_path, "--d 7 --L 1.5 --seed 0")
    assert opening == opening | Settings(d=7, tau=0.5, rho=0.05).spelled()
    assert sizes[0] == row(d=7, tau=0.5, rho=0.05, L=1.5)
    assert sizes[1:3] == [row(d=7, tau=0.5, rho=rho) for rho in (0.05, 0.2)]


def test_a_preset_replaces_the_opening(tmp_path):
    opening, _ = carried(tmp_path, "--preset default")
    assert (opening["d"], opening["tau"], opening["seed"]) == ("50", "0.4", "1")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--out lab.pdf", "End it in one of .html"),
        ("--out lab.html --data iris", "Use one of clouds"),
        ("--out lab.html --learner sgd", "runs only svm"),
        ("--out lab.html --rounding codebook", "runs only alon-klartag"),
        ("--out lab.html --without rounding", "Leave --without out"),
        ("--out lab.html --samples 2000000", "a phone manages"),
        ("--out lab.html --batch-size 200000 --batches 1", "too large for a phone"),
        ("--out lab.html --address https://a.test", "are for --site"),
        ("--site new --address a.test", "Give a web address"),
        ("--site new --talk missing.md", "missing.md"),
        ("", "Give --site FOLDER"),
        ("--site . --out demo.html", "would hold the speaker's notes, and be published"),
        ("--site new --out new/../new/notes/demo.html", "a file outside that folder"),
        ("--site .", "would replace index.html, which may hold your own work"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(tmp_path, capsys, flags, words):
    (tmp_path / "index.html").write_text("mine")
    assert main(["lab", *shlex.split(flags)]) == 2
    assert words in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"index.html": "mine"}


@pytest.fixture
def course(monkeypatch, tmp_path):
    """A folder that --site has written, with stand-ins for the pages that are slow to make."""
    files = dict.fromkeys(("index.html", "lesson.html", "worksheet.html"), "<title></title>\n")
    monkeypatch.setattr(site, "site_files", lambda *_: files | {"preview.png": b"\x89PNG\r\n\x82"})
    (tmp_path / "talk.md").write_text(TALK)
    assert main([*SITE, "--out", "mine.html"]) == 0
    return tmp_path / "course"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_site_is_written_again_beside_the_teachers_other_files(course):
    (course / "syllabus.html").write_text("mine")
    index = course / "index.html"
    index.write_bytes(index.read_bytes().replace(b"\n", b"\r\n"))  # As Git does on Windows.
    assert main(["lab", "--out", "course/lab.html"]) == 0
    assert main([*SITE, "--seed", "77"]) == 0
    assert '"seed":"77"' in (course / "lab.html").read_text(encoding="utf-8")
    assert (course / "syllabus.html").read_text() == "mine"


def test_a_site_of_the_last_release_is_written_again(course):
    page = b"<!doctype html>\n<p>Different data, same model</p>\n"
    stamp = f"<!-- As replhalf lab wrote it: {hashlib.sha256(page).hexdigest()[:16]} -->\n"
    (course / "preview.png").unlink()
    (course / "index.html").write_bytes(page + stamp.encode())
    assert main(SITE) == 0
    assert page not in (course / "index.html").read_bytes()


def test_no_page_that_the_teacher_wrote_or_edited_is_replaced(course, capsys):
    for name, written in contents(course).items():
        edited = written.replace(b"</title>", b", for 7b</title>").replace(b"PNG", b"GIF")
        for own in (b"mine", "é".encode("cp1252"), edited, written + b"<p>Homework</p>"):
            (course / name).write_bytes(own)
            before = contents(course)
            assert main([*SITE, "--seed", "77"]) == 2
            assert f"{name}, which may hold your own work" in capsys.readouterr().err
            assert contents(course) == before
        (course / name).write_bytes(written)


def test_both_copies_of_the_talk_have_the_labs_code_and_only_the_teachers_has_notes(course):
    published, own = (course / "talk.html").read_bytes(), Path("mine.html").read_bytes()
    assert all(b"https://a.test/c/lab.html?seed=1" in page for page in (published, own))
    assert b"biscuits" in own
    assert not any(b"biscuits" in page for page in contents(course).values())


def test_the_demos_only_qr_code_is_the_labs():
    assert parse_talk(template(10)).url == ""


def test_a_full_disk_leaves_the_whole_site_as_it_was(course, monkeypatch, capsys):
    before, room = contents(course), iter(range(2))

    def fill_up(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    assert main([*SITE, "--seed", "77"]) == 1
    assert "Nothing was replaced" in capsys.readouterr().err
    assert contents(course) == before
