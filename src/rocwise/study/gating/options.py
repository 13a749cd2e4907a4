"""The options of the gate, for the command and the function alike. This loads no NumPy."""

from rocwise.message import Message
from rocwise.study.options import COLUMNS, INTERVALS, Option, share
from rocwise.study.parts import OPTIONS

_METRIC = Message("what is compared (default: the AUC)")
_AS_IN_A_STUDY = (
    "truth", "positive", "negative", "negative_rest", "lower", "weight", "weight_kind", "cluster",
    "engine", "scheduler",
    "confidence_level", "resamples", "seed", "where", "order", "rename", "long", "id",
    "positive_file", "negative_file", "positive_counts", "negative_counts",
)  # fmt: skip

GATE_OPTIONS = (
    Option("interval", INTERVALS, "METHOD", Message("mover (default) or delong for the AUC; "
           "bootstrap (else the default), bca or percentile")),
    *(each for name, each in OPTIONS.items() if name in _AS_IN_A_STUDY or each.role == "reading"),
    Option("baseline", COLUMNS, "COL", Message("the score in use"), alias="scores"),
    Option("candidate", COLUMNS, "COL", Message("the score that would replace it")),
    Option("score", OPTIONS["long"].heading, "COL", Message("with --long: the column of scores")),
    Option("margin", _METRIC, "X", Message("the loss to accept (0.01)"), share),
    Option("relative_margin", _METRIC, "P",
           Message("or as a share of the baseline (5% for rates)"), share),
    Option("fpr", _METRIC, "P", Message("the TPR at this FPR"), share),
    Option("cutoff", _METRIC, "X", Message("the TPR and the FPR at the threshold in use; give it "
           "again if the candidate gets another"), repeats=True),
    *(OPTIONS[name]._replace(heading=_METRIC) for name in ("partial_fpr", "partial_tpr")),
    Option("by", _METRIC, "COL", Message("also fail on a regression in any of these segments; "
           "repeat to cross columns"), repeats=True),
)  # fmt: skip
