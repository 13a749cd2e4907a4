"""A curve's stops and lines, read out of a page without a browser."""

import re

import numpy as np
import pytest
import reader
from oracles import EDGE_CASES, edge_case
from reader import inner_page

import rocwise as rw
from rocwise.study.present.outputs import as_report

ROWS = 20_000
_rng = np.random.default_rng(0)
ILL = _rng.random(ROWS) < 0.2
NOISE = _rng.normal(size=ROWS) + ILL
SHAPES = {
    "continuous": NOISE,
    "float32": NOISE.astype(np.float32),
    "skewed with zeros": np.where(NOISE < -1, 0, np.exp(3 * NOISE)),
    "infinite": np.where(abs(NOISE) > 2, np.copysign(np.inf, NOISE), NOISE),
    "only infinite": np.copysign(np.inf, NOISE),
    "huge integers": 2**62 + np.round(NOISE * 1000).astype(np.int64),
    "crowded": 0.5 + NOISE * 1e-13,
    "whole range": NOISE / 6 * 1.7e308,
    "tiny": NOISE * 1e-320,
    "rating": np.clip(NOISE.round(), 0, 3).astype(int),
    "two-valued": NOISE > 0,
    "constant": np.full(ROWS, 2.5),
}


def assert_exact(data, curve):
    """Every stop has the library's counts, lies in order, and has every column."""
    text, place = data["text"], data["place"]
    assert len({len(column) for column in (*text.values(), *place.values())}) == 1
    for stop in np.unique(np.linspace(0, len(text["tp"]) - 1, 60).astype(int)):
        shown = tuple(reader.number(text[cell][stop]) for cell in reader.CELLS)
        expected = reader.library_counts(curve, text["threshold"][stop])
        is_whole = curve.tally.tp.dtype.kind == "i"
        assert shown == (expected if is_whole else pytest.approx(expected, rel=0.006))
    along = list(map(int, place["at"]))
    assert along == sorted(along)
    assert all(0 <= int(at) <= 1000 for column in place.values() for at in column)


@pytest.mark.parametrize("lower", [(), "s"], ids=["higher", "lower"])
@pytest.mark.parametrize("shape", SHAPES)
def test_scores_of_any_shape(shape, lower):
    study = rw.analyze(
        {"y": ILL, "s": SHAPES[shape]}, truth="y", scores="s", lower=lower, resamples=0
    )
    (score,), page = study.scores, as_report(study)
    (data,) = reader.lookups(page)
    assert_exact(data, score.curve)
    assert reader.number(data["text"]["tp"][data["start"]]) == score.cutoff.tp
    corners = [reader.number(data["text"]["tp"][stop]) for stop in data["hull"]]
    assert corners == pytest.approx(score.curve.hull().tpr * ILL.sum())
    assert not re.search(r'(d|style)="[^"]*(nan|inf)', page)


@pytest.mark.parametrize(
    "name",
    [name for name, case in EDGE_CASES.items() if not {"expect_error", "recipe"} & set(case)],
)
def test_edge_cases_embed(name):
    labels, scores, options = edge_case(name)
    curve = rw.roc(labels, scores, **options)
    assert_exact(reader.lookups(inner_page(curve.embed()))[0], curve)


@pytest.mark.parametrize(
    ("options", "remark", "has_band"),
    [
        ({"weight": "whole", "weight_kind": "frequency"}, "Wilson intervals", True),
        ({"weight": "share", "weight_kind": "sampling"}, "adds up weights", True),
        ({"cluster": "unit"}, "own prevalence", True),
        ({"fold": "unit"}, "pool the folds", False),
    ],
)
def test_study_designs(options, remark, has_band):
    unit = np.arange(ROWS) % 10
    table = {"y": ILL, "s": NOISE, "whole": unit + 1, "share": unit / 7 + 0.1, "unit": unit}
    study = rw.analyze(table, truth="y", scores="s", resamples=0, **options)
    page = as_report(study)
    (data,) = reader.lookups(page)
    assert_exact(data, study.scores[0].curve)
    assert remark in page
    assert ('class="band"' in page) == has_band
    is_independent = "cluster" not in options and options.get("weight") != "share"
    assert ("tpr-span" in data["text"]) == is_independent


def test_a_fixed_cutoff_and_a_detection_limit_are_shown_as_given():
    table = {"y": [0, 0, 1, 0, 1], "s": ["<0.05", "<0.05", "0.3", "0.4", "2"]}
    (data,) = reader.lookups(as_report(rw.analyze(table, truth="y", scores="s", cutoff=0.25)))
    assert data["text"]["threshold"] == ["<0.05", "0.25", "0.4", "2", ""]
    assert data["start"] == 1


def test_a_curve_that_is_all_corners_stays_small_and_says_so():
    levels = np.arange(1, 20_001)
    weights = np.concatenate([levels, levels[::-1]]) * 10**8
    table = {"y": np.repeat([1, 0], len(levels)), "s": np.tile(levels / 7, 2), "w": weights}
    study = rw.analyze(
        table, truth="y", scores="s", weight="w", weight_kind="frequency", resamples=0
    )
    page = as_report(study)
    assert len(page.encode()) < 1_000_000
    assert "best of the thresholds that the figure holds" in page
    assert_exact(reader.lookups(page)[0], study.scores[0].curve)


def test_the_stops_of_a_long_curve_leave_no_visible_gap():
    (data,) = reader.lookups(as_report(rw.analyze({"y": ILL, "s": NOISE}, truth="y", resamples=0)))
    assert "exact" in data["facts"]["thinned"]
    for axis in "xy":
        assert np.abs(np.diff(np.array(data["place"][axis], int))).max() <= 8


def test_the_drawn_curve_has_the_curves_area():
    curve = rw.roc(ILL, NOISE)
    path = re.search('class="curve" d="M0 1000(.*?)"', inner_page(curve.embed()))[1]
    area = height = 0
    for kind, numbers in re.findall(r"([hvl])([^hvl]+)", path):
        move = list(map(int, re.findall(r"-?\d+", numbers)))
        across, down = {"h": (*move, 0), "v": (0, *move), "l": move}[kind]
        area, height = area + across * (height - down / 2), height - down
    assert area / 1e6 == pytest.approx(curve.auc, abs=5e-4)
