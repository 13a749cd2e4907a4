"""The slices in which a score ranks worst."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.checks import check_direction, check_share, is_whole, refusal
from rocwise.engine.arrays import Array, ColumnLike, Direction, NanPolicy, WeightKind
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.labels import find_groups
from rocwise.engine.inputs.matrix import map_columns, named_columns
from rocwise.engine.inputs.sample import Sample, check_alignment, check_sample
from rocwise.engine.inputs.values import Column
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.tally import tally_ranked
from rocwise.engine.variance import unknown_weight_kind
from rocwise.errors import InputError
from rocwise.message import Lang, Message
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.groups import lacks_weight_kind
from rocwise.stats.slices.cuts import Condition, Cut, cut
from rocwise.stats.slices.shortfall import Counts, expected_auc

# The work grows with the number of pairs.
MOST_COLUMNS = 50
MOST_SLICES = 20
_BOTH = Message.within("two conditions", "{first} and {second}")
_TYPES = {"slice": object} | dict.fromkeys(("auc", "low", "high"), float) | {"n": np.int64}
_TYPES |= {"n_positive": np.int64, "expected": float, "pvalue": float, "reason": object}


class Findings(NamedTuple):
    """The table of `weak_slices`, each line's conditions, and how many slices were possible."""

    table: Columns
    conditions: list[list[Condition]]
    n_possible: int

    def texts(self, lang: Lang) -> list[str]:
        return [_described(each).said(lang) for each in self.conditions]


def weak_slices(
    y_true: ColumnLike,
    y_score: ColumnLike,
    columns: Mapping[str, ColumnLike] | Any,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    confidence_level: float = 0.95,
    max_slices: int = MOST_SLICES,
) -> Columns:
    """Find the slices of the rows, by one condition or two, in which the score ranks badly.

    A narrow range of scores has a low AUC even under a perfect model. So a slice is tested against
    the AUC that its own scores would have, with its own number of positives, if each score meant
    there what it means in all the rows. The test is a likelihood ratio on 32 bands of scores, with
    Bonferroni's adjustment for every slice that could be tried. After the surest slice, another is
    kept only if it is still weak without the rows of those before it.

    The table has a line for each finding, the lowest AUC first, and is empty if there is none. Its
    columns are slice (the conditions, as text), auc, low, high, n (rows), n_positive, expected
    (that AUC), pvalue (one-sided and adjusted) and reason. The slices were picked for their low
    AUCs, which the intervals do not allow for.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range. Only their order matters.
        columns: Up to 50 columns to slice by: a mapping or a data frame. Numbers, times and ordered
            categories are cut at quantiles, and every run of adjacent bins is tried. Of other
            labels, the 1,000 commonest are tried alone and the 50 commonest in pairs. To be missing
            is a condition of its own. One that fewer than 10 rows meet is not tried. Times are
            those of their own zone's clock.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows that lack a label, score, weight or cluster, instead
            of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them. With these
            or sampling weights, a slice must also pass a score test with a robust variance.
        confidence_level: The level of the intervals. At 0.95, the chance of any false finding is at
            most 5%.
        max_slices: The search stops at this many findings.

    This score is right at two sites, and backwards at the third:

    >>> y, site = [1, 0] * 60, ["north"] * 50 + ["south"] * 50 + ["west"] * 20
    >>> found = weak_slices(y, y[:100] + [0, 1] * 10, {"site": site})
    >>> found.slice.tolist(), found.auc.tolist(), found.n.tolist()
    (['site = west'], [0.0], [20])
    """
    # A study loads this module too, and needs no narwhals.
    from rocwise.engine.inputs.series import clock_times

    check_direction(direction)
    level = check_share("confidence_level", confidence_level)
    if not is_whole(max_slices) or max_slices < 1:
        raise refusal("max_slices", max_slices, Message("Pass a whole number from 1."))
    given = named_columns(columns, "columns")
    check_count(len(given))
    named = {"y_true": y_true} | {f"columns[{name!r}]": own for name, own in given.items()}
    truth, *read = (read_column(clock_times(own, name), name) for name, own in named.items())
    check_alignment(named | {"y_score": y_score}, dict(zip(named, [truth, *read], strict=True)))
    sample = check_sample(
        y_true, {"y_score": y_score, "rows": np.arange(len(truth.values))}, pos_label=pos_label,
        sample_weight=sample_weight, weight_kind=weight_kind, cluster=cluster,
        nan_policy=nan_policy,
    )  # fmt: skip
    scores, kept = sample.scores
    if len(kept) < len(truth.values):
        read = [_only(own, kept) for own in read]
    cuts = cut_all(dict(zip(given, read, strict=True)), sample)
    sample = sample._replace(scores=(scores,))
    return find_slices(sample, 0, cuts, direction, level, most=int(max_slices)).table


