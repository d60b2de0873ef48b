import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from replhalf_core.cli import main
from replhalf_core.runtime.errors import InputError, WriteError
from replhalf_core.runtime.files import (
    check_writable,
    refuse_overwriting,
    write_atomically,
    write_together,
)


@pytest.fixture(params=["with unnamed files", "as on macOS and Windows"])
def earlier(tmp_path, monkeypatch, request):
    if "Windows" in request.param:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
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
        ("os.fsync", failing(errno.EROFS), "Read-only file system.*another name or"),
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


def test_a_disk_that_fills_at_the_second_file_replaces_neither(earlier, monkeypatch):
    steps = iter([os.fsync, failing(errno.ENOSPC)])
    monkeypatch.setattr(os, "fsync", lambda file: next(steps)(file))
    with pytest.raises(WriteError, match=r"second\.json: No space.*Nothing was replaced"):
        write_together({earlier: "new", "second.json": "new"})
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_a_full_disk_is_a_failure_and_a_bad_name_is_bad_input(earlier, monkeypatch):
    assert main(["talk", "--template", "5", "--out", "missing/talk.md"]) == 2
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    assert main(["talk", "--template", "5", "--out", "talk.md"]) == 1


def test_the_new_file_is_kept_where_the_old_one_is_open(earlier, monkeypatch):
    def replace_unless_open(path, name):
        return (failing(errno.EACCES) if name == earlier else os.rename)(path, name)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    Path("model-2.json").write_text("other")
    with pytest.raises(WriteError, match=r"kept as \S*model-3\.json.*Written: b\.json"):
        write_together({earlier: "new", "b.json": "b"})
    found = {path.stem: path.read_text() for path in earlier.parent.iterdir()}
    assert found == {"model": "earlier", "model-2": "other", "model-3": "new", "b": "b"}


def test_a_killed_write_leaves_nothing_once_it_is_repeated(earlier):
    has_unnamed_files = hasattr(os, "O_TMPFILE")
    program = (
        f"import os; {has_unnamed_files} or vars(os).pop('O_TMPFILE', 0);"
        "from replhalf_core.runtime.files import *;"
        f"os.fsync = lambda _: os.kill(os.getpid(), 9); write_atomically({str(earlier)!r}, 'new')"
    )
    ended = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2])
    assert (ended.returncode, earlier.read_text()) == (-signal.SIGKILL, "earlier")
    assert len(list(earlier.parent.iterdir())) == (1 if has_unnamed_files else 2)
    write_atomically(earlier, "new")
    assert list(earlier.parent.iterdir()) == [earlier]


def test_a_command_that_dropped_a_ctrl_c_writes_nothing(earlier, monkeypatch, capsys):
    class DropsIt:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    def execute(_):
        DropsIt()
        write_atomically(earlier, "new")

    monkeypatch.setattr("replhalf_core.cli.talk.execute", execute)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    assert main(["talk", "--template", "5"]) == 130
    signal.signal(signal.SIGINT, before)
    assert (earlier.read_text(), capsys.readouterr().err) == ("earlier", "\nreplhalf: stopped.\n")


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
