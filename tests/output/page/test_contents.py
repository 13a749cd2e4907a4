"""What a report or a snippet holds, and how large it is. These need no browser."""

import html
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import reader
from reader import inner_page

import rocwise as rw
from rocwise.study.present.outputs import as_report

ROWS = 20_000
_rng = np.random.default_rng(0)
ILL = _rng.random(ROWS) < 0.2
NOISE = _rng.normal(size=ROWS) + ILL


def test_the_report_holds_nothing_but_what_was_analysed(tmp_path):
    path = tmp_path / "secret-folder" / "study.csv"
    path.parent.mkdir()
    rows = [f"PATIENT{row // 2},{row % 3 == 0},{row},Surname{row}" for row in range(30)]
    path.write_text("\n".join(["id,ill,crp,family", *rows, "PATIENT99,True,,Surname99"]))
    study = rw.analyze(path, truth="ill", scores="crp", cluster="id")
    for page in (
        as_report(study),
        inner_page(study.embed()),
        html.unescape(study._repr_html_()),
        inner_page(study._repr_html_()),
    ):
        assert not re.search("PATIENT|Surname|family|secret-folder|https?:", page)


def test_many_scores_and_groups_with_long_names_stay_small():
    rng = np.random.default_rng(1)
    scores = {f"{'検査' * 40}{n}": NOISE[:6000] + rng.normal(size=6000) for n in range(40)}
    table = {"y": ILL[:6000], "g": np.arange(6000) % 300, **scores}
    study = rw.analyze(table, truth="y", scores=list(scores), by="g", resamples=0, lang="ja")
    page, snippet = as_report(study), study.embed()
    assert len(page.encode()) < 1_000_000
    assert len(snippet) < 60_000
    assert "省略しました" in page
    best = max(study.scores, key=lambda score: score.auc.value)
    assert f"{best.auc.value:.3f}</b>" in inner_page(snippet)


def test_a_snippet_is_one_inert_line_over_a_valid_image():
    from base64 import b64decode

    snippet = rw.roc(ILL, NOISE).embed(name=reader.HOSTILE + "\x00\n値", lang="ja")
    assert len(snippet) < 60_000
    assert re.fullmatch(
        r'<div [^<>]*><img [^<>]*><iframe sandbox="allow-scripts" [^<>]*></iframe></div>', snippet
    )
    assert not re.search(r"[^ -~]|[*_`\[\](){}\\$|~']", snippet)
    image = ElementTree.fromstring(b64decode(re.search('base64,(.*?)"', snippet)[1]))
    assert "</script><img" in "".join(image.itertext())


def test_embed_options():
    curve = rw.roc(["ill", "well", "ill", "well"], [4, 3, 2, 1], pos_label="ill")
    from_training = rw.roc([0, 1], [1, 2.5]).best()
    for cutoff in (2.5, from_training):
        (data,) = reader.lookups(inner_page(curve.embed(cutoff=cutoff)))
        assert [data["text"][c][data["start"]] for c in ("threshold", "tp", "fp")] == [
            "2.5",
            "1",
            "1",
        ]
    assert (data["facts"]["positive"], data["facts"]["negative"]) == ("ill", "not ill")
    for options in ({"classes": "ab"}, {"lang": "fr"}, {"cutoff": "high"}):
        with pytest.raises(rw.InputError):
            curve.embed(**options)


def test_a_figure_needs_neither_matplotlib_nor_the_table_reader():
    code = (
        "import sys, rocwise as rw; rw.roc([0, 1], [0, 1]).embed();"
        "rw.explain(lesson='ties').embed();"
        "assert not {'matplotlib', 'polars', 'rocwise.tables'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
