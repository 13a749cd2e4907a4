"""The comparison of models by a mean of AUCs, over groups or over labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.engine.arrays import FloatArray, IntArray
from rocwise.engine.design import Variance
from rocwise.engine.inputs.sample import Sample
from rocwise.errors import InputError
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.contrasts import Contrasts, spread_of
from rocwise.stats.compare.venkatraman import Pairing
from rocwise.stats.estimate import Reason

MOST_MODELS = 100
# The rounding error of a mean of AUCs is well under the root of this.
_NOISE = 1e-28


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MeanComparison(Comparison):
    """Models side by side, made by `compare_grouped` or `compare_multilabel`.

    It answers as a `Comparison` does.

    Attributes:
        results: Each model's own result, by name.
        curves: Empty, as a mean of AUCs has no curve.
        statistic: "Grouped AUC" or "Multilabel AUC".
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        reference: After `against`, the model that each of the others is compared with.

    >>> import rocwise as rw
    >>> y, scores = [1, 0] * 3, {"old": [2, 1, 1, 2, 1, 1], "new": [2, 1] * 3}
    >>> rw.compare_grouped(y, scores, by=list("aabbcc")).results["old"].auc
    0.5
    """

    results: dict[str, Any]
    _own: list[Variance]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The models' names, in the order given."""
        return tuple(self.results)

    @cached_property
    def delong(self) -> Comparison | None:
        """None: DeLong's test is of single AUCs."""
        return None

    @property
    def n_omitted(self) -> int:
        """What was left out under `nan_policy="omit"`, which is the same for every model."""
        return int(self.results[self.names[0]].n_omitted)

    @cached_property
    def _variances(self) -> Variance:
        return Variance(*np.array(self._own, np.float64).T)


def check_models(count: int) -> None:
    if not 2 <= count <= MOST_MODELS:
        raise InputError(
            "{@scores} holds {n:,}. Pass from 2 to {most} to compare.", n=count, most=MOST_MODELS
        )


def compare_means(
    results: Mapping[str, Any], deviations: FloatArray, kinds: IntArray, why: Reason, **fields: Any
) -> MeanComparison:
    """`deviations` has a row for each result, and the rows' inner products are the covariances."""
    own = [each._variance for each in results.values()]
    contrasts = Contrasts(
        values=np.array([each.auc for each in results.values()]),
        spread=spread_of(deviations, kinds, _NOISE),
        df=own[0].df,
        spread_df=min(own[0].df, own[0].positive_size - 1),
    )
    pairing = Pairing(Sample(np.empty(0, np.bool_), ()), (), kinds)
    return MeanComparison(
        curves={}, results=dict(results), _own=own, _contrasts=contrasts, _pairing=pairing,
        _no_variance=why, **fields,
    )  # fmt: skip
