"""Scores on a cluster against each other: by their AUCs, or at one point by resampling."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np

from rocwise.distributed.exchange import Found, find_tallies
from rocwise.distributed.passes import Subset, Surveyed
from rocwise.distributed.results.cells import Coarse, merged_samples
from rocwise.distributed.thinned import Thinned
from rocwise.engine.arrays import IntArray, union
from rocwise.engine.condense.merge import keep_points
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.resampling.resampler import WORTH_MERGING, corners, paired_resampler
from rocwise.engine.sort.ranking import rank
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import points_at
from rocwise.engine.variance import require_weight_kind
from rocwise.errors import InputError
from rocwise.message import Argument
from rocwise.stats.bootstrap.intervals import Bootstrap
from rocwise.stats.bootstrap.measures import AUC, Measure
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.contrasts import Contrasts, noise_at, resampled, satterthwaite
from rocwise.stats.compare.scores import method_name, why_no_variance
from rocwise.stats.compare.venkatraman import Pairing
from rocwise.stats.curve import RocCurve

# A chunk holds every score's placements at once.
MOST_SCORES = 50
# A range's two ends may look like corners and be none.
_SPARE = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DistributedComparison(Comparison):
    """A `Comparison` that holds no rows. Its `curves` have exact areas, and some exact points."""

    def venkatraman(self, *_: Any, **__: Any) -> NoReturn:
        """Refused: it permutes the rows."""
        raise InputError(
            "Venkatraman's test needs the rows, which stay on the cluster. Compare the AUCs, or "
            "use rocwise.compare on a sample of the rows."
        )


def _comparison(
    rows: Surveyed, found: Found, names: Mapping[str, int], method: Any, **fields: Any
) -> Comparison:
    census, tallies = rows.survey.census, [found.tallies[at] for at in names.values()]
    label = census.positive_label(rows.survey.pos_label)
    curves = (RocCurve(tally, label, census.n_omitted) for tally in tallies)
    pairing = Pairing(Sample(np.empty(0, np.bool_), ()), (), _kinds(found, names.values()))
    return DistributedComparison(
        curves=dict(zip(names, curves, strict=True)), _method=method_name(method, tallies),
        _pairing=pairing, **fields,
    )  # fmt: skip


def _kinds(found: Found, scores: Iterable[int]) -> IntArray:
    """For each score, the first that ranks the rows as it does."""
    rankings = [at if found.pairs is None else found.pairs.rankings[at] for at in scores]
    return np.array([*map(rankings.index, rankings)])


def compare_aucs(
    rows: Surveyed, found: Found, names: Mapping[str, int], method: str | None, level: float
) -> Comparison:
    """Some of the scores that were paired, each by its name and its number."""
    assert found.pairs is not None
    at = list(names.values())
    tallies, kinds = [found.tallies[score] for score in at], _kinds(found, at)
    require_weight_kind(first := tallies[0])
    bessel = [units / (units - 1) if units > 1 else math.nan for units in first.class_sizes]
    parts = found.pairs.squares[:, at][:, :, at] * np.reshape(bessel, (2, 1, 1))
    spread, sizes = parts.sum(axis=0), (first.variance.positive_size, first.variance.negative_size)
    spread[(spread <= noise_at(min(sizes))) | (kinds[:, None] == kinds)] = 0
    spread_df = min(sizes) - 1.0
    if len(at) > 2 and spread.max() > 0:
        spread_df = satterthwaite(parts[0, 0].sum(), parts[1, 0].sum(), *sizes)
    aucs = np.array([tally.auc for tally in tallies])
    contrasts = Contrasts(values=aucs, spread=spread, df=math.inf, spread_df=spread_df)
    return _comparison(
        rows, found, names, method, statistic=AUC.name, confidence_level=level,
        _contrasts=contrasts, _no_variance=why_no_variance(tallies),
    )  # fmt: skip


def _for_resampling(measure: Measure, tally: Tally) -> IntArray:
    """A `Keep`, after which the measure finds the points that it would find among all of them.

    It takes every corner of a curve that has few, and the resampler every level.
    """
    points, turns = measure.points(tally), corners(tally)
    if len(tally.scores) - len(points) < WORTH_MERGING + _SPARE:
        return np.arange(len(tally.tp))
    return np.concatenate([points, turns[: WORTH_MERGING + _SPARE], turns[-_SPARE:]])


def _coarse(score: int, tally: Thinned, measure: Measure) -> tuple[Coarse, IntArray]:
    """The levels that the resampler would make of all the rows, and the measure's points there."""
    points = measure.points(tally)
    if tally.n_scores - len(points) >= WORTH_MERGING:
        ends = union(points)
        tally, points = keep_points(tally, ends), ends.searchsorted(points)  # type: ignore[assignment]
    return Coarse(score, partial(points_at, tally, inclusive=False), len(tally.scores)), points


