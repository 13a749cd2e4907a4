"""Modalities, or a model, judged by readers who stand for all readers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from rocwise.checks import check_choice
from rocwise.engine.inputs.names import shortened
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.columns import Columns
from rocwise.stats.compare.difference import Difference, OverallTest, turned
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.folds import mean_curve
from rocwise.stats.estimate import Estimate, Reason
from rocwise.stats.readers.design import is_named
from rocwise.stats.readers.variance import Statistic
from rocwise.stats.result import Result

_Found = TypeVar("_Found")
Differences = dict[tuple[str, int, int], Difference]


class ReaderReason(Reason):
    ONE_MODALITY = Message("the readers used only one modality")
    MIXED_SCALES = Message("some modalities are ratings and others yes or no")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ReaderStudy(Result):
    """What `reader_study` found. Intervals and tests allow for other readers and other cases.

    Attributes:
        modalities: A row for each modality or model: modality, column (of the ratings), auc, low,
            high, se, df, is_model, and is_calls (whether its ratings are yes or no).
        readers: A row for each reader in each modality: modality, reader, auc, low, high and se.
            These intervals are for that one reader. With yes-or-no calls it has sensitivity and
            specificity too, which are otherwise NaN.
        curves: For each modality, each reader's curve. A model has one, under its own name.
        overall: The F test that the readers' modalities are equal. That of two is the pair's own.
        n_readers, n_positive, n_negative: The readers, and the cases in each class.
        n_omitted: Rows left out under `nan_policy="omit"`.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    >>> import rocwise as rw
    >>> y, keys = [1, 1, 0, 0] * 2, {"reader": list("aaaabbbb"), "case": [1, 2, 3, 4] * 2}
    >>> study = rw.reader_study(y, [5, 3, 4, 1, 5, 4, 2, 1], **keys)
    >>> study.readers.auc, study.auc().value
    (array([0.75, 1.  ]), 0.875)
    """

    modalities: Columns
    readers: Columns
    curves: dict[Any, dict[Any, RocCurve]]
    overall: OverallTest
    n_readers: int
    n_positive: int
    n_negative: int
    n_omitted: int
    confidence_level: float
    _means: dict[tuple[Statistic, int], Estimate]
    _pairs: Differences
    _DERIVED = "pairs"

    @property
    def names(self) -> tuple[Any, ...]:
        """The modalities and models, in order."""
        return tuple(self.curves)

    @property
    def pairs(self) -> tuple[Difference, ...]:
        """The difference in AUC of every two modalities, the earlier less the later."""
        return tuple(found for (statistic, *_), found in self._pairs.items() if statistic == "auc")

    def auc(self, modality: Any = None) -> Estimate:
        """The readers' mean AUC. That of yes-or-no calls is the mean of their two rates.

        Args:
            modality: Its name, which a study of one modality does not need.

        >>> import rocwise as rw
        >>> y, keys = [1, 1, 0, 0] * 2, {"reader": list("aaaabbbb"), "case": [1, 2, 3, 4] * 2}
        >>> study = rw.reader_study(y, [5, 3, 4, 1, 5, 4, 2, 1], **keys)
        >>> study.auc().se
        0.125
        """
        return self._means["auc", self._place(modality)]

    def rate(self, statistic: Statistic, modality: Any = None) -> Estimate:
        """The readers' mean sensitivity or specificity, where they called yes or no.

        Args:
            statistic: "sensitivity" or "specificity".
            modality: Its name, which a study of one modality does not need.

        >>> import rocwise as rw
        >>> y, keys = [1, 1, 0, 0] * 2, {"reader": list("aaaabbbb"), "case": [1, 2, 3, 4] * 2}
        >>> study = rw.reader_study(y, [1, 0, 0, 0, 1, 1, 1, 0], **keys)
        >>> study.rate("sensitivity").value
        0.75
        """
        return _found(self._means, statistic, self._place(modality))

    def pair(self, first: Any, second: Any, statistic: Statistic = "auc") -> Difference:
        """`first` less `second`, with its interval, degrees of freedom and t test.

        A curve's area would flatter ratings against yes-or-no calls. So in such a pair the ratings
        are first cut to make as many positive calls as each reader did, and `method` says so.

        Args:
            first, second: The names of two modalities, or models.
            statistic: "auc"; or, if either is yes or no, "sensitivity" or "specificity".

        >>> import rocwise as rw
        >>> y, keys = [1, 1, 0, 0] * 2, {"reader": list("aaaabbbb"), "case": [1, 2, 3, 4] * 2}
        >>> ratings = {"old": [5, 3, 4, 1, 2, 4, 3, 5], "new": [5, 3, 2, 1, 5, 4, 2, 1]}
        >>> rw.reader_study(y, ratings, **keys).pair("new", "old").value
        0.5
        """
        a, b = self._place(first), self._place(second)
        if a == b:
            raise InputError("Both are {name!r}. Name two different modalities.", name=first)
        found = _found(self._pairs, statistic, min(a, b), max(a, b))
        return found if a < b else turned(found)

    def mean_curve(self, modality: Any = None) -> Columns:
        """The readers' mean tpr at each fpr. Its area is their mean AUC.

        Args:
            modality: Its name, which a study of one modality does not need.

        >>> import rocwise as rw
        >>> y, keys = [1, 1, 0, 0] * 2, {"reader": list("aaaabbbb"), "case": [1, 2, 3, 4] * 2}
        >>> study = rw.reader_study(y, [5, 3, 4, 1, 5, 4, 2, 1], **keys)
        >>> study.mean_curve().tpr
        array([0.  , 0.75, 0.75, 1.  , 1.  ])
        """
        return mean_curve(self.curves[self.names[self._place(modality)]].values())

    def _place(self, modality: Any) -> int:
        names = self.names
        if modality is None and len(names) == 1:
            return 0
        for at, name in enumerate(names):
            if is_named(name, modality):
                return at
        raise InputError(
            "There is no modality {name!r}. Name one of {known}.",
            name=modality,
            known=shortened([*map(repr, names[:10])], len(names)),
        )

    def __repr__(self) -> str:
        lines = [
            f"{self.n_readers:,} readers; {self.n_positive:,} positive and "
            f"{self.n_negative:,} negative cases",
            *(f"{name}: AUC {self.auc(name)}" for name in self.names),
            *map(repr, self.pairs[:10]),
        ]
        return "\n".join([*lines, f"Overall: {self.overall}"] if len(self.names) > 2 else lines)


def _found(results: Mapping[Any, _Found], statistic: str, *places: int) -> _Found:
    check_choice("statistic", statistic, get_args(Statistic))
    if (statistic, *places) not in results:
        raise InputError(
            "Only yes-or-no calls have one {statistic}, and these are ratings. To cut them, pass "
            "a comparison such as rating >= 3.",
            statistic=statistic,
        )
    return results[statistic, *places]
