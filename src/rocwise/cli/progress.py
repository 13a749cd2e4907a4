"""A line on a terminal's standard error that says what long work is doing."""

import sys
import threading
from typing import Any, Self

from rocwise.cli import streams
from rocwise.engine.threads import try_to_start
from rocwise.message import Lang, Message
from rocwise.output.cells import encodable

_PATIENCE = 1.0  # Seconds. Quicker work shows nothing, and never pays for loading Rich.
_STEPS = {
    "reading": Message("Reading"),
    "scoring": Message("Computing"),
    "writing": Message("Writing"),
}


class Progress:
    """Call it with the step, the parts done and their total. The line is gone at the end."""

    def __init__(self, lang: Lang) -> None:
        self._lang, self._text = lang, ""
        self._status: Any = None
        self._timer = threading.Timer(_PATIENCE, self._appear)

    def __call__(self, step: str, done: int, total: int) -> None:
        text = _STEPS[step](self._lang)
        if total > 1:
            text += f" {done:,}/{total:,}"
        self._text = encodable(text, streams.encoding_of(sys.stderr))
        if self._status is not None:
            self._status.update(self._text)

    def __enter__(self) -> Self:
        if streams.is_terminal(sys.stderr):
            try_to_start(self._timer)
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        if self._status is not None:
            self._status.stop()

    def _appear(self) -> None:
        from rich.console import Console

        status = Console(stderr=True).status(self._text, spinner="line")
        try:
            status.start()
        except RuntimeError:  # Rich could not start the thread that turns the spinner.
            status.stop()
            return
        self._status = status
        status.update(self._text)
