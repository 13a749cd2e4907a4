"""Compare scores on the same rows, or curves from separate samples."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from rocwise.checks import check_direction, check_share
from rocwise.engine.arrays import ColumnLike, Direction, NanPolicy, WeightKind
from rocwise.engine.inputs.matrix import map_columns, named_columns
from rocwise.engine.inputs.sample import check_sample
from rocwise.engine.resampling.resampler import paired_resampler, resampler_of
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.tally import Tally, tally_ranked
from rocwise.engine.variance import unknown_weight_kind
from rocwise.errors import InputError
from rocwise.message import Argument
from rocwise.stats.bootstrap.intervals import Bootstrap, check_bootstrap, check_method, name_of
from rocwise.stats.bootstrap.measures import AUC, Measure, Statistic, Where, find_measure
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.contrasts import IndependentContrasts, paired, resampled
from rocwise.stats.compare.venkatraman import Pairing
from rocwise.stats.curve import RocCurve
from rocwise.stats.estimate import Reason, lone_unit

Method = Literal["tempered-mover", "mover", "delong"] | Bootstrap | None

_CLOSED_FORMS = {"tempered-mover": "tempered MOVER", "mover": "MOVER", "delong": "DeLong"}
# The work and the memory grow with the number of pairs.
MOST_SCORES, MOST_RESAMPLED_SCORES = 2000, 100


def compare(
    y_true: ColumnLike,
    scores: Mapping[str, ColumnLike] | Any,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction | Mapping[str, Direction] = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    confidence_level: float = 0.95,
    statistic: Statistic = "auc",
    method: Method = None,
    **where: Unpack[Where],
) -> Comparison:
    """Compare two or more scores that were measured on the same rows.

    A row that lacks one score is lost to all of them.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        scores: Columns by name: a mapping or a data frame, with up to 2,000 (100 to resample).
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: One for all scores, or a mapping by name, in which the default is "higher".
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        statistic: "auc", "average_precision", "gini", "ks", "equal_error_rate", "partial_auc",
            "sensitivity" (or "tpr" or "recall"), "specificity", "fpr", "youden", "ppv", "npv",
            "accuracy" or "f1".
        method: For the AUC: "tempered-mover" (the default), which is DeLong's interval widened
            where few rows are misranked; the more cautious "mover"; or "delong", as pROC prints it.
            For any statistic, a `Bootstrap`. A result's `method` serves too; a bootstrap's stands
            for the default count and seed.
        where: The statistic's arguments. "partial_auc" takes a range `fpr=` or `tpr=`, and
            `standardize=`. "sensitivity" takes a target `specificity=` or `fpr=`; "specificity" and
            "fpr" take `sensitivity=`. These three, "youden", "ppv", "npv", "accuracy" and "f1" can
            take `threshold=`. `tpr` and `recall` are other names for `sensitivity`.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
        Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.
        Obuchowski (1997), Biometrics 53, 567, for clusters.
        Holm (1979), Scandinavian Journal of Statistics 6, 65.

    >>> y = [1, 1, 1, 0, 0, 0]
    >>> found = compare(y, {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]})
    >>> found.delong.pair("new", "old")  # 8/9 - 6/9
    new - old: 0.222 (95% CI -0.086 to 0.530, paired DeLong), p = 0.16
    """
    columns = named_columns(scores, "scores")
    level = check_share("confidence_level", confidence_level)
    measure, chosen = choose_method(statistic, where, method, len(columns), "paired")
    directions = check_directions(direction, list(columns))
    sample = check_sample(
        y_true, {f"scores[{name!r}]": column for name, column in columns.items()},
        pos_label=pos_label, sample_weight=sample_weight, weight_kind=weight_kind, cluster=cluster,
        nan_policy=nan_policy,
    )  # fmt: skip
    if sample.weights is not None and weight_kind is None:
        raise unknown_weight_kind()

    def ranked(score: int) -> tuple[Ranking, Tally]:
        ranking = rank(sample.scores[score], directions[score])
        return ranking, tally_ranked(sample, sample.scores[score], directions[score], ranking)

    rankings, tallies = zip(*map_columns(ranked, len(columns), len(sample.positive)), strict=True)
    pairing = Pairing.of(sample, rankings, [tally.auc for tally in tallies])
    if isinstance(chosen, Bootstrap):
        points = [measure.points(tally) for tally in tallies]
        resampler = paired_resampler(sample, rankings, points, measure.stratified)
        contrasts, why = resampled([resampler], tallies, measure, chosen)
    else:
        contrasts, why = paired(pairing, tallies), why_no_variance(tallies)
    curves = [RocCurve(tally, sample.pos_label, sample.n_omitted) for tally in tallies]
    return Comparison(
        curves=dict(zip(columns, curves, strict=True)), statistic=measure.name,
        confidence_level=level, _contrasts=contrasts, _method=method_name(chosen, tallies),
        _pairing=pairing, _no_variance=why,
    )  # fmt: skip


def compare_independent(
    curves: Mapping[str, RocCurve],
    *,
    confidence_level: float = 0.95,
    statistic: Statistic = "auc",
    method: Method = None,
    **where: Unpack[Where],
) -> Comparison:
    """Compare the curves of samples that share no row or cluster, such as two hospitals'.

    Each curve's weights and clusters are honoured. The samples' variances add up, and the tests are
    Welch's.

    Args:
        curves: Curves by name.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        statistic: "auc", "average_precision", "gini", "ks", "equal_error_rate", "partial_auc",
            "sensitivity" (or "tpr" or "recall"), "specificity", "fpr", "youden", "ppv", "npv",
            "accuracy" or "f1".
        method: For the AUC: "tempered-mover" (the default), which is DeLong's interval widened
            where few rows are misranked; the more cautious "mover"; or "delong", as pROC prints it.
            For any statistic, a `Bootstrap`. A result's `method` serves too; a bootstrap's stands
            for the default count and seed.
        where: The statistic's arguments. "partial_auc" takes a range `fpr=` or `tpr=`, and
            `standardize=`. "sensitivity" takes a target `specificity=` or `fpr=`; "specificity" and
            "fpr" take `sensitivity=`. These three, "youden", "ppv", "npv", "accuracy" and "f1" can
            take `threshold=`. `tpr` and `recall` are other names for `sensitivity`.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
        Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.
        Holm (1979), Scandinavian Journal of Statistics 6, 65.

    >>> from rocwise import roc
    >>> north, south = roc([1, 1, 0, 0], [4, 2, 3, 1]), roc([1, 1, 0, 0], [4, 1, 3, 2])
    >>> compare_independent({"north": north, "south": south}).pair("north", "south").value
    0.25
    """
    if not isinstance(curves, Mapping) or not all(isinstance(c, RocCurve) for c in curves.values()):
        raise InputError(
            "{@curves} does not map names to curves. Pass them as in {example}.",
            example='{"north": roc(y_north, score_north), "south": roc(y_south, score_south)}',
        )
    level = check_share("confidence_level", confidence_level)
    measure, chosen = choose_method(statistic, where, method, len(curves), "independent")
    tallies = [curve.tally for curve in curves.values()]
    if isinstance(chosen, Bootstrap):
        resamplers = [resampler_of(t, measure.points(t), measure.stratified) for t in tallies]
        contrasts, why = resampled(resamplers, tallies, measure, chosen)
    else:
        contrasts, why = IndependentContrasts.of(tallies), why_no_variance(tallies)
    return Comparison(
        curves=dict(curves), statistic=measure.name, confidence_level=level, _contrasts=contrasts,
        _method=method_name(chosen, tallies), _pairing=None, _no_variance=why,
    )  # fmt: skip


def choose_method(
    statistic: str, where: Mapping[str, Any], method: Any, count: int, design: str
) -> tuple[Measure, Any]:
    """The statistic, and a `Bootstrap`, a closed form's code, or None for the default form."""
    measure = find_measure(statistic, where)
    # The default goes by this name, and keeps MOVER for non-inferiority when it is passed back.
    if str(method) == f"{design} tempered MOVER" and measure is AUC:
        method = None
    elif method is not None:
        method = check_method(method, _CLOSED_FORMS, design)
    if isinstance(method, str) and measure is not AUC:
        raise InputError(
            "{method!r} is for the AUC, not {statistic!r}. Leave {@method} out.",
            method=method,
            statistic=statistic,
        )
    is_closed = measure is AUC and not isinstance(method, Bootstrap)
    most = MOST_SCORES if is_closed else MOST_RESAMPLED_SCORES
    held = {"name": Argument("scores" if design == "paired" else "curves"), "n": count}
    if count < 2:
        raise InputError("{name} holds {n}. Pass two or more to compare.", **held)
    if count > most:
        raise InputError(
            "{name} holds {n:,}, and this method takes {most:,}. Pass fewer.", most=most, **held
        )
    # BCa finds skew in a difference that has none, and so raises false alarms.
    return measure, method if is_closed else check_bootstrap(method, auto="widened-percentile")


def closed_form(method: Any) -> str | None:
    """What a paired comparison of AUCs calls a `method` that is no bootstrap."""
    return _CLOSED_FORMS.get(choose_method("auc", {}, method, 2, "paired")[1])


def check_directions(direction: Any, names: list[str]) -> list[Direction]:
    if not isinstance(direction, Mapping):
        direction = dict.fromkeys(names, direction)
    for name in direction.keys() - set(names):
        raise InputError(
            "{@direction} names {name!r}, which is not in {@scores}. Use a score's name.", name=name
        )
    for one in direction.values():
        check_direction(one)
    return [direction.get(name, "higher") for name in names]


def method_name(method: Any, tallies: Sequence[Tally]) -> str | None:
    if isinstance(method, Bootstrap):
        return name_of(method, any(tally.is_clustered for tally in tallies))
    return _CLOSED_FORMS.get(method)


def why_no_variance(tallies: Sequence[Tally]) -> Reason:
    return lone_unit(is_clustered=all(min(tally.class_sizes) > 1 for tally in tallies))
