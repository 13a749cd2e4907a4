"""rocwise.sklearn beside scikit-learn, on the same arguments"""

import numpy as np
from scipy.special import softmax
from sklearn import metrics

import rocwise.sklearn
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (100, 1_000_000)
_FUNCTIONS = (
    "roc_auc_score",
    "average_precision_score",
    "roc_curve",
    "precision_recall_curve",
    "det_curve",
)


def cases(rows):
    labels, scores = labelled_scores(rows)
    for name in _FUNCTIONS:
        yield _case(name, name, labels, scores)
    yield _case("roc_auc_score, max_fpr", "roc_auc_score", labels, scores, max_fpr=0.2)
    weights = generator(1).random(rows)
    for name in _FUNCTIONS[:3]:
        yield _case(f"{name}, weights", name, labels, scores, target=2, sample_weight=weights)
    rng = generator(2)
    classes = rng.permutation(rows) % 4
    chances = softmax(rng.normal(size=(rows, 4)) + np.eye(4)[classes], axis=1)
    for scheme in ("ovr", "ovo"):
        title = f"roc_auc_score, 4 classes, {scheme}"
        yield _case(title, "roc_auc_score", classes, chances, multi_class=scheme)
    yield _case("roc_auc_score, 4 labels", "roc_auc_score", np.eye(4, dtype=int)[classes], chances)


def _case(title, name, *arguments, target=10, **options):
    def call(module):
        answer = getattr(module, name)(*arguments, **options)
        return answer[1] if isinstance(answer, tuple) else answer

    peers = {"scikit-learn": lambda: call(metrics)}
    return Case(title, lambda: call(rocwise.sklearn), peers, target)
