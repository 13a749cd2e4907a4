"""A panel's corrected AUC, and calibration, beside R's rms

R already holds the data when it is timed. Its rows have no peer without `Rscript` on PATH.
"""

import numpy as np

import rocwise as rw
from benchmarks.data import generator
from benchmarks.harness import Case
from benchmarks.r import r_peers

ROWS = (500, 10_000)
IN_PROCESS = False
_VALIDATE = (
    "rms::validate(rms::lrm(y ~ a + b + c + d + e, data.frame(y, a, b, c, d, e), x = TRUE, "
    "y = TRUE), B = 200)[1, 5] / 2 + 0.5"
)


def cases(rows):
    rng = generator(0)
    markers = dict(zip("abcde", rng.normal(size=(5, rows)), strict=True))
    risk = 1 / (1 + np.exp(1 - 0.4 * sum(markers.values())))
    y = rng.random(rows) < risk

    for method in ("harrell", "cross-validation"):
        yield Case(
            f"corrected AUC and its interval, 5 markers, 200 refits, {method}",
            lambda how=method: rw.combine(y, markers, method=how, n_resamples=200).auc_ci().value,
            r_peers({"y": y, **markers}, rms=_VALIDATE),
            target=10,
            tolerance=0.01,
        )

    def calibration():
        found = rw.roc(y, risk).calibration()
        return found.intercept.value, found.slope.value

    theirs = 'rms::val.prob(p, y, pl = FALSE)[c("Intercept", "Slope")]'
    peers = r_peers({"y": y, "p": risk}, rms=theirs)
    yield Case("calibration slope and intercept", calibration, peers, tolerance=1e-6)
