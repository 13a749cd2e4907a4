"""The command. A subcommand loads only when it is run, and `rocwise --help` loads no NumPy."""

import gc
import importlib
import signal
import sys
import threading
from collections.abc import Sequence

from rocwise.checks import check_lang
from rocwise.cli import streams
from rocwise.cli.parsing import language
from rocwise.errors import InputError
from rocwise.message import Message

# 0, 1 and 3 are the gate's verdicts, so no failure may use them. Python's own would be 1.
BAD_INPUT, CRASHED, INTERRUPTED = 2, 70, 130

_SUBCOMMANDS = {"app": "app", "explain": "explain", "gate": "gate", "sample-size": "sample_size"}
_NO_MEMORY = Message("Out of memory. Name fewer scores, or give Parquet and --engine dask.")
_FAULT = Message("This is a fault in rocwise, not a result.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code. By default it is this process's own."""
    if arguments is not None:
        return _run(list(arguments))
    # Imports make many objects and no garbage. Searching them for some, as they load and again
    # on the way out, would take a fifth of a short run.
    gc.set_threshold(500_000)
    _unwind_on_signals()
    code = _run(sys.argv[1:])
    gc.freeze()
    return code


class _Stopped(KeyboardInterrupt):
    """A signal, whose number is the argument, asks the command to end as Ctrl-C does."""


def _unwind_on_signals() -> None:
    """By default these end the process on the spot, and leave its temporary files behind."""
    if threading.current_thread() is not threading.main_thread():
        return
    known = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    # `nohup` has one ignored, and it must stay so.
    numbers = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]

    def stop(number: int, _: object) -> None:
        # `timeout` sends its signal twice, and the second must not cut the tidying short.
        for each in numbers:
            signal.signal(each, lambda *_: None)
        raise _Stopped(number)

    for number in numbers:
        signal.signal(number, stop)


def _run(words: list[str]) -> int:
    lang, flags = "en", {}
    try:
        name = _SUBCOMMANDS[words.pop(0)] if words and words[0] in _SUBCOMMANDS else "analyze"
        module = importlib.import_module(f"rocwise.cli.{name}")
        lang, flags = language(words), module.COMMAND.flags
        if "--help" in words or "-h" in words:
            streams.show(module.COMMAND.help(lang))
            return 0
        options = module.COMMAND.read(words)
        check_lang(options.setdefault("lang", lang))
        return int(module.run(options))
    except InputError as error:
        streams.complain(error.message.said(lang, flags))
        return BAD_INPUT
    except _Stopped as stopped:
        return 128 + int(stopped.args[0])
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        streams.complain(_NO_MEMORY(lang))
    except BaseException:  # A panic in a compiled library is no Exception.
        import traceback

        streams.complain(f"{_FAULT(lang)}\n{traceback.format_exc()}")
    return CRASHED
