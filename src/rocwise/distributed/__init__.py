"""Exact ROC analysis of Dask and Spark data frames. The rows stay on the workers."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from rocwise.checks import check_direction, check_flag, check_share
from rocwise.distributed.curve import DistributedCurve, find_curve
from rocwise.distributed.exchange import find_tallies
from rocwise.distributed.passes import WHOLE
from rocwise.distributed.reading.frames import surveyed
from rocwise.distributed.results import comparison, groups
from rocwise.engine.arrays import Direction, NanPolicy, WeightKind
from rocwise.engine.variance import unknown_weight_kind
from rocwise.errors import InputError
from rocwise.message import Argument
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod
from rocwise.stats.bootstrap.intervals import Bootstrap, refuse_bootstrap
from rocwise.stats.bootstrap.measures import Statistic, Where
from rocwise.stats.columns import Columns
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.scores import Method, check_directions, choose_method
from rocwise.stats.cutoffs.cutoff import Cutoff
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.designs.groups import auc_gaps

__all__ = ["DistributedCurve", "compare", "operating_point_by", "roc", "roc_auc_by"]


def roc(
    frame: Any,
    *,
    truth: str,
    score: str,
    pos_label: Any = None,
    weight: str | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
) -> DistributedCurve:
    """The exact AUC, average precision and best cut-off of a frame that is beyond one machine.

    The frame is read twice, on the current Dask scheduler or on its own Spark session: persist it
    first if it is costly to compute. The first pass checks the rows and samples the scores. The
    second counts each partition's classes at each score, and sends every range of scores to one
    worker. Only sums and a few thousand points of the curve come back; no score is binned.

    Args:
        frame: A Dask or a Spark SQL data frame.
        truth: The name of the column of labels, which has two values.
        score: The name of the column of numeric scores.
        pos_label: The positive label. Labels 0 and 1, -1 and 1, or booleans need none.
        weight: The name of a column of finite weights, from 0. Rows of weight 0 are left out.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "raise" refuses a missing label, score or weight; "omit" leaves its row out.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. With `weight`, intervals need it.

    Raises:
        InputError: If a column is absent or unfit, or the rows do not hold two classes.

    >>> import dask.dataframe as dd
    >>> from rocwise import distributed
    >>> frame = dd.from_dict({"y": [1, 1, 0, 1, 0, 0], "p": [6, 5, 4, 3, 2, 1]}, npartitions=2)
    >>> curve = distributed.roc(frame, truth="y", score="p")
    >>> curve
    Distributed ROC curve: AUC 0.888889 (3 positive, 3 negative; higher scores mean 1)
    """
    check_direction(direction)
    options = {"pos_label": pos_label, "weight_kind": weight_kind, "nan_policy": nan_policy}
    rows = surveyed(frame, truth, [score], [direction], weight, **options)
    rows.survey.census.positive_label(pos_label)
    return find_curve(rows)


def compare(
    frame: Any,
    *,
    truth: str,
    scores: Sequence[str],
    pos_label: Any = None,
    weight: str | None = None,
    direction: Direction | Mapping[str, Direction] = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    confidence_level: float = 0.95,
    statistic: Statistic = "auc",
    method: Method = None,
    **where: Unpack[Where],
) -> Comparison:
    """Compare scores on the same rows of a frame that is beyond one machine, as `rw.compare` does.

    The answer is the one in memory, with `pair`, `non_inferiority`, `pairs` and `overall`. For the
    AUC the frame is read twice, and each row's placements come back to its own partition, so there
    is no join. A row that lacks one score is lost to all of them.

    Args:
        frame: A Dask or a Spark SQL data frame.
        truth: The name of the column of labels, which has two values.
        scores: The names of two to 50 columns of numeric scores.
        direction: One for all scores, or a mapping by name, in which the default is "higher".
        pos_label: The positive label. Labels 0 and 1, -1 and 1, or booleans need none.
        weight: The name of a column of finite weights, from 0. Rows of weight 0 are left out.
        nan_policy: "raise" refuses a missing value; "omit" leaves its row out.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. With `weight`, intervals need it.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        statistic: "auc"; or for two scores without sampling weights, a rate at one point:
            "sensitivity" (or "tpr" or "recall"), "specificity", "fpr", "youden", "ppv", "npv",
            "accuracy" or "f1".
        method: For the AUC: "tempered-mover" (the default), which is DeLong's interval widened
            where few rows are misranked; the more cautious "mover"; or "delong", as pROC prints it.
            For a rate, a `Bootstrap`, which draws the resamples that it would draw in memory.
        where: That point. "sensitivity" takes a target `specificity=` or `fpr=`; "specificity" and
            "fpr" take `sensitivity=`; and each rate can take `threshold=`.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
        Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.

    >>> import dask.dataframe as dd
    >>> from rocwise import distributed
    >>> rows = {"y": [1, 1, 1, 0, 0, 0], "old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
    >>> frame = dd.from_dict(rows, npartitions=2)
    >>> found = distributed.compare(frame, truth="y", scores=["old", "new"], method="delong")
    >>> found.pair("new", "old")
    new - old: 0.222 (95% CI -0.086 to 0.530, paired DeLong), p = 0.16
    """
    names, level = _names("scores", scores), check_share("confidence_level", confidence_level)
    measure, chosen = choose_method(statistic, where, method, len(names), "paired")
    comparison.check_able(len(names), chosen, statistic, bool(where), weight_kind)
    if weight is not None and weight_kind is None:
        raise unknown_weight_kind()
    options = {"pos_label": pos_label, "weight_kind": weight_kind, "nan_policy": nan_policy}
    rows = surveyed(frame, truth, names, check_directions(direction, names), weight, **options)
    rows.survey.census.positive_label(pos_label)
    if isinstance(chosen, Bootstrap):
        return comparison.at_one_point(rows, [WHOLE], measure)[WHOLE].compared(
            rows, names, chosen, level
        )
    found = find_tallies(rows, [WHOLE], paired=[WHOLE])[WHOLE]
    numbers = {name: at for at, name in enumerate(names)}
    return comparison.compare_aucs(rows, found, numbers, chosen, level)


def roc_auc_by(
    frame: Any,
    *,
    truth: str,
    score: str,
    by: str | Sequence[str],
    gaps: bool = False,
    pos_label: Any = None,
    weight: str | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    confidence_level: float = 0.95,
    method: AucMethod = DEFAULT_METHOD,
) -> Columns:
    """The exact AUC within each group of a frame, with its interval, as `rw.roc_auc_by` gives it.

    The columns are group (sorted), each key, auc, low, high, se, n_positive, n_negative, reason
    and confidence_level. A group may be of any size. One of a single class gets NaN.

    Args:
        frame: A Dask or a Spark SQL data frame.
        truth: The name of the column of labels, which has two values.
        score: The name of the column of numeric scores.
        by: The name of the column of groups, or of several, which make up to 10,000 groups.
        direction: Whether "higher" or "lower" scores point to the positive class.
        gaps: Whether to test each group against the size-weighted mean of the others.
        pos_label: The positive label. Labels 0 and 1, -1 and 1, or booleans need none.
        weight: The name of a column of finite weights, from 0. Rows of weight 0 are left out.
        nan_policy: "raise" refuses a missing value; "omit" leaves its row out.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. With `weight`, intervals need it.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        method: "logit-wilson" takes the outer limits of the logit interval and of a Wilson score
            interval. "logit" is the first alone, and "delong" is AUC ± z·SE, as pROC prints it.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.

    >>> import dask.dataframe as dd
    >>> from rocwise import distributed
    >>> rows = {"y": [1, 0, 1, 0, 0, 0], "p": [9, 1, 4, 3, 5, 2], "site": list("aabbbc")}
    >>> frame = dd.from_dict(rows, npartitions=2)
    >>> distributed.roc_auc_by(frame, truth="y", score="p", by="site").auc
    array([1. , 0.5, nan])
    """
    check_direction(direction)
    refuse_bootstrap(method, "roc_auc_by")
    level, has_gaps = check_share("confidence_level", confidence_level), check_flag("gaps", gaps)
    keys = _names("by", by)
    options = {"pos_label": pos_label, "weight_kind": weight_kind, "nan_policy": nan_policy}
    rows = surveyed(frame, truth, [score], [direction], weight, keys, **options)
    rows.survey.census.positive_label(pos_label)
    listing = groups.Listing.of(frame, rows, keys)
    aucs = groups.aucs_of(rows, listing.groups, find_tallies(rows, listing.groups), 0)
    columns = aucs.columns(level, method) | (auc_gaps(aucs.shares, level) if has_gaps else {})
    return listing.table(columns, level, nan_policy)


def operating_point_by(
    frame: Any,
    *,
    truth: str,
    score: str,
    threshold: Any,
    by: str | Sequence[str],
    gaps: bool = False,
    pos_label: Any = None,
    weight: str | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    confidence_level: float = 0.95,
) -> Columns:
    """Each group's 2x2 table and rates at a shared cut-off, as `rw.operating_point_by` gives them.

    The columns are group (sorted), each key, tp, fp, fn and tn; tpr, fpr, ppv and alert_rate, each
    with Wilson's limits, such as tpr_low and tpr_high; then threshold, reason and confidence_level.

    Args:
        frame: A Dask or a Spark SQL data frame.
        truth: The name of the column of labels, which has two values.
        score: The name of the column of numeric scores.
        by: The name of the column of groups, or of several, which make up to 10,000 groups.
        direction: Whether "higher" or "lower" scores point to the positive class.
        threshold: A row is called positive at this score and beyond; or a `Cutoff` or an
            `OperatingPoint`, whose rule is applied.
        gaps: Whether to test each group's rates against those of all the other rows.
        pos_label: The positive label. Labels 0 and 1, -1 and 1, or booleans need none.
        weight: The name of a column of finite weights, from 0. Rows of weight 0 are left out.
        nan_policy: "raise" refuses a missing value; "omit" leaves its row out.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. With `weight`, intervals need it.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    References:
        Wilson (1927), Journal of the American Statistical Association 22, 209.

    >>> import dask.dataframe as dd
    >>> from rocwise import distributed
    >>> rows = {"y": [1, 0, 1, 0, 0, 0], "p": [9, 1, 4, 3, 5, 2], "site": list("aabbbc")}
    >>> frame = dd.from_dict(rows, npartitions=2)
    >>> distributed.operating_point_by(frame, truth="y", score="p", threshold=4, by="site").fpr
    array([0. , 0.5, 0. ])
    """
    check_direction(direction)
    level, has_gaps = check_share("confidence_level", confidence_level), check_flag("gaps", gaps)
    if callable(threshold) or isinstance(threshold, Mapping):
        raise InputError("On a cluster the groups share one {@threshold}. Pass a number.")
    cutoff = threshold.cutoff if isinstance(threshold, OperatingPoint) else threshold
    cutoff = cutoff if isinstance(cutoff, Cutoff) else Cutoff(cutoff, direction)
    keys = _names("by", by)
    options = {"pos_label": pos_label, "weight_kind": weight_kind, "nan_policy": nan_policy}
    rows = surveyed(frame, truth, [score], [direction], weight, keys, **options)
    listing = groups.Listing.of(frame, rows, keys)
    return listing.table(groups.rates_of(rows, listing, cutoff, level, has_gaps), level, nan_policy)


def _names(argument: str, given: Any) -> list[Any]:
    names = list(given) if isinstance(given, list | tuple) else [given]
    if not names or any(names.count(name) > 1 for name in names if isinstance(name, str | int)):
        raise InputError("{name} must name each of its columns once.", name=Argument(argument))
    return names
