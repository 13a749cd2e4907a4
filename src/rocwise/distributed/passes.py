"""What an engine must do, and the first pass over the rows: a survey that checks them."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Protocol, TypeVar

import numpy as np

from rocwise.distributed import ranges
from rocwise.engine.arrays import Array, Direction
from rocwise.engine.condense.merge import Census
from rocwise.engine.inputs.labels import Groups
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.tally import Weighting
from rocwise.engine.threads import on_one_thread
from rocwise.errors import InputError
from rocwise.stats.designs.rates import rows_of_groups, sample_of

_Result = TypeVar("_Result")

# Each chunk tallies its groups one by one.
MOST_GROUPS = 10_000

Messages = list[tuple[int, bytes]]
# From a chunk of rows and its number to messages, each with a key from 0 on.
Split = Callable[[Any, int], Messages]
# From a key and its messages, in any order, to others.
Combine = Callable[[int, list[bytes]], Messages]
# A chunk's usable rows, and counts of the others under keys of the reader's choice.
Checked = tuple[Sample, Mapping[Any, int]]
Reader = Callable[[Any], Checked]
# A group's value of each key. With no key, it is all the rows.
Subset = tuple[Any, ...]
WHOLE: Subset = ()


class Cluster(Protocol):
    """An engine with a table in it. It only moves data."""

    def collect(self, split: Split) -> list[bytes]:
        """Split every chunk, and bring the messages to the driver in the order of the chunks."""

    def exchange(
        self, split: Split, n_keys: int, combine: Combine, finish: Combine | None = None
    ) -> list[bytes]:
        """Split every chunk, combine each key's messages on a worker, and collect the results.

        With `finish`, those results have chunks' numbers for keys, and are combined again by it.
        """


@dataclass
class Extent:
    """A subset's positives and negatives, as rows and as weight; and each chunk's probes."""

    rows: list[int] = field(default_factory=lambda: [0, 0])
    totals: list[Any] = field(default_factory=lambda: [0, 0])
    probes: list[list[ranges.Probes]] = field(default_factory=list)

    @classmethod
    def of(cls, sample: Sample) -> "Extent":
        classes = sample.positive, ~sample.positive
        rows, weights = [int(np.count_nonzero(own)) for own in classes], sample.weights
        totals = rows if weights is None else [weights[own].sum().item() for own in classes]
        return cls(rows, totals, [[*map(ranges.draw_probes, sample.scores)]])

    def add(self, other: "Extent") -> None:
        self.rows = [a + b for a, b in zip(self.rows, other.rows, strict=True)]
        self.totals = [a + b for a, b in zip(self.totals, other.totals, strict=True)]
        self.probes += other.probes

    def probes_of(self, score: int) -> list[ranges.Probes]:
        return [own[score] for own in self.probes]


@dataclass
class Survey:
    """What the first pass learns."""

    census: Census
    left_out: Counter[Any]
    extents: dict[Subset, Extent]
    """Of the subsets that have rows."""
    weighting: Weighting | None = None
    """The kind of the weights, if there are any. Its rows are yet to be filled in."""
    pos_label: Any = None

    @property
    def groups(self) -> list[Subset]:
        return [name for name in self.extents if name != WHOLE]

    def sizes(self, subset: Subset) -> tuple[int, int]:
        """The positive and the negative rows, repeated by any frequency weights."""
        extent = self.extents.get(subset, Extent())
        is_counted = self.weighting is None or self.weighting.kind == "frequency"
        m, n = extent.totals if is_counted else extent.rows
        return int(m), int(n)


@dataclass(frozen=True, eq=False)
class Surveyed:
    """Rows on a cluster that have been checked, and the direction of each of their scores."""

    cluster: Cluster
    read: Reader
    survey: Survey
    directions: Sequence[Direction]

    @cached_property
    def probed(self) -> list[Array]:
        """Some values of each score, from its least to its greatest."""
        whole = self.survey.extents[WHOLE]
        return [ranges.probed_scores(whole.probes_of(at)) for at in range(len(self.directions))]

    @property
    def subsets_of(self) -> Callable[[Any], Iterator[tuple[Subset, Sample]]]:
        """For the workers: a chunk's rows of each subset, with each score in its common type."""
        return partial(_typed_subsets, self.read, [each.dtype for each in self.probed])


def _typed_subsets(read: Reader, dtypes: list[Any], chunk: Any) -> Iterator[tuple[Subset, Sample]]:
    sample, _ = read(chunk)
    return _subsets(sample._replace(scores=tuple(map(np.asarray, sample.scores, dtypes))))


def _subsets(sample: Sample) -> Iterator[tuple[Subset, Sample]]:
    if not len(sample.positive):
        return
    yield WHOLE, sample
    if sample.groups is not None:
        check_groups(len(sample.groups.names))
        for name, rows in zip(
            sample.groups.names, rows_of_groups(sample.groups.codes), strict=True
        ):
            yield name, sample_of(sample, rows)


def as_subsets(groups: Groups, n_keys: int) -> Groups:
    """With tuples for names, even of one key."""
    if n_keys > 1:
        return groups
    names = groups.names if groups.names.dtype.kind in "mM" else groups.names.tolist()
    return groups._replace(names=np.fromiter(zip(names), object, len(names)))


def check_groups(count: int) -> None:
    if count > MOST_GROUPS:
        raise InputError(
            "{@by} makes more than {most:,} groups, which is the limit on a cluster. Name coarser "
            "ones.",
            most=MOST_GROUPS,
        )


def changed_rows() -> InputError:
    return InputError(
        "The frame gave different rows when it was read again, as after unseeded sampling. "
        "Persist it first."
    )


def map_chunks(cluster: Cluster, function: Callable[[Any], _Result]) -> list[_Result]:
    """A small result for each chunk. Bad input raises here as it did there, with no wrapping."""
    results = [pickle.loads(each) for each in cluster.collect(partial(_answer, function))]
    if errors := [result for result in results if isinstance(result, InputError)]:
        raise errors[0]
    return results


def _answer(function: Callable[[Any], Any], chunk: Any, _: int) -> Messages:
    try:
        with on_one_thread():
            return [(0, pickle.dumps(function(chunk)))]
    except InputError as error:
        return [(0, pickle.dumps(error))]


def packed(value: Any) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def survey(cluster: Cluster, read: Reader, pos_label: Any) -> Survey:
    """Check every row, and the labels across chunks."""
    whole = Survey(Census(), Counter(), {}, pos_label=pos_label)
    for part in map_chunks(cluster, partial(_survey_chunk, read)):
        whole.census.add(part.census, pos_label)
        whole.left_out.update(part.left_out)
        whole.weighting = part.weighting
        for name, extent in part.extents.items():
            whole.extents.setdefault(name, Extent()).add(extent)
        check_groups(len(whole.extents) - 1)
    return whole


def _survey_chunk(read: Reader, chunk: Any) -> Survey:
    sample, left_out = read(chunk)
    extents = {name: Extent.of(own) for name, own in _subsets(sample)}
    unfilled = Weighting(kind=sample.weight_kind, positive_rows=0, negative_rows=0)
    weighting = None if sample.weights is None else unfilled
    return Survey(Census.of(sample), Counter(left_out), extents, weighting)