def _only(column: Column, rows: Array) -> Column:
    missing = None if column.missing is None else column.missing[rows]
    return column._replace(values=column.values[rows], missing=missing)


def check_count(columns: int) -> None:
    if not 0 < columns <= MOST_COLUMNS:
        raise InputError(
            "There are {n:,} columns to slice by. Give from 1 to {most}.",
            n=columns,
            most=MOST_COLUMNS,
        )


def cut_all(columns: Mapping[Any, Column], sample: Sample) -> list[Cut]:
    """Columns of the sample's rows, cut into bins."""
    if lacks_weight_kind(sample):
        raise unknown_weight_kind()
    repeats = sample.weights if sample.weight_kind == "frequency" else None
    given = [(str(name), column, repeats) for name, column in columns.items()]
    return map_columns(lambda at: cut(*given[at]), len(given), len(sample.positive))


def find_slices(
    sample: Sample,
    score: int,
    cuts: Sequence[Cut],
    direction: Direction,
    level: float,
    method: AucMethod = DEFAULT_METHOD,
    most: int = MOST_SLICES,
) -> Findings:
    """One score's weak slices. The sample's scores share the chance of a false finding."""
    from rocwise.stats.slices.search import Search

    scores, shares = sample.scores[score], len(sample.scores)
    ranking = rank(scores, direction)
    search = Search(sample, ranking, cuts, (1 - level) / shares)
    places = {id(own): at for at, own in enumerate(cuts)}

    def lines() -> Iterator[tuple[list[Condition], tuple[Any, ...]]]:
        for found in search.slices():
            is_in = ranking.gather(found.rows())
            rows, levels = ranking.order[is_in], ranking.level[is_in]
            curve = _curve(sample, scores, direction, rows, levels)
            parts = search.weights[rows], sample.positive[rows], search.chance[rows]
            expected = expected_auc(Counts.of(np.unique(levels, return_inverse=True)[1], *parts))
            # The test saw bands of scores, and the order within them may make up for it.
            if (auc := curve.auc_ci(level, method=method)).value < expected:
                terms = sorted(found.terms, key=lambda term: places[id(term[0])])
                said, (m, n) = [own.condition(span) for own, span in terms], curve.tally.class_sizes
                tested = expected, shares * math.exp(found.log_p), auc.reason
                yield said, (_described(said).text, auc.value, auc.low, auc.high, m + n, m, *tested)

    found = sorted(itertools.islice(lines(), most), key=lambda each: each[1][1])
    table = {
        name: np.array([line[at] for _, line in found], kind)
        for at, (name, kind) in enumerate(_TYPES.items())
    }
    return Findings(Columns(table), [said for said, _ in found], search.n_possible)


def _described(conditions: Sequence[Condition]) -> Message:
    """A slice's conditions, in any language."""
    first, *others = (each.message for each in conditions)
    return _BOTH.of(first=first, second=others[0]) if others else first


def _curve(
    sample: Sample, scores: Array, direction: Direction, rows: Array, levels: Array
) -> RocCurve:
    """The curve of some rows, which are in ranked order."""
    weights = None if sample.weights is None else sample.weights[rows]
    cluster = None if sample.cluster is None else find_groups(Column(sample.cluster[rows])).codes
    own = Sample(sample.positive[rows], (), weights, sample.weight_kind, cluster)
    ranking = Ranking(np.arange(len(rows)), np.append(np.diff(levels) != 0, True))
    return RocCurve(tally_ranked(own, scores[rows], direction, ranking), sample.pos_label)
