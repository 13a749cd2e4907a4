"""Follow-up with censoring

Ours include the intervals; Python's `survival` gives none for an AUC. With tied times its AUC is
not R's, and is held to 0.0001. R's rows need `Rscript` on PATH.
"""

import numpy as np
from survival import core, validation

import rocwise as rw
from benchmarks.data import generator
from benchmarks.harness import Case
from benchmarks.r import r_peers

ROWS = (10_000, 100_000, 1_000_000)
_SCORE = """{{
    library(survival); library(prodlim);
    found <- riskRegression::Score(list(score), Hist(time, status) ~ 1,
    data.frame(time, status), times = c({}), metrics = "auc", null.model = FALSE)$AUC$score;
    c(rbind(found$AUC, found$se)[1:{}, ]) }}""".replace("\n", " ")
_CONCORDANCE = """{
    found <- survival::concordancefit(survival::Surv(time, status), score, reverse = TRUE,
    timefix = FALSE); c(found$concordance, sqrt(found$var)) }""".replace("\n", " ")


def cohort(rows, in_days):
    """About a third are censored. In days, times and scores are rounded as a clinic's are."""
    rng = generator()
    score = rng.normal(size=rows)
    event, lost = 1000 * rng.exponential(size=rows) * np.exp(-score), rng.exponential(2000, rows)
    time, status = np.minimum(event, lost), (event <= lost).astype(np.int32)
    return (np.ceil(time), status, score.round(2)) if in_days else (time, status, score)


def cases(rows):
    for in_days in (False, True):
        yield from _cases(*cohort(rows, in_days), ", tied" if in_days else "")


def _cases(time, status, score, shape):
    horizons, columns = [365.0, 730.0, 1095.0], {"time": time, "status": status, "score": score}

    def aucs(*fields):
        found = rw.survival_roc(time, status, score, horizons=horizons)
        estimates = [found.auc("score", horizon) for horizon in horizons]
        return [getattr(each, field) for each in estimates for field in fields]

    def harrell():
        found = rw.concordance(time, status, score)
        return found.value, found.se

    def in_rust():
        rows = core.SurvivalData(time, status), core.CovariateMatrix(score, len(score), 1)
        found = core.concordancefit(*rows, reverse=True, timefix=False)
        return found.concordance[0], found.var[0][0] ** 0.5

    yield Case(
        f"AUC at three horizons{shape}",
        lambda: aucs("value"),
        {"survival": lambda: validation.cumulative_dynamic_auc(time, status, score, horizons).auc},
        tolerance=1e-4 if shape else 1e-9,
    )
    # riskRegression's standard errors are too small from about 46,000 rows: only AUCs then agree.
    fields = ("value", "se") if len(time) <= 45_000 else ("value",)
    in_r = _SCORE.format(", ".join(map(str, horizons)), len(fields))
    name = f"AUC at three horizons, beside R{shape}"
    yield Case(name, lambda: aucs(*fields), r_peers(columns, riskRegression=in_r), 50, 1e-7)
    yield Case(f"Harrell's C{shape}", harrell, {"survival": in_rust})
    yield Case(f"Harrell's C, beside R{shape}", harrell, r_peers(columns, survival=_CONCORDANCE), 5)
