"""Each note appears for its cause, and ordinary data gets none."""

import pickle

import numpy as np
import pytest
from oracles import edge_case, reference_studies

import rocwise as rw

LABELS = np.arange(400) % 2
NOISE = np.random.default_rng(0).normal(size=400)
SCORES = NOISE + LABELS


@pytest.mark.parametrize(
    ("code", "curve"),
    [
        ("reversed", rw.roc(LABELS, SCORES, direction="lower")),
        ("near_perfect", rw.roc(LABELS, NOISE + 5 * LABELS)),
        ("constant", rw.roc(LABELS, np.zeros(400))),
        ("two_valued", rw.roc(LABELS, SCORES > 0.5)),
        ("few_cases", rw.roc(LABELS[:18], SCORES[:18])),
        ("few_clusters", rw.roc(LABELS, SCORES, cluster=np.arange(400) // 80)),
        (
            "uneven_weights",
            rw.roc(LABELS, SCORES, sample_weight=[500, 500] + [1] * 398, weight_kind="sampling"),
        ),
        ("miscalibrated", rw.roc(LABELS[:40], 0.1 + LABELS[:40] / 5 + NOISE[:40] / 100)),
    ],
)
def test_each_cause_gives_its_note_alone(code, curve):
    (note,) = curve.notes
    assert note.code == code
    assert str(note) == note.text
    assert "{" not in note.text
    assert pickle.loads(pickle.dumps(note)) == note


def test_a_perfect_ranking_with_poor_probabilities_says_how_many_are_misclassified():
    notes = rw.roc([1, 1, 1, 0, 0, 0, 0], [0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1]).notes
    assert (notes[-1].code, notes[-1].values) == ("miscalibrated", {"share": 1 / 7})
    right = rw.roc([1, 1, 1, 1, 0, 0, 0], [0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1]).notes
    assert [note.code for note in right] == ["few_cases"]


@pytest.mark.parametrize(
    ("name", "code"), [("hard-predictions", "two_valued"), ("direction-below-half", "reversed")]
)
def test_edge_cases(name, code):
    assert code in [note.code for note in rw.roc(*edge_case(name)[:2]).notes]


@pytest.mark.parametrize(("columns", "answers"), reference_studies())
def test_real_studies_get_no_notes(columns, answers):
    for name in answers["scores"]:
        assert (
            rw.roc(columns[answers["truth"]], columns[name], pos_label=answers["positive"]).notes
            == ()
        )
