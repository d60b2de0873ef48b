"""The product's JavaScript modules, for tests that call them one function at a time."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
#: Where the machine has no Node.js, `make` installs one beside Python.
WITH_NODE = {**os.environ, "PATH": f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}"}


@cache
def exports_script(*modules):
    """A script that makes globals of all that these modules of replhalf_core export."""
    source = "".join(
        f'import * as m{i} from "./{module}"; Object.assign(globalThis, m{i});'
        for i, module in enumerate(modules)
    )
    return subprocess.check_output(
        [ROOT / "node_modules/.bin/esbuild", "--bundle"],
        input=source,
        cwd=ROOT / "replhalf_core",
        env=WITH_NODE,
        encoding="utf-8",
    )
