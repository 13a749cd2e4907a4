"""Seeded labels and scores of the shapes that people have."""

import os

import numpy as np

SHAPES = {
    "probabilities": lambda logits: 1 / (1 + np.exp(-logits)),
    "logits": lambda logits: logits,
    "heavy ties": lambda logits: np.round(1 / (1 + np.exp(-logits)), 2),
    "integers": lambda logits: np.round(600 + 80 * logits).astype(np.int64),
    "constant": lambda logits: np.full(len(logits), 0.5),
    "crowded": lambda logits: np.append(0.5 + logits[1:] * 1e-11, 0.0),
    "wide range": lambda logits: np.sinh(np.clip(150 * logits, -700, 700)) * np.exp(-logits) * 1e-9,
    "sorted": lambda logits: logits,
    "reversed": lambda logits: logits,
}


def generator(stream=0):
    """Set BENCHMARK_SEED to time data that nobody tuned to."""
    return np.random.default_rng([int(os.environ.get("BENCHMARK_SEED", "0")), stream])


def labelled_scores(rows, shape="probabilities", *, prevalence=0.5, dtype=None):
    """0/1 labels as int64, with at least two in each class, and scores of AUC about 0.76."""
    rng = generator()
    labels = (rng.random(rows) < prevalence).astype(np.int64)
    labels[:4] = [0, 1, 0, 1]
    scores = SHAPES[shape](rng.normal(size=rows) + labels - 0.5)
    if shape in ("sorted", "reversed"):
        order = np.argsort(scores if shape == "sorted" else -scores)
        labels, scores = labels[order], scores[order]
    return labels, scores if dtype is None else scores.astype(dtype)
