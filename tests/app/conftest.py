"""An app that the tests start on loopback, and the only one that they send anything to."""

import contextlib
import http.client
import json
import os
import shlex
import subprocess
import sys
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest

from rocwise.cli import main

# The command, with a line on standard error for each file that it opens to write.
_WATCHED = """
import os, sys
def watch(event, arguments):
    if event == "open" and not isinstance(arguments[0], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        print("WROTE", arguments[0], file=sys.stderr, flush=True)
sys.addaudithook(watch)
from rocwise.cli import main
sys.exit(main())
"""  # noqa: E501


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class Launched:
    def __init__(self, folder, *words, prelude="", **environment):
        self.folder, self.log = folder / "work", folder / "log.txt"
        self.folder.mkdir()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", prelude + _WATCHED, "app", *words],
                cwd=self.folder,
                env=os.environ | {"TMPDIR": str(self.folder)} | environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        assert parts.hostname == "127.0.0.1", self.log.read_text()
        self.port, self.root = parts.port, parts.path

    def ask(self, path, body=None, **headers):
        """A GET, or a POST of bytes or of a form. A path without a first slash gets the token."""
        if isinstance(body, dict):
            body = urlencode(body, doseq=True).encode()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(
                "GET" if body is None else "POST",
                path if path.startswith("/") else self.root + path,
                body,
                {name.replace("_", "-"): value for name, value in headers.items()},
            )
            answer = connection.getresponse()
            return Answer(answer.status, answer.headers, answer.read())

    def stop(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def launched(tmp_path_factory):
    app = Launched(tmp_path_factory.mktemp("app"), "--no-browser")
    yield app
    app.stop()


@pytest.fixture
def launch(tmp_path):
    """Start an app of the test's own."""
    apps = []

    def start(*words, **environment):
        apps.append(Launched(tmp_path, *words, **environment))
        return apps[-1]

    yield start
    for app in apps:
        app.stop()


@pytest.fixture
def upload(launched):
    """Open a study, which is closed after the test, and give its path."""
    opened = []

    def send(content, name="study.csv", **headers):
        answer = launched.ask(f"studies?{urlencode({'name': name})}", content, **headers)
        assert answer.status == 201, answer.text
        opened.append(answer.headers["Location"])
        return opened[-1]

    yield send
    for study in opened:
        launched.ask(f"{study}/close", b"")


@pytest.fixture
def command(capsys, monkeypatch):
    """The JSON of a command that is run in a folder."""

    def run(folder, line):
        monkeypatch.chdir(folder)
        assert main([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run
