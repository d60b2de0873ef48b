import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import check_writable, refuse_overwriting, write_atomically


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "model.json"
    path.write_text("earlier")
    return path


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_file_is_replaced_through_its_link_and_keeps_its_permissions(earlier):
    earlier.chmod(0o640)
    link = Path("latest.json")
    link.symlink_to(earlier)
    write_atomically(link, "τ\n")
    assert link.is_symlink()
    assert earlier.read_bytes() == "τ\n".encode()
    assert earlier.stat().st_mode & 0o777 == 0o640


def test_a_new_file_has_the_usual_permissions(earlier):
    write_atomically("new.json", b"new")
    assert Path("new.json").stat().st_mode == earlier.stat().st_mode


@pytest.mark.parametrize(
    ("step", "failure", "message"),
    [
        ("os.fsync", failing(errno.ENOSPC), "No space left.*Free some space"),
        ("pathlib.Path.open", failing(errno.EROFS), "Read-only file system.*another name or"),
        ("os.access", lambda *_: False, "It is read-only"),
    ],
)
def test_a_failed_write_loses_nothing_and_leaves_nothing(earlier, step, failure, message):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(step, failure)
        with pytest.raises(InputError, match=message):
            write_atomically(earlier, "new")
    assert earlier.read_text() == "earlier"
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize("name", ["missing/a.json", "model.json/a.json", ".", "a" * 300])
def test_a_bad_name_is_refused_before_and_after_the_work(earlier, name):
    with pytest.raises(InputError, match="Could not write"):
        check_writable(name)
    with pytest.raises(OSError, match="Could not write"):
        write_atomically(name, "new")


def test_checking_changes_nothing(earlier):
    check_writable(earlier)
    check_writable("new.json")
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_a_pipe_is_written_to(earlier):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically("pipe", "new")
    assert os.read(reader, 10) == b"new"
    os.close(reader)


def test_standard_output_that_appends_to_a_file_still_appends(earlier):
    program = "from replhalf_core.runtime.files import *; write_atomically('/dev/stdout', ' new')"
    with earlier.open("ab") as log:
        root = Path(__file__).parents[2]
        subprocess.run([sys.executable, "-c", program], stdout=log, cwd=root, check=True)
    assert earlier.read_text() == "earlier new"


@pytest.mark.parametrize("name", ["model.json", "folder/../model.json", "soft", "hard", "~/hard"])
def test_an_input_is_never_an_output(earlier, monkeypatch, name):
    monkeypatch.setenv("HOME", str(earlier.parent))
    Path("folder").mkdir()
    Path("soft").symlink_to(earlier)
    Path("hard").hardlink_to(earlier)
    with pytest.raises(InputError, match="read as input"):
        refuse_overwriting([None, name], [None, earlier])


@pytest.mark.parametrize("name", ["new.json", "NEW.json", "dangling"])
def test_two_outputs_are_never_one_file(earlier, name):
    Path("dangling").symlink_to("new.json")
    with pytest.raises(InputError, match="written too"):
        refuse_overwriting([earlier.with_name("new.json"), name], [])


def test_other_files_and_devices_may_be_written(earlier):
    Path("copy.json").write_text("earlier")
    refuse_overwriting(["copy.json", "new.json", os.devnull, os.devnull], [earlier, os.devnull])
