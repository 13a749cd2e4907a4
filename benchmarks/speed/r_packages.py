"""Beside R's pROC and precrec

R already holds the data when it is timed. These rows have no peer without `Rscript` on PATH.
"""

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case
from benchmarks.r import r_peers

ROWS = (100, 1_000_000)
IN_PROCESS = False
_ROC = 'pROC::roc(y, {}, levels = c(0, 1), direction = "<", quiet = TRUE)'


def cases(rows):
    y, s = labelled_scores(rows, "logits")
    other = s + generator(1).normal(size=rows)
    roc, other_roc = _ROC.format("s"), _ROC.format("other")

    def case(name, ours, tolerance=1e-9, **peers):
        return Case(name, ours, r_peers({"y": y, "s": s, "other": other}, **peers), 2, tolerance)

    def limits(estimate):
        return estimate.low, estimate.value, estimate.high

    yield case(
        "AUC",
        lambda: rw.roc_auc(y, s),
        pROC=f"{roc}$auc",
        precrec='precrec::evalmod(scores = s, labels = y, mode = "aucroc")$uaucs$aucs',
    )
    yield case(
        "DeLong interval",
        lambda: limits(rw.roc(y, s).auc_ci(method="delong")),
        pROC=f"pROC::ci.auc({roc})",
    )
    yield case(
        "partial AUC",
        lambda: rw.roc(y, s).partial_auc(fpr=(0, 0.2)),
        pROC=f"pROC::auc({roc}, partial.auc = c(1, 0.8))",
        precrec="precrec::pauc(precrec::part(precrec::evalmod(scores = s, labels = y), "
        "xlim = c(0, 0.2)))$paucs[1]",
    )
    yield case(
        "Youden's cut-off",
        lambda: rw.roc(y, s).best().tp,
        pROC=f'max(pROC::coords({roc}, "best", ret = "tp")$tp)',
    )
    yield case(
        "paired DeLong test",
        lambda: (
            rw.compare(y, {"s": s, "other": other}, method="delong").pair("s", "other").statistic
        ),
        pROC=f"pROC::roc.test({roc}, {other_roc}, paired = TRUE)$statistic",
    )
    yield case(
        "binormal curve",
        lambda: rw.roc(y, s).smooth("least-squares").auc,
        1e-3,  # pROC integrates the fitted curve on a grid.
        pROC=f"pROC::smooth({roc})$auc",
    )
    if rows > 10_000:  # pROC takes many minutes to resample more.
        return
    bootstrap = rw.Bootstrap(2000, method="percentile")
    yield case(
        "bootstrap interval, 2,000 resamples",
        lambda: limits(rw.roc(y, s).auc_ci(method=bootstrap)),
        0.02,
        pROC=f'pROC::ci.auc({roc}, method = "bootstrap")',
    )
    yield case(
        "Venkatraman's test, 2,000 permutations",
        lambda: rw.compare(y, {"s": s, "other": other}).venkatraman("s", "other").pvalue,
        0.05,
        pROC=f'pROC::roc.test({roc}, {other_roc}, method = "venkatraman")$p.value',
    )
