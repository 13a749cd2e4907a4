"""The command. A subcommand loads only when it is run, and `--help` loads no NumPy."""

import importlib
import sys
from collections.abc import Sequence

from rocwise.cli import streams
from rocwise.errors import InputError

# 0, 1 and 3 are the gate's verdicts, so no failure may use them. Python's own would be 1.
BAD_INPUT, CRASHED, INTERRUPTED = 2, 70, 130

_SUBCOMMANDS = {"explain": "explain", "gate": "gate", "sample-size": "sample_size"}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        name = _SUBCOMMANDS[words.pop(0)] if words and words[0] in _SUBCOMMANDS else "analyze"
        command = importlib.import_module(f"rocwise.cli.{name}")
        options = command.parser().read(words)
        return 0 if options is None else int(command.run(options))
    except InputError as error:
        streams.complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        streams.complain("Out of memory. Name fewer scores, or give Parquet and --engine dask.")
    except BaseException:  # A panic in a compiled library is no Exception.
        import traceback

        streams.complain(f"This is a fault in rocwise, not a result.\n{traceback.format_exc()}")
    return CRASHED
