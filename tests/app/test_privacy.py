"""Each guard, against an app that the test starts."""

import io
import json
import re
import socket
import sys
import time
import zipfile

import polars as pl
import pytest
from oracles import ROOT

from rocwise.app import downloads, server, studies
from rocwise.cli import main
from rocwise.errors import InputError

TABLE = b"ill,crp\n" + b"1,4\n1,2\n0,3\n0,1\n" * 5
CHOICES = {"truth": "ill", "scores": "crp", "direction:crp": "higher"}


def finished(app, study, choices):
    while "data-busy" in (page := app.ask(study, choices).text):
        pass
    return page


def test_it_listens_on_loopback_and_says_why_it_cannot(capsys):
    with server._listening(0) as listener:
        host, port = listener.getsockname()
        assert host == "127.0.0.1"
        assert main(["app", "--no-browser", "--port", str(port)]) == 2
    assert f"Cannot listen on port {port}" in capsys.readouterr().err
    assert main(["app", "--port", "70000"]) == 2


def test_every_request_needs_the_token(launched, upload):
    study, token = upload(TABLE), launched.root.strip("/")
    assert len(token) >= 32
    paths = [launched.root + each for each in ("", "static/app.js", "course", "planner")]
    for path in [*paths, study]:
        assert launched.ask(path).status == 200
        for wrong in ("", "/" + token[:-1], "/" + token.swapcase(), f"/{token}x", "/%E3%81%82"):
            assert launched.ask(path.replace(f"/{token}", wrong)).status == 403
    for path in ("/quit", "/studies", f"/x/{token}/quit", f"/quit?token={token}"):
        assert launched.ask(path, b"").status == 403
    assert launched.process.poll() is None


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "elsewhere.invalid"},
        {"Host": "elsewhere.invalid:{port}"},
        {"Host": "127.0.0.1.elsewhere.invalid:{port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(launched, header):
    header = {name: value.format(port=launched.port) for name, value in header.items()}
    assert launched.ask("", **header).status == 403
    assert launched.ask("studies", TABLE, **header).status == 403


def test_its_own_host_and_origin_pass(launched):
    for host in (f"127.0.0.1:{launched.port}", f"localhost:{launched.port}"):
        assert launched.ask("", Host=host, Origin=f"http://{host}").status == 200


def test_every_page_has_a_strict_policy_and_is_not_cached(launched, upload):
    study = upload(TABLE)
    (report,) = re.findall(r'data-source="(.*?)"', finished(launched, study, CHOICES))
    others = [report.replace("/report", f"/{page}") for page in ("snippet", "post")]
    for path in ("", "course", "planner", study, report, *others, "nothing", "/"):
        headers = launched.ask(path).headers
        policy = dict(each.split(None, 1) for each in headers["Content-Security-Policy"].split(";"))
        assert policy["default-src"] == policy["base-uri"] == policy["form-action"] == "'none'"
        assert re.fullmatch(r"'self'|'sha256-[\w+/=]+'", policy["script-src"])
        assert policy["frame-ancestors"] in ("'none'", "'self'")
        assert not re.search(r"\*|https?:", str(policy))
        assert headers["Cache-Control"] == "no-store"
        assert "Access-Control-Allow-Origin" not in headers


def test_no_request_names_a_file_on_disk(launched, upload):
    for name, content in {"patients.csv": b"crp\n8\n9\n", "controls.csv": b"crp\n1\n2\n"}.items():
        (launched.folder / name).write_bytes(content)
    try:
        on_disk = {name: str(launched.folder / f"{name}.csv") for name in ("patients", "controls")}
        study = upload(b"crp\n5\n6\n", on_disk["patients"])
        page = launched.ask(study).text
        assert "patients.csv" in page
        assert "controls" not in page
        assert str(launched.folder) not in page
        files = {"positive_file": on_disk["patients"], "negative_file": on_disk["controls"]}
        choices = files | {"shape": "files", "source": on_disk["patients"], **CHOICES}
        answer = launched.ask(f"{study}/download/results.json", choices)
        assert (answer.status, "Choose one of the files" in answer.text) == (422, True)
    finally:
        for each in launched.folder.glob("*.csv"):
            each.unlink()
    for path in ("static/..%2Fguard.py", "static/../guard.py", "static/guard.py"):
        assert launched.ask(path).status == 404
    for path in (
        "examples/..%2Fguard.py",
        f"{study}/download/..%2Fx.json",
        f"{study}/download/x.md",
    ):
        assert launched.ask(path, CHOICES).status == 404


def test_no_request_names_a_scheduler(launched, upload):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        cluster = {"engine": "dask", "scheduler": f"tcp://127.0.0.1:{mock.getsockname()[1]}"}
        choices = CHOICES | cluster | {"use": "engine"}
        answer = launched.ask(f"{upload(TABLE)}/download/results.json", choices)
        assert json.loads(answer.body)["scores"][0]["auc"]["value"] == 0.75
        assert "dask" not in answer.text.lower()
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()


def _saved_as(form, tmp_path):
    frame, path = pl.read_csv(TABLE), tmp_path / f"study.{form}"
    if form == "sav":
        pytest.importorskip("pyreadstat").write_sav(frame, path)
    else:
        {"xlsx": frame.write_excel, "parquet": frame.write_parquet}[form](path)
    return path.read_bytes()


@pytest.mark.parametrize("form", ["xlsx", "sav", "parquet"])
def test_a_whole_job_writes_no_file(launched, upload, tmp_path, form):
    study = upload(_saved_as(form, tmp_path), f"study.{form}")
    names = [*downloads.FILES, *downloads.FIGURES] if form == "xlsx" else ["results.json"]
    made = {name: launched.ask(f"{study}/download/{name}", CHOICES) for name in names}
    assert all(each.status == 200 and len(each.body) > 100 for each in made.values())
    assert json.loads(made["results.json"].body)["scores"][0]["auc"]["value"] == 0.75
    for name in made.keys() & {"paper.docx", "tables.xlsx"}:
        assert zipfile.ZipFile(io.BytesIO(made[name].body)).testzip() is None
    # Python keeps compiled modules, and Matplotlib a list of fonts.
    written = re.findall("WROTE (.*)", launched.log.read_text())
    assert [each for each in written if not re.search(r"\.pyc|fontlist|/dev/null", each)] == []
    assert [*launched.folder.iterdir()] == []
    assert launched.root not in launched.log.read_text()


def test_too_large_a_body_is_refused_before_it_is_sent(launched, upload):
    answer = launched.ask("studies", b"", Content_Length=str(studies.FILE_BYTES + 1))
    assert (answer.status, "200 MB" in answer.text) == (413, True)
    study = upload(TABLE)
    assert launched.ask(study, b"", Content_Length=str(10**6 + 1)).status == 413
    # A body of no declared length is counted as it comes.
    assert launched.ask(study, iter([b"x" * 10**6, b"x"])).status == 413


def test_open_studies_and_their_files_are_limited(launched, upload):
    opened = [upload(TABLE) for _ in range(studies.MOST_STUDIES)]
    answer = launched.ask("studies?lang=ja", TABLE)
    assert (answer.status, "上限の 20 件" in answer.text) == (413, True)
    added = [launched.ask(f"{opened[0]}/files", TABLE).status for _ in range(studies.MOST_FILES)]
    assert added == [201] * (studies.MOST_FILES - 1) + [413]
    assert launched.ask(f"{opened[0]}/close", b"").status == 204
    assert launched.ask(opened[0]).status == 404
    upload(TABLE)


def test_the_open_studies_share_one_limit_of_size(monkeypatch):
    monkeypatch.setattr(studies, "ALL_BYTES", 100)
    held = studies.Studies(key=studies.Study("visitor"))
    held["key"].add("a.csv", b"x" * 60)
    held.check_room(40, None)
    with pytest.raises(InputError, match="Close one first"):
        held.check_room(41, None)


def test_the_token_alone_shows_no_study(launched, upload):
    cookie = launched.ask("").headers["Set-Cookie"].partition(";")[0]
    study = upload(TABLE, Cookie=cookie)
    assert study in launched.ask("", Cookie=cookie).text
    assert study not in launched.ask("").text


@pytest.mark.skipif(sys.platform == "win32", reason="its browser is a shell script")
def test_it_opens_the_browser_at_its_address_and_quits(launch, launched, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o700)
    app = launch("--lang", "ja", BROWSER=str(browser))
    assert app.root != launched.root
    assert '<html lang="ja">' in app.ask("").text
    while not opened.exists():
        time.sleep(0.05)
    assert opened.read_text().strip() == app.address
    assert app.ask("quit").status == 405
    assert app.ask("quit", b"").status == 200
    assert app.process.wait(60) == 0
    assert "Traceback" not in app.log.read_text()


def test_the_examples_that_ship_are_those_of_the_manual():
    shipped = [*(ROOT / "src/rocwise/app/examples").iterdir()]
    assert len(shipped) == 3
    assert all(
        each.read_bytes() == (ROOT / "examples" / each.name).read_bytes() for each in shipped
    )
