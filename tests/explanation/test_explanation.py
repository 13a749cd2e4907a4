"""The explanation's steps and pairs are those of the rows."""

import pickle
import re
from fractions import Fraction

import numpy as np
import pytest
import reader
from hypothesis import given
from hypothesis import strategies as st
from oracles import all_pairs_auc, counts_at

import rocwise as rw
from rocwise.cli import main
from rocwise.explanation import LESSONS, explain_curve
from rocwise.output.document import Table

SCORES = [0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1]
rows = st.lists(st.tuples(st.booleans(), st.integers(0, 9)), max_size=30).map(
    lambda more: tuple(zip((True, 4), (False, 5), *more, strict=True))
)


def table_of(explanation, key):
    section = next(each for each in explanation.document().sections if each.key == key)
    return next((block.rows for block in section.blocks if isinstance(block, Table)), None)


@given(rows, st.none() | st.lists(st.integers(-1, 10), min_size=1), st.booleans(), st.booleans())
def test_each_step_has_the_counts_and_the_move_of_its_rule(data, grid, inclusive, is_lower):
    (labels, scores), sign = data, -1 if is_lower else 1
    explanation = rw.explain(
        labels, scores, thresholds=grid, inclusive=inclusive, max_steps=6,
        direction="lower" if is_lower else "higher",
    )  # fmt: skip
    m, n = sum(labels), len(labels) - sum(labels)
    start, *steps = table_of(explanation, "sweep")
    assert start[3:] == ["0", str(m), "0", str(n), f"0/{m}", f"0/{n}"]
    before = (0, 0)
    for _, rule, move, *cells in steps:
        tp, fp = m, n
        if rule != "every row":
            assert rule[0] == ("<≤" if is_lower else ">≥")[inclusive]
            signed = [sign * score for score in scores]
            tp, fp = counts_at(labels, signed, sign * int(rule[2:]), inclusive=inclusive)
        assert cells == [*map(str, (tp, m - tp, fp, n - fp)), f"{tp}/{m}", f"{fp}/{n}"]
        moves = {"up": tp - before[0], "right": fp - before[1]}
        assert re.findall(r"(\w+) (\d+)", move) == [(k, str(v)) for k, v in moves.items() if v]
        before = (tp, fp)
    assert before == (m, n)
    assert len(steps) <= 6


@given(rows)
def test_the_pairs_and_the_grid_add_up_to_the_auc(data):
    explanation, auc = rw.explain(*data, max_steps=40), all_pairs_auc(*data)
    won, tied, total = explanation.pairs
    assert Fraction(2 * won + tied, 2 * total) == auc
    assert f"{float(auc * total):g} of {total} pair" in str(explanation)
    if grid := table_of(explanation, "count"):
        worth = {"1": 1, "½": Fraction(1, 2), "0": 0}
        assert sum(worth[cell] for row in grid for cell in row[1:]) == auc * total
    shown = [(int(score), kind == "Positive") for _, kind, score in table_of(explanation, "sort")]
    assert shown == sorted(zip(data[1], data[0], strict=True), reverse=True)


@pytest.mark.parametrize(
    ("lesson", "labels", "answer"),
    [
        ("perfect", "1111000", "12 of 12"),
        ("one-swap", "1110100", "11 of 12"),
        ("random", "0101010", "6 of 12"),
        ("high-negative", "1110000", "12 of 12"),
    ],
)
def test_the_seven_row_lessons(lesson, labels, answer):
    explanation = rw.explain(lesson=lesson)
    own = rw.explain(list(map(int, labels)), SCORES)
    assert table_of(explanation, "sweep") == table_of(own, "sweep")
    assert answer in str(explanation)


def test_what_the_other_lessons_claim():
    assert "diagonal (tie): up 2, right 1" in str(rw.explain(lesson="ties"))
    assert re.findall(r"AUC = (\S+)", str(rw.explain(lesson="reversed"))) == ["1/12", "11/12"]
    assert table_of(rw.explain(lesson="denominator"), "moral")[3][1:] == ["3/4", "3/4", "3/7"]
    few, many = table_of(rw.explain(lesson="sample-size"), "moral")
    assert (few[:2], many[:2]) == (["7", "0.917"], ["700", "0.917"])
    assert float(few[2].split()[0]) < 0.5 < 0.85 < float(many[2].split()[0])


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_lesson_comes_in_every_form(lesson, lang):
    explanation = pickle.loads(pickle.dumps(rw.explain(lesson=lesson, lang=lang)))
    word = {"en": "Count the pairs", "ja": "組を数える"}[lang]
    page = explanation.to_html()
    assert all(word in form for form in (str(explanation), explanation.to_markdown(), page))
    assert len(explanation.embed()) < 60_000
    for data in reader.lookups(page):
        assert len({len(column) for column in data["text"].values()}) == 1


def test_a_grid_says_when_its_area_is_not_the_auc():
    text = str(rw.explain([1, 1, 1, 0, 1, 0, 0], SCORES, thresholds=[0.5]))
    assert "AUC is 0.917" in text
    assert "area of 0.708" in text  # (1/3 × 3/4 + 2/3 × 7/4) / 2
    assert "area of" not in str(rw.explain([1, 1, 1, 0, 1, 0, 0], SCORES, thresholds=SCORES))


def prose(explanation):
    return " ".join(str(explanation).split())


