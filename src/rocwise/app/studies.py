"""The open studies: their files, their last choices and their last results, all in memory."""

import gc
import re
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rocwise.app.form.controls import Choices
from rocwise.errors import InputError
from rocwise.message import Message, Names, Naming
from rocwise.study.present.outputs import as_report
from rocwise.study.results import Analysis
from rocwise.study.run import analyze
from rocwise.tables.formats.opening import Piped
from rocwise.tables.spelling import escaped

T = TypeVar("T")

MOST_STUDIES, MOST_FILES = 20, 10
FILE_BYTES, ALL_BYTES = 200 * 10**6, 10**9
TOO_LARGE = Message(
    "The file is larger than {most:,} MB, which is the app's limit. Save only the columns that you "
    "need, or use the command.",
    most=FILE_BYTES // 10**6,
)
_KEPT_JOBS, _LONGEST_NAME = 3, 200
# A page asks about its job more often than this, for as long as it wants it.
_PATIENCE_SECONDS = 1.0

# Matplotlib's settings are global, and a report may hold a chart of its own.
DRAWING = threading.Lock()
_WORKERS = threading.Semaphore(4)


def in_thread(work: Callable[[], T]) -> "Future[T]":
    """Unlike a pool's threads, this one does not keep the app from ending."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        except BaseException as error:  # A panic in a compiled library is no Exception.
            future.set_exception(RuntimeError(repr(error)))

    threading.Thread(target=run, daemon=True).start()
    return future


class Abandoned(Exception):
    """Newer choices have taken a job's place."""


class Job:
    """One call of `analyze`, and its report, whose advice names the controls by their `labels`.

    It stops at its next step once nobody wants it.
    """

    def __init__(self, arguments: dict[str, Any], labels: Names) -> None:
        self.arguments, self._labels, self.key = arguments, labels, secrets.token_hex(8)
        self.step: tuple[str, int, int] = ("reading", 0, 1)
        self.wanted_until = float("inf")
        self.future: Future[tuple[Analysis, str]] = in_thread(self._run)

    @property
    def was_abandoned(self) -> bool:
        return self.future.done() and isinstance(self.future.exception(), Abandoned)

    def _run(self) -> tuple[Analysis, str]:
        with _WORKERS:
            analysis = analyze(progress=self._progress, **self.arguments)
            self._progress("writing", 0, 1)
            with DRAWING:
                return analysis, as_report(
                    analysis, Naming(self.arguments["lang"], names=self._labels)
                )

    def _progress(self, step: str, done: int, total: int) -> None:
        if time.monotonic() > self.wanted_until:
            raise Abandoned
        self.step = step, done, total


@dataclass(eq=False)
class Study:
    """A table and the work on it, under an address of its own.

    Attributes:
        visitor: The browser that opened it, which alone is shown that it exists.
        choices: The form as it was last sent; None until the table has suggested some.
        remembered: What the form's last making read from the files, to save reading it again.
    """

    visitor: str
    files: list[Piped] = field(default_factory=list)
    key: str = field(default_factory=lambda: secrets.token_hex(12))
    choices: Choices | None = None
    jobs: list[Job] = field(default_factory=list)
    remembered: dict[object, Any] = field(default_factory=dict)

    def job(self, arguments: dict[str, Any], labels: Names) -> Job:
        """The job for these arguments of `analyze`, which is started if there is none."""
        aside = {"source": None}  # It is the study's first file, read as the other arguments say.
        same = (each for each in self.jobs if each.arguments | aside == arguments | aside)
        job = next((e for e in same if not e.was_abandoned), None) or Job(arguments, labels)
        self.move_on()
        job.wanted_until = float("inf")
        self.jobs = [*(each for each in self.jobs if each is not job), job][-_KEPT_JOBS:]
        return job

    def move_on(self) -> None:
        """Let the jobs stop, unless another tab of this study still asks for one."""
        for each in self.jobs:
            each.wanted_until = min(each.wanted_until, time.monotonic() + _PATIENCE_SECONDS)

    def add(self, name: str, content: bytes) -> None:
        """A file's name is only ever shown, and so loses any folder."""
        shown = escaped(re.split(r"[/\\]", name)[-1].strip())[-_LONGEST_NAME:]
        shown = shown if shown.strip(".-") else "table"
        if any(each.name == shown for each in self.files):
            shown = f"{len(self.files) + 1}-{shown}"
        self.files.append(Piped(shown, content))


class Studies(dict[str, Study]):
    """By their keys, which cannot be guessed."""

    def check_room(self, size: int, study: Study | None) -> None:
        """Refuse a file of this size, for a new study or for this one."""
        if size > FILE_BYTES:
            raise InputError(TOO_LARGE)
        if study is None and len(self) >= MOST_STUDIES:
            raise InputError(
                "{n} studies are open, which is the limit. Close one first.", n=MOST_STUDIES
            )
        if study is not None and len(study.files) >= MOST_FILES:
            raise InputError("A study can hold {n} files at most. Start a new one.", n=MOST_FILES)
        if size + sum(len(f.content) for each in self.values() for f in each.files) > ALL_BYTES:
            raise InputError(
                "The open studies would hold more than {most:,} MB, which is the limit. Close one "
                "first.",
                most=ALL_BYTES // 10**6,
            )

    def close(self, key: str) -> None:
        for job in self.pop(key).jobs:
            job.wanted_until = 0
        gc.collect()