@dataclass(frozen=True, eq=False)
class AtOnePoint:
    """Two scores' rows, merged wherever no resample could bring them near the measure's point.

    The bootstrap does the same in memory, so the two draw the very same resamples.
    """

    found: Found
    measure: Measure
    sample: Sample
    points: Sequence[IntArray]

    def compared(
        self, rows: Surveyed, names: Sequence[str], method: Bootstrap, level: float
    ) -> Comparison:
        require_weight_kind(self.found.tallies[0])
        rankings = [rank(levels, "lower") for levels in self.sample.scores]
        resampler = paired_resampler(self.sample, rankings, self.points, self.measure.stratified)
        contrasts, why = resampled([resampler], self.found.tallies, self.measure, method)
        return _comparison(
            rows, self.found, {name: at for at, name in enumerate(names)}, method,
            statistic=self.measure.name, confidence_level=level, _contrasts=contrasts,
            _no_variance=why,
        )  # fmt: skip


def check_able(count: int, method: Any, statistic: str, has_place: bool, weight_kind: Any) -> None:
    """Refuse what would need the rows on the driver."""
    if count > MOST_SCORES:
        raise InputError(
            "{name} holds {n:,}, and this method takes {most:,}. Pass fewer.",
            name=Argument("scores"), n=count, most=MOST_SCORES,
        )  # fmt: skip
    if not isinstance(method, Bootstrap):
        return
    if count > 2 or statistic == "partial_auc" or not has_place:
        raise InputError(
            "A cluster resamples only a rate of two scores at one target or threshold. Compare "
            "that, or the AUCs with {@method} left out."
        )
    refuse_sampling(weight_kind)


def refuse_sampling(weight_kind: str | None) -> None:
    if weight_kind == "sampling":
        raise InputError(
            "With {@weight_kind:sampling} a bootstrap draws row by row, which a cluster cannot. "
            "Compare the AUCs, or run in memory."
        )


def at_one_point(
    rows: Surveyed, subsets: Iterable[Subset], measure: Measure, *keeps: Any
) -> dict[Subset, AtOnePoint]:
    """For those of the subsets that have both classes."""
    found = find_tallies(rows, subsets, [[partial(_for_resampling, measure), *keeps]] * 2)
    # Only scores of equal AUC can rank alike, so the others are spared the pairing.
    level = [name for name, (own, _) in found.items() if own[0].auc == own[1].auc]
    for name, paired in find_tallies(rows, level, paired=level).items():
        found[name] = found[name]._replace(pairs=paired.pairs)
    cuts = {
        name: [_coarse(at, tally, measure) for at, tally in enumerate(own.tallies)]
        for name, own in found.items()
    }
    samples = merged_samples(
        rows, [(name, [each for each, _ in own]) for name, own in cuts.items()]
    )
    return {
        name: AtOnePoint(found[name], measure, sample, [points for _, points in own])
        for (name, own), sample in zip(cuts.items(), samples, strict=True)
    }