@pytest.mark.parametrize("options", [{}, {"inclusive": False}, {"thresholds": [0.8, 0.55, 0.2]}])
def test_a_tie_names_the_tied_score_whatever_the_threshold(options):
    shared = re.findall(
        r"(\d) \w+ and (\d) \w+ share the score (\S+)\.",
        prose(rw.explain(lesson="ties", **options)),
    )
    assert shared == [("2", "1", "0.7"), ("1", "1", "0.4")]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("inclusive", [True, False])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_long_threshold_is_cut_only_as_far_as_its_counts_allow(dtype, inclusive, sign):
    rng = np.random.default_rng(1)
    labels, scores = rng.random(300) < 0.4, rng.normal(size=300).astype(dtype)
    direction = "higher" if sign > 0 else "lower"
    told = rw.explain(labels, scores, inclusive=inclusive, direction=direction, max_steps=400)
    for _, rule, _, tp, _, fp, *_ in table_of(told, "sweep")[1:301]:
        gaps = sign * (scores - dtype(rule[2:]))
        called = gaps >= 0 if inclusive else gaps > 0
        assert (int(tp), int(fp)) == (np.sum(called & labels), np.sum(called & ~labels))
        assert len(rule) < 15


def test_a_grid_that_misses_the_scores_says_where_they_are():
    for grid in ([5, 10], [-1], [0.1, 2]):
        assert "run from 0.98 to 0.1" in prose(rw.explain(lesson="one-swap", thresholds=grid))
    assert "run from" not in prose(rw.explain(lesson="one-swap", thresholds=[0.11, 2]))
    assert "run from" not in prose(rw.explain([1, 0], [3, 3]))


def test_a_score_that_runs_the_other_way_gets_a_hint():
    labels = [0, 0, 0, 1, 0, 1, 1]
    assert "If low scores mark the positives, the AUC is 0.917" in prose(rw.explain(labels, SCORES))
    turned = rw.explain(labels, SCORES[::-1], direction="lower")
    assert "If high scores mark the positives, the AUC is 0.917" in prose(turned)
    assert "other way" not in prose(rw.explain(labels, SCORES, direction="lower"))
    assert "other way" not in prose(rw.explain(lesson="random"))


def test_a_third_class_is_not_called_incomplete(tmp_path, capsys):
    (path := tmp_path / "three.csv").write_text("y,s\na,4\nb,3\na,2\nb,1\nc,5\nc,\na,\n")
    main(["explain", str(path), "--truth=y", "--score=s", "--positive=a", "--negative=b"])
    said = " ".join(capsys.readouterr().out.split())
    assert "1 incomplete row was left out. 2 rows of neither class were left out." in said


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_spells_out_each_abbreviation_where_it_first_uses_it(lesson):
    explanation = rw.explain(lesson=lesson)
    text = prose(explanation).removeprefix(explanation.title)
    spelt = {
        "ROC": "ROC (receiver operating characteristic)",
        "AUC": "AUC is the area under",
        "FN": "False negative (FN)",
        "TN": "True negative (TN)",
        "TPR": "true positive rate, TPR",
        "FPR": "false positive rate, FPR",
    }
    for short, long in spelt.items():
        assert text.index(short) == text.index(long) + long.index(short)


def test_long_data_is_abridged_but_exact():
    rng = np.random.default_rng(0)
    labels, scores = rng.random(50_000) < 0.3, rng.random(50_000)
    explanation = rw.explain(labels, scores)
    assert len(str(explanation).splitlines()) < 160
    assert "25 of 50,000 steps" in str(explanation)
    assert len(explanation.steps) == 50_000
    for _, rule, _, tp, *_ in table_of(explanation, "sweep")[1:]:
        assert reader.number(tp) == np.sum(labels & (scores >= float(rule[2:])))
    assert len(rw.explain(labels, scores, max_steps=1000, lang="ja").embed()) < 60_000


def test_counts_of_any_size_omitted_rows_and_spellings():
    weights = [2**40 + 1, 2**41 + 1, 3]
    curve = rw.roc([1, 0, 1], [1, 1, 2], sample_weight=weights, weight_kind="frequency")
    assert explain_curve(curve).pairs[:2] == (3 * weights[1], weights[0] * weights[1])
    assert "<2" in table_of(explain_curve(curve, spellings={1: "<2"}), "sort")[-1]
    assert "1 incomplete row" in repr(
        rw.explain([1, 0, 1], [2, 1, None], nan_policy="omit")
    ).replace("\n", " ")


def test_save_goes_by_the_ending(tmp_path):
    for name, start in {"a.html": "<!doctype", "a.md": "# Tied", "a.TXT": "Tied"}.items():
        rw.explain(lesson="ties").save(tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    with pytest.raises(rw.InputError, match=r"\.html"):
        rw.explain(lesson="ties").save(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rw.explain(), "name a lesson"),
        (lambda: rw.explain([1, 0]), "y_score"),
        (lambda: rw.explain(lesson="swap"), "one-swap"),
        (lambda: rw.explain([1, 0], [1, 0], lesson="ties"), "rows of its own"),
        (lambda: rw.explain([1, 1], [1, 0]), "one class"),
        (lambda: rw.explain(lesson="ties", lang="fr"), "lang"),
        (lambda: rw.explain(lesson="ties", thresholds=[]), "empty"),
        (lambda: rw.explain(lesson="ties", thresholds=[np.nan]), "NaN"),
        (lambda: rw.explain(lesson="ties", max_steps=0), "max_steps"),
        (lambda: explain_curve(rw.roc([1, 0], [1, 0], sample_weight=[0.5, 1])), "weights"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(rw.InputError, match=message):
        call()
