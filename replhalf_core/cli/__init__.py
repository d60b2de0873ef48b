"""The `replhalf` command. Each subcommand is a module with `add_arguments` and `execute`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from replhalf_core.cli.streams import OutputError, guarded_streams
from replhalf_core.runtime.errors import InputError, WriteError
from replhalf_core.runtime.interrupts import remembering_ctrl_c

COMMANDS = {
    "serve": "start the dashboard (the default)",
    "run": "train two labs once: both fingerprints, both errors",
    "measure": "count agreement and error over many pairs of labs",
    "sweep": "measure a grid of settings, and write CSV",
    "export": "write a talk, a picture or an animation",
    "talk": "build your own talk from Markdown, as HTML, PDF or PowerPoint",
    "lab": "write one page that runs the algorithm in any browser",
}
_FAILED, _BAD_INPUT, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141
# Their values are a file's own names, such as the classes -1,1.
_NAMING_FLAGS = ("--classes", "--label", "--features", "--drop", "--sheet", "--missing")


def main(argv: Sequence[str] | None = None) -> int:
    # Our own workers fill the cores, and BLAS threads would only fight them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = _with_values_attached(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    with guarded_streams():
        try:
            with remembering_ctrl_c():
                arguments = _parser(words[0]).parse_args(words)
                arguments.execute(arguments)
        except InputError as error:
            print(f"replhalf: {error}", file=sys.stderr)
            return _FAILED if isinstance(error, WriteError) else _BAD_INPUT
        except OutputError as error:
            if isinstance(error.__cause__, BrokenPipeError):  # As after `| head`: nothing is wrong.
                return _PIPE_CLOSED
            print(f"replhalf: cannot write the output: {error}.", file=sys.stderr)
            return _FAILED
        except KeyboardInterrupt:
            print("\nreplhalf: stopped.", file=sys.stderr)
            return _INTERRUPTED
    return 0


def _with_values_attached(given: Sequence[str]) -> list[str]:
    """`--classes -1,1` as `--classes=-1,1`, because argparse would take the value for a flag."""
    words: list[str] = []
    for word in given:
        if words and words[-1] in _NAMING_FLAGS and not word.startswith("--"):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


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
