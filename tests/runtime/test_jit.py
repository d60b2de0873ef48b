import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core.caching import IndexDataCacheFile
from numba.core.codegen import JITCodeLibrary

import replhalf_core
from replhalf_core.runtime.jit import kernel

# The foams' kernel inlines `word` from another file. No other kernel is called.
SCRIPT = """
import numpy as np
from replhalf_core.mechanisms import rounding
vertex = np.empty((40, 3), dtype=np.int64)
rounding._foam_vertices(np.arange(40, dtype=np.uint64), np.full((40, 3), 0.5), vertex)
print(sum(rounding._foam_vertices.stats.cache_hits.values()), vertex.tolist())
"""


def test_a_cached_kernel_does_not_outlive_a_change_to_what_it_inlines(tmp_path):
    copy = tmp_path / "replhalf_core"
    package = Path(replhalf_core.__file__).parent
    shutil.copytree(package, copy, ignore=shutil.ignore_patterns("__pycache__"))

    def run():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-c", SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, env=environment).split(maxsplit=1)

    compiled, cached = run(), run()
    assert (compiled[0], cached) == (b"0", [b"1", compiled[1]])
    streams = copy / "mechanisms" / "streams.py"
    streams.write_bytes(streams.read_bytes().replace(b"np.uint64(31)", b"np.uint64(29)"))
    assert run()[1] != compiled[1]


@pytest.fixture
def uncompiled(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    return kernel()(lambda x: 2 * x)


def test_a_full_disk_costs_only_the_cache(uncompiled, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", full)
    assert uncompiled(21) == 42


def test_ctrl_c_in_a_callback_of_the_compiler_still_stops(uncompiled, monkeypatch):
    class DropsIt:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    finalize = JITCodeLibrary.finalize
    monkeypatch.setattr(JITCodeLibrary, "finalize", lambda self: (DropsIt(), finalize(self)))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        uncompiled(21)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
