"""Slow, plain answers that share no code with rocwise, and the data that tests read."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "breast_cancer.csv"
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="../shared is absent")

EDGE_CASES = {
    case["id"]: case
    for case in json.loads((ROOT / "tests/data/edge_cases.json").read_text(encoding="utf-8"))
}


def pair_score(positive, negative):
    return 1 if positive > negative else Fraction(1, 2) if positive == negative else 0


def _rows(labels, scores, weights):
    weights = [1] * len(labels) if weights is None else np.asarray(weights).tolist()
    scores = scores.tolist() if isinstance(scores, np.ndarray) else scores
    return [(bool(y), s, Fraction(w)) for y, s, w in zip(labels, scores, weights, strict=True) if w]


def all_pairs_auc(labels, scores, weights=None):
    rows = _rows(labels, scores, weights)
    pairs = [(w * v, pair_score(s, t)) for y, s, w in rows if y for z, t, v in rows if not z]
    return sum(weight * won for weight, won in pairs) / sum(weight for weight, _ in pairs)


def counts_at(labels, scores, threshold, weights=None, *, inclusive=True):
    """TP and FP when higher scores are positive."""
    rows = _rows(labels, scores, weights)
    called = [(y, w) for y, s, w in rows if s > threshold or (inclusive and s == threshold)]
    return sum(w for y, w in called if y), sum(w for y, w in called if not y)


def stepwise_average_precision(labels, scores, weights=None):
    positives = [(s, w) for y, s, w in _rows(labels, scores, weights) if y]
    counts = {s: counts_at(labels, scores, s, weights) for s in {s for s, _ in positives}}
    total = sum(w for _, w in positives)
    return sum(w * counts[s][0] / sum(counts[s]) for s, w in positives) / total


def edge_case(name):
    """The labels, scores and keyword arguments of one of the edge cases."""
    case = EDGE_CASES[name]
    options = {"pos_label": case["positive"]} if "positive" in case else {}
    if "recipe" in case:
        labels, scores, counts = zip(*case["recipe"]["blocks"], strict=True)
        scores = np.array(scores, case.get("score_dtype"))
        return np.repeat(np.array(labels, np.int8), counts), np.repeat(scores, counts), options
    scores = decode_floats(case["scores"])
    if "score_dtype" in case:
        scores = np.array(scores, case["score_dtype"])
    if "weights" in case:
        options["sample_weight"] = np.array(decode_floats(case["weights"]), case.get("score_dtype"))
    return case["labels"], scores, options


def decode_floats(values):
    return [float(value) if value in ("inf", "-inf", "nan") else value for value in values]


def read_csv(path):
    """Columns by name: float arrays where every cell is a number, else text arrays."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return {
        name: np.array(cells) if cells[0][0].isalpha() else np.array(cells, float)
        for name, cells in zip(header, zip(*rows, strict=True), strict=True)
    }


def reference_studies():
    """(columns, answers from pROC) for the example, and for the other studies if they are here."""
    answers = json.loads((ROOT / "tests/data/breast_cancer_expected.json").read_text())
    studies = [pytest.param(read_csv(EXAMPLE), answers, id="breast_cancer")]
    if SHARED.exists():
        folder = SHARED / "reference"
        studies += [
            pytest.param(read_csv(folder / study["file"]), study, id=study["file"])
            for study in json.loads((folder / "expected.json").read_text())["binary"]
            if study["file"] != "wdbc.csv"
        ]
    return studies
