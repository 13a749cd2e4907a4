"""Pipes, consoles and terminals, and what the plain command loads."""

import errno
import io
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from rocwise.cli import main, progress, streams

STUDY = ["study.csv", "--truth", "y", "--score", "old", "--score", "new"]
pytestmark = pytest.mark.usefixtures("rocwise")


class Console(io.TextIOWrapper):
    def __init__(self, encoding="utf-8", is_terminal=False):
        super().__init__(io.BytesIO(), encoding=encoding)
        self.isatty = lambda: is_terminal

    @property
    def text(self):
        self.flush()
        return self.buffer.getvalue().decode(self.encoding)


_FOR_SOME_STUDIES = (
    r"scipy|matplotlib|jinja2|pandas|narwhals|rich|sklearn|dask|fastexcel"
    r"|rocwise\.(tables\.shapes|study\.parts\.follow_up\.(prose|tables|view))"
)


@pytest.mark.parametrize(
    ("words", "shown", "needless"),
    [
        (STUDY, b"AUC", _FOR_SOME_STUDIES),
        (["--help"], b"--horizon", _FOR_SOME_STUDIES + "|numpy|polars|dataclasses|argparse|shutil"),
    ],
    ids=["study", "help"],
)
def test_the_command_loads_only_what_it_uses(words, shown, needless):
    script = (
        "import sys; from rocwise.cli import main; main(); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, check=True)
    loaded = set(done.stderr.decode().split())
    assert shown in done.stdout
    assert not [name for name in loaded if re.fullmatch(needless, name)]


def test_a_closed_pipe_keeps_the_verdict_and_prints_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    words = ["gate", *STUDY[:3], "--baseline", "new", "--candidate", "old"]
    with os.fdopen(writer, "wb") as pipe:
        command = [sys.executable, "-m", "rocwise", *words]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_full_disk_is_named(monkeypatch, capsys):
    class Full(io.StringIO):
        def write(self, _):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(sys, "stdout", Full())
    assert main(STUDY) == 2
    assert "No space left" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp932"])
def test_a_console_that_lacks_characters_gets_stand_ins(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", console := Console(encoding))
    assert main(STUDY) == 0
    assert "Cut-off for old: >= " in console.text
    assert "***" in console.text
    assert not {"?", "\\"} & set(console.text)
    assert main([*STUDY, "--lang", "ja"]) == 0

    monkeypatch.setattr(sys, "stdout", console := Console(encoding))
    assert main([*STUDY, "--lang", "ja", "--json"]) == 0
    assert "解析" in json.loads(console.text)["methods"]


def test_only_a_terminal_gets_colour_and_its_own_width(monkeypatch):
    for name, value in {
        "COLUMNS": "50",
        "TERM": "xterm",
        "NO_COLOR": "",
        "WT_SESSION": "1",
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stdout", console := Console(is_terminal=True))
    main(STUDY)
    assert "\x1b[1m" in console.text

    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys, "stdout", console := Console(is_terminal=True))
    main(STUDY)
    assert "\x1b" not in console.text
    assert max(map(len, console.text.splitlines())) == 50


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_progress_on_a_terminal_only(monkeypatch, is_terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", console := Console(is_terminal=is_terminal))
    with progress.Progress("en") as report:
        report("scoring", 3, 10)
        if report._timer.is_alive():
            report._timer.join()
    assert ("Computing 3/10" in console.text) == is_terminal
    assert bool(console.text) == is_terminal


def test_an_error_shows_no_control_code(rocwise):
    found = rocwise("--truth y --score s", "no\x1b[2Jfile.csv")
    assert found.code == 2
    assert "\x1b" not in found.err


@pytest.mark.skipif(os.name == "nt", reason="needs links and /dev/stdin")
def test_the_input_is_safe_under_any_name(rocwise):
    before = Path("study.csv").read_bytes()
    Path("soft.csv").symlink_to("study.csv")
    Path("hard.csv").hardlink_to("study.csv")
    for name in ("soft.csv", "hard.csv"):
        assert "it is the input" in rocwise(f"--table {name}", *STUDY).err
    with Path("study.csv").open() as file:
        command = [sys.executable, "-m", "rocwise", "-", *STUDY[1:], "--table", "study.csv"]
        assert subprocess.run(command, stdin=file, capture_output=True, check=False).returncode == 2
    assert Path("study.csv").read_bytes() == before


@pytest.mark.parametrize("failing", ["write", "flush"])
@pytest.mark.parametrize(("is_windows", "code"), [(True, 1), (False, 2)])
def test_einval_is_a_closed_pipe_on_windows_only(is_windows, code, failing, monkeypatch, capsys):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(streams, "_IS_WINDOWS", is_windows)
    monkeypatch.setattr(sys, "stdout", type("Closed", (io.StringIO,), {failing: refuse})())
    assert main(["gate", *STUDY[:3], "--baseline", "new", "--candidate", "old"]) == code
    assert (capsys.readouterr().err == "") == is_windows


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("allowed", [(), threading.Timer])
def test_progress_that_gets_no_thread_is_left_out(allowed, monkeypatch):
    start = threading.Thread.start

    def limited(thread):
        if not isinstance(thread, allowed):
            raise RuntimeError("can't start new thread")
        start(thread)
        thread.join()

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(threading.Thread, "start", limited)
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", console := Console(is_terminal=True))
    with progress.Progress("en") as report:
        report("scoring", 3, 10)
    assert sys.stderr is console
    assert console.text.count("\x1b[?25l") == console.text.count("\x1b[?25h")  # The cursor is back.


@pytest.mark.skipif(os.name == "nt", reason="there, any ~name is a home folder")
@pytest.mark.parametrize(
    ("option", "name"), [("--table", "~$t.csv"), ("--report", "~r.md"), ("--plot", "~p.svg")]
)
def test_an_output_may_start_with_a_tilde(rocwise, option, name, monkeypatch):
    assert rocwise(f"{option} {name}", *STUDY).code == 0
    assert Path(name).stat().st_size
    assert "there is no folder" in rocwise(f"{option} ~nobody-here/{name}", *STUDY).err
    Path("home").mkdir()
    monkeypatch.setenv("HOME", str(Path("home").absolute()))
    assert rocwise(f"{option} ~/{name}", *STUDY).code == 0
    assert Path("home", name).exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
@pytest.mark.parametrize(
    ("name", "before", "code"),
    [("SIGTERM", "SIG_DFL", 143), ("SIGHUP", "SIG_DFL", 129), ("SIGHUP", "SIG_IGN", 0)],
)
def test_a_signal_during_a_write_leaves_no_draft(name, before, code):
    script = f"""
import signal, sys
from rocwise.cli import main
from rocwise.study.present import threshold_table

def pieces(*_, **__):
    yield b"new"
    signal.raise_signal(signal.{name})

signal.signal(signal.{name}, signal.{before})
threshold_table.threshold_csv = pieces
sys.exit(main())
"""
    Path("out").mkdir()
    Path("out/t.csv").write_text("old")
    command = [sys.executable, "-c", script, *STUDY, "--table", "out/t.csv"]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == code
    assert b"Traceback" not in done.stderr
    assert [each.read_text() for each in Path("out").iterdir()] == ["old" if code else "new"]
