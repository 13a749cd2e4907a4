"""Time roc_auc on a GPU beside torchmetrics' binary_auroc. The target is twice its speed.

    pip install torch torchmetrics
    python -m benchmarks.gpu --rows 1e6 1e7 1e8

Both get the same tensors, already on the device, and both validate them.
"""

import argparse
import sys

import torch
from torchmetrics.functional.classification import binary_auroc

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case, measure


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.gpu",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    sizes = {"type": lambda text: int(float(text)), "default": [10**6, 10**7, 10**8]}
    parser.add_argument("--rows", nargs="+", **sizes)
    parser.add_argument("--device", default="cuda")
    options = parser.parse_args()
    exact = [
        _report(rows, prevalence, options.device)
        for rows in options.rows
        for prevalence in (0.5, 0.01)
    ]
    return 0 if all(exact) else 1


def _report(rows, prevalence, device):
    on_host = labelled_scores(rows, prevalence=prevalence, dtype="float32")
    labels, scores = (torch.as_tensor(column, device=device) for column in on_host)
    # Each returns a Python float, and so waits for the device.
    peers = {"torchmetrics": lambda: binary_auroc(scores, labels).item()}
    timings = measure(Case("AUC", lambda: rw.roc_auc(labels, scores), peers))
    ours, theirs, expected = timings["rocwise"], timings["torchmetrics"], rw.roc_auc(*on_host)
    print(
        f"{rows:,} rows, {prevalence:.0%} positive: rocwise {1e3 * ours.seconds:.2f} ms, "
        f"torchmetrics {1e3 * theirs.seconds:.2f} ms, {theirs.seconds / ours.seconds:.1f}x; "
        f"errors {ours.answer - expected:.1e} and {theirs.answer - expected:.1e}"
    )
    return ours.answer == expected


if __name__ == "__main__":
    sys.exit(main())
