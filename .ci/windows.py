"""Use the unzipped Windows folder under Wine, as a person would. Run by check-windows.

Usage: python .ci/windows.py FOLDER
"""

import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

FOLDER = Path(sys.argv[1]).resolve()
WORKBOOK = FOLDER / "examples/sepsis_synthetic.xlsx"
CLASSES = {"truth": "最終診断", "positive": "敗血症", "negative": "非敗血症"}
HIGHER, LOWER = "PCT (ng/mL)", "Alb (g/dL)"
PATIENCE = 600
CLOSE_THE_WINDOW = """
from ctypes import windll
WM_CLOSE = 0x10
assert (window := windll.user32.FindWindowW(None, "rocwise"))
windll.user32.PostMessageW(window, WM_CLOSE, 0, 0)
"""

fetch = build_opener(ProxyHandler({})).open


def wine(*words, typed=b""):
    return subprocess.run(["wine", *words], input=typed, capture_output=True, timeout=PATIENCE)


def wait_until(condition, otherwise):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, otherwise
        time.sleep(0.2)


def install_another_python(here):
    """Settings under which any module from outside the folder stops the program."""
    for name in ("json", "numpy", "rocwise", "sitecustomize"):
        (here / f"{name}.py").write_text(f"raise SystemExit('The wrong {name} was loaded.')")
    os.environ.update(dict.fromkeys(("PYTHONPATH", "PYTHONHOME", "WINEPATH"), f"Z:{here}"))
    (here / "python.cmd").write_text("exit /b 9")


def install_a_browser(here):
    """Windows' default browser, which only writes down the address. Returns where."""
    browser, opened = here / "browser", here / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >{opened}.new && mv {opened}.new {opened}\n')
    browser.chmod(0o755)
    key = r"HKCU\Software\Wine\WineBrowser"
    wine("reg", "add", key, "/v", "Browsers", "/d", browser, "/f").check_returncode()
    return opened


def check_a_launch_from_inside_the_zip(here):
    """Explorer then extracts the one file, and runs it."""
    for launcher in ("rocwise-app.cmd", "rocwise-command.cmd"):
        done = wine(shutil.copy(FOLDER / launcher, here), typed=b"\n")
        assert (done.returncode, b"Extract All" in done.stdout) == (2, True), done


def check_the_app(opened):
    """Take the workbook to a Word file and quit. Returns the study's JSON."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    app = subprocess.Popen(["wine", FOLDER / "rocwise-app.cmd"], **pipes)
    app.stdin.close()
    wait_until(lambda: opened.exists() or app.poll() is not None, "No browser was opened.")
    assert app.poll() is None, app.stderr.read()
    address = opened.read_text().strip()
    assert app.stdout.readline().decode().strip() == address

    found = take_the_workbook_to_word(address)
    fetch(f"{address}quit", b"", PATIENCE)
    assert app.wait(PATIENCE) == 0
    assert b"Traceback" not in (errors := app.stderr.read()), errors
    return found


def take_the_workbook_to_word(address):
    made = fetch(f"{address}studies?name={WORKBOOK.name}", WORKBOOK.read_bytes(), PATIENCE)
    study = urljoin(address, made.headers["Location"])
    page = fetch(study, timeout=PATIENCE).read().decode()
    assert HIGHER in page
    script = re.search(r'<script[^>]* src="([^"]+)"', page)[1]
    assert fetch(urljoin(study, script)).headers.get_content_type() == "text/javascript"

    directions = {f"direction:{HIGHER}": "higher", f"direction:{LOWER}": "lower"}
    choices = urlencode(CLASSES | {"scores": [HIGHER, LOWER]} | directions, doseq=True).encode()
    found = json.load(fetch(f"{study}/download/results.json", choices, PATIENCE))
    paper = fetch(f"{study}/download/paper.docx?lang=ja", choices, PATIENCE).read()
    with zipfile.ZipFile(io.BytesIO(paper)) as word:
        text = word.read("word/document.xml").decode()
        assert any(name.startswith("word/media/") for name in word.namelist())
    assert "感度" in text
    assert all(f"{auc:.3f}" in text for auc in aucs(found))
    return found


def aucs(found):
    return [score["auc"]["value"] for score in found["scores"]]


def check_closing_the_window(opened):
    """`start` opens the launcher as a double-click does, in a window of its own."""
    opened.unlink()
    subprocess.run(["wine", "start", "/unix", FOLDER / "rocwise-app.cmd"], check=True)
    wait_until(opened.exists, "No browser was opened.")
    address = opened.read_text().strip()
    fetch(f"{address}planner", timeout=PATIENCE)
    wine(FOLDER / "python/python.exe", "-I", "-c", CLOSE_THE_WINDOW).check_returncode()
    wait_until(lambda: not is_listening(urlsplit(address)), "The app outlived its window.")


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex((address.hostname, address.port)) == 0


def check_the_command(from_the_app):
    launcher = FOLDER / "rocwise-command.cmd"
    classes = [word for name, value in CLASSES.items() for word in (f"--{name}", value)]
    scores = ["--score", HIGHER, "--score", LOWER, "--lower", LOWER]
    done = wine(launcher, f"Z:{WORKBOOK}", *classes, *scores, "--json")
    assert done.returncode == 0, done
    assert json.loads(done.stdout)["scores"] == from_the_app["scores"]
    assert wine(launcher, "absent.csv").returncode == 2
    at_the_prompt = wine(launcher, typed=b"rocwise --help\r\nexit\r\n")
    assert b"usage: rocwise" in at_the_prompt.stdout, at_the_prompt


def contents():
    return {path: path.stat().st_mtime_ns for path in FOLDER.rglob("*")}


with tempfile.TemporaryDirectory() as temporary:
    os.chdir(here := Path(temporary))
    before = contents()
    install_another_python(here)
    check_a_launch_from_inside_the_zip(here)
    opened = install_a_browser(here)
    check_the_command(check_the_app(opened))
    check_closing_the_window(opened)
    assert contents() == before, "Something was written into the folder, which may be read-only."
print("Under Wine, the app took a workbook to a Word file, and the command gave the same numbers.")
