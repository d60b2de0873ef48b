"""The `replhalf` command. Each subcommand is a module with `add_arguments` and `execute`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from replhalf_core.runtime.errors import InputError

COMMANDS = {
    "serve": "start the dashboard (the default)",
    "run": "run one pair of samples: both fingerprints, both errors",
    "measure": "count agreement and error over many pairs",
    "sweep": "measure a grid of settings, and write CSV",
    "export": "write a talk, a picture or an animation",
    "talk": "build your own talk from Markdown, as HTML, PDF or PowerPoint",
    "lab": "write one page that runs the algorithm in any browser",
}
_BAD_INPUT, _INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    # Our own workers fill the cores, and BLAS threads would only fight them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # Some Windows consoles have no Greek.
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    arguments = _parser(words[0]).parse_args(words)
    try:
        arguments.execute(arguments)
    except InputError as error:
        print(f"replhalf: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("\nreplhalf: stopped.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="replhalf", description="Replicable learning of large-margin halfspaces."
    )
    parser.add_argument("--version", action="version", version=version("replhalf"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        # Abbreviated flags would become a promise that the next new flag breaks.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:  # The others are not even imported, which keeps the start quick.
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(execute=module.execute)
    return parser
