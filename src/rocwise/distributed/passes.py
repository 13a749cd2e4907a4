"""The two passes over the rows: a survey that checks them, then an exchange by score range."""

import itertools
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from rocwise.distributed import ranges
from rocwise.distributed.curve import DistributedCurve, add_up
from rocwise.engine.arrays import Array, Direction
from rocwise.engine.condense.merge import Census
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.tally import Weighting, build_tally
from rocwise.engine.threads import on_one_thread
from rocwise.errors import InputError

_Result = TypeVar("_Result")

# From a chunk of rows to messages, each with a key from 0 on; and from one key's messages to one.
Split = Callable[[Any], list[tuple[int, bytes]]]
Combine = Callable[[int, list[bytes]], bytes]
# A chunk's usable rows, and counts of the others under keys of the reader's choice.
Checked = tuple[Sample, Mapping[Any, int]]
Reader = Callable[[Any], Checked]


class Cluster(Protocol):
    """An engine with a table in it. It only moves data."""

    def collect(self, split: Split) -> list[bytes]:
        """Split every chunk, and bring the messages to the driver in the order of the chunks."""

    def exchange(self, split: Split, n_keys: int, combine: Combine) -> list[bytes]:
        """Split every chunk, combine each key's messages on a worker, and collect the results."""


@dataclass
class Survey:
    """What the first pass learns. `probes` has an entry for each chunk, then for each score."""

    census: Census
    left_out: Counter[Any]
    probes: list[list[ranges.Probes]]
    weighting: Weighting | None = None
    """The kind of the weights, if there are any. Its rows are yet to be filled in."""
    pos_label: Any = None


def map_chunks(cluster: Cluster, function: Callable[[Any], _Result]) -> list[_Result]:
    """A small result for each chunk. Bad input raises here as it did there, with no wrapping."""
    results = [pickle.loads(each) for each in cluster.collect(partial(_answer, function))]
    if errors := [result for result in results if isinstance(result, InputError)]:
        raise errors[0]
    return results


def _answer(function: Callable[[Any], Any], chunk: Any) -> list[tuple[int, bytes]]:
    try:
        with on_one_thread():
            return [(0, pickle.dumps(function(chunk)))]
    except InputError as error:
        return [(0, pickle.dumps(error))]


def survey(cluster: Cluster, read: Reader, pos_label: Any) -> Survey:
    """Check every row, and the labels across chunks."""
    whole = Survey(Census(), Counter(), [], pos_label=pos_label)
    for part in map_chunks(cluster, partial(_survey_chunk, read)):
        whole.census.add(part.census, pos_label)
        whole.left_out.update(part.left_out)
        whole.probes += part.probes
        whole.weighting = part.weighting
    return whole


def _survey_chunk(read: Reader, chunk: Any) -> Survey:
    sample, left_out = read(chunk)
    probes = [ranges.draw_probes(scores) for scores in sample.scores]
    unfilled = Weighting(kind=sample.weight_kind, positive_rows=0, negative_rows=0)
    weighting = None if sample.weights is None else unfilled
    return Survey(Census.of(sample), Counter(left_out), [probes], weighting)


def compute_curves(
    cluster: Cluster, read: Reader, found: Survey, directions: Sequence[Direction]
) -> list[DistributedCurve]:
    """The curve of each of the reader's scores, from one exchange."""
    label = found.census.positive_label(found.pos_label)
    m = found.census.labels[label]
    n = found.census.n_rows - m
    weighting = found.weighting and replace(found.weighting, positive_rows=m, negative_rows=n)
    by_score = zip(zip(*found.probes, strict=True), directions, strict=True)
    plans = [(ranges.choose_edges(probes, direction), direction) for probes, direction in by_score]
    key_directions = [direction for edges, direction in plans for _ in range(len(edges) + 1)]
    combine = partial(_combine, key_directions, found.weighting)
    results = cluster.exchange(partial(_split, read, plans), len(key_directions), combine)
    by_key = dict(map(pickle.loads, results))
    summaries = (by_key[key] for key in range(len(key_directions)))
    curves = []
    for edges, _ in plans:
        own = list(itertools.islice(summaries, len(edges) + 1))
        if own[0].all_rows != [m, n]:
            raise InputError(
                "The frame gave different rows when it was read again, as after unseeded sampling. "
                "Persist it first."
            )
        curves.append(add_up(own, weighting, label, found.census))
    return curves


def _split(
    read: Reader, plans: Iterable[tuple[Array, Direction]], chunk: Any
) -> list[tuple[int, bytes]]:
    pieces: list[bytes] = []
    with on_one_thread():
        sample, _ = read(chunk)
        for scores, (edges, direction) in zip(sample.scores, plans, strict=True):
            common = np.asarray(scores, edges.dtype)
            pieces += ranges.cut(build_tally(sample, common, direction), edges)
    return list(enumerate(pieces))


def _combine(
    directions: Sequence[Direction], weighting: Weighting | None, key: int, pieces: list[bytes]
) -> bytes:
    with on_one_thread():
        return pickle.dumps((key, ranges.summarise(pieces, directions[key], weighting)))
