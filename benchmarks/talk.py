"""How long a template takes to build, from the command's start, and how large its file is.

python -m benchmarks.talk [MINUTES ...]. The targets are those of the 15-minute template.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import print_table
from tests.harness import COMMAND


def build(minutes):
    with tempfile.TemporaryDirectory() as folder:
        out, started = Path(folder, "talk.html"), time.perf_counter()
        command = [*COMMAND, "talk", "--template", minutes, "--out", out]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        return [f"{minutes} minutes", f"{seconds:.0f} s", f"{out.stat().st_size / 1e6:.1f} MB"]


def main():
    rows = [build(minutes) for minutes in sys.argv[1:] or ["15"]]
    print_table(["Template", "Built in (target 120 s)", "Size (target 10 MB)"], rows)


if __name__ == "__main__":
    main()
