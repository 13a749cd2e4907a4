"""The second pass: every score's curve in every subset of the rows, from one exchange.

A *lane* is one score in one subset, cut into ranges of its own. A large group so spreads over many
workers, and the ranges of small groups share a key.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from rocwise.distributed import pairs, ranges
from rocwise.distributed.pairs import Pairs
from rocwise.distributed.passes import WHOLE, Messages, Subset, Surveyed, changed_rows, packed
from rocwise.distributed.thinned import Thinned, add_up
from rocwise.engine.arrays import Array, Direction
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.tally import Weighting, build_tally
from rocwise.engine.threads import on_one_thread

_PIXELS = 800
# More groups than this are never drawn, so only the points that are asked for are kept.
_MOST_DRAWN = 48

# A subset, a score and a range, by their numbers.
_Unit = tuple[int, int, int]


class Found(NamedTuple):
    """One subset's tally of each score, and if they were paired, their differences."""

    tallies: list[Thinned]
    pairs: Pairs | None = None


class _Lane(NamedTuple):
    edges: Array
    keys: list[int]


@dataclass
class _Report:
    """What reaches the driver, by unit or by subset and chunk."""

    summaries: dict[_Unit, ranges.Summary] = field(default_factory=dict)
    digests: dict[tuple[int, ...], bytes] = field(default_factory=dict)
    moments: dict[tuple[int, int], list[list[ranges.Moments]]] = field(default_factory=dict)

    def update(self, other: "_Report") -> None:
        self.summaries |= other.summaries
        self.digests |= other.digests
        self.moments |= other.moments


@dataclass(frozen=True)
class _Job:
    """What the workers do. `lanes`, `pixels` and `totals` have an entry for each subset."""

    subsets_of: Callable[[Any], Iterator[tuple[Subset, Sample]]]
    numbers: dict[Subset, int]
    lanes: list[list[_Lane]]
    pixels: list[int]
    totals: list[list[Any]]
    n_keys: int
    directions: Sequence[Direction]
    keeps: Sequence[Sequence[ranges.Keep]]
    weighting: Weighting | None
    paired: frozenset[int]

    def split(self, chunk: Any, number: int) -> Messages:
        parcels: list[dict[_Unit, Any]] = [{} for _ in range(self.n_keys)]
        homes, report = dict[int, pairs.Home](), _Report()
        with on_one_thread():
            for name, sample in self.subsets_of(chunk):
                if (subset := self.numbers.get(name)) is not None:
                    own = self._cut(sample, subset, number, parcels, report)
                    homes |= {subset: own} if subset in self.paired else {}
        # Spread over the keys, a chunk's own rows come back to it and crowd no worker on the way.
        home = packed((homes, report)) if self.paired else b""
        size = -(-len(home) // self.n_keys)
        return [
            (key, packed((number, parcel, home[key * size : (key + 1) * size])))
            for key, parcel in enumerate(parcels)
        ]

    def _cut(
        self, sample: Sample, subset: int, number: int, parcels: list[Any], report: _Report
    ) -> pairs.Home:
        home = pairs.Home(sample.positive, sample.weights, [])
        for score, (edges, keys) in enumerate(self.lanes[subset]):
            given, filled, start = (sample, sample.scores[score], self.directions[score]), None, 0
            if subset in self.paired:
                tally, filled, cells = pairs.trace(*given)
                home.cells.append(cells)
                report.digests[subset, score, -1, number] = pairs.digest(filled, cells)
            else:
                tally = build_tally(*given)
            for at, piece in enumerate(ranges.cut(tally, edges)):
                own = None if filled is None else filled[start : start + len(piece.scores)]
                parcels[keys[at]][subset, score, at] = piece, own
                start += len(piece.scores)
        return home

    def combine(self, key: int, bodies: list[bytes]) -> Messages:
        units: dict[_Unit, dict[int, Any]] = defaultdict(dict)
        stripes, report = {}, _Report()
        while bodies:
            number, parcel, stripes[number] = pickle.loads(bodies.pop())
            for unit, entry in parcel.items():
                units[unit][number] = entry
        placed: dict[int, dict[_Unit, Array]] = {number: {} for number in sorted(stripes)}
        with on_one_thread():
            for unit, entries in units.items():
                numbers = sorted(entries)
                pieces, filled = zip(*map(entries.pop, numbers), strict=True)
                found = self._merge(unit, pieces, filled, report)
                for number, own in zip(numbers, found, strict=False):
                    placed[number][unit] = own
        if not self.paired:
            return [(key, packed(report))]
        carrier = list(placed)[key % len(placed)]
        return [
            (number, packed((key, stripes[number], own, report if number == carrier else None)))
            for number, own in placed.items()
        ]

    def _merge(self, unit: _Unit, pieces: Any, filled: Any, report: _Report) -> Sequence[Array]:
        subset, score, _ = unit
        merged = ranges.merge(pieces, self.directions[score], self.weighting)
        report.summaries[unit] = ranges.summarise(merged, self.keeps[score], self.pixels[subset])
        if subset not in self.paired:
            return ()
        found, report.digests[unit] = pairs.place(merged, pieces, filled)
        return found

    def finish(self, number: int, bodies: list[bytes]) -> Messages:
        _, stripes, parcels, reports = zip(*sorted(map(pickle.loads, bodies)), strict=True)
        homes, report = pickle.loads(b"".join(stripes))
        for other in filter(None, reports):
            report.update(other)
        is_sampled = self.weighting is not None and self.weighting.kind == "sampling"
        for subset, home in homes.items():
            placed = [
                np.concatenate(
                    [parcels[key].pop((subset, score, at)) for at, key in enumerate(keys)]
                )
                for score, (_, keys) in enumerate(self.lanes[subset])
            ]
            moments = pairs.gap_moments(home, placed, self.totals[subset], is_sampled)
            report.moments[subset, number] = moments
        return [(number, packed(report))]


def find_tallies(
    rows: Surveyed,
    subsets: Iterable[Subset],
    keeps: Sequence[Sequence[ranges.Keep]] | None = None,
    paired: Collection[Subset] = (),
) -> dict[Subset, Found]:
    """For those of the subsets that have both classes.

    `keeps` has some for each score. In the `paired` subsets, the scores are also compared.
    """
    extents = {name: own for name in subsets if all((own := rows.survey.extents[name]).rows)}
    if not extents:
        return {}
    lanes, n_keys = _lanes(rows, list(extents))
    numbers = {name: at for at, name in enumerate(extents)}
    are_drawn = len(rows.survey.groups) <= _MOST_DRAWN
    job = _Job(
        rows.subsets_of, numbers, lanes,
        [_PIXELS if are_drawn or name == WHOLE else 2 for name in extents],
        [own.totals for own in extents.values()], n_keys, rows.directions,
        keeps or [()] * len(rows.directions), rows.survey.weighting,
        frozenset(numbers[name] for name in paired if name in numbers),
    )  # fmt: skip
    report, finish = _Report(), job.finish if job.paired else None
    for body in rows.cluster.exchange(job.split, n_keys, job.combine, finish):
        report.update(pickle.loads(body))
    tallies = [
        [_added_up(job, report, (subset, score), own.rows) for score in range(len(job.directions))]
        for subset, own in enumerate(extents.values())
    ]
    return dict(zip(extents, map(Found, tallies, _pairs(report, tallies)), strict=True))


def _lanes(rows: Surveyed, subsets: list[Subset]) -> tuple[list[list[_Lane]], int]:
    """Each key takes ranges until it has about `ROWS_PER_RANGE` rows."""
    lanes: list[list[_Lane]] = []
    n_keys, room = 0, 0.0
    for extent in map(rows.survey.extents.__getitem__, subsets):
        lanes.append([])
        for score, direction in enumerate(rows.directions):
            edges = ranges.choose_edges(
                extent.probes_of(score), direction, rows.probed[score].dtype
            )
            size, keys = min(sum(extent.rows) / (len(edges) + 1), ranges.ROWS_PER_RANGE), []
            for _ in range(len(edges) + 1):
                if size > room:
                    n_keys, room = n_keys + 1, ranges.ROWS_PER_RANGE
                room -= size
                keys.append(n_keys - 1)
            lanes[-1].append(_Lane(edges, keys))
    return lanes, n_keys


def _added_up(job: _Job, report: _Report, lane: tuple[int, int], rows: list[int]) -> Thinned:
    units = [(*lane, at) for at in range(len(job.lanes[lane[0]][lane[1]].keys))]
    if units[0] not in report.summaries or report.summaries[units[0]].all_rows != rows:
        raise changed_rows()
    weighting = job.weighting and replace(
        job.weighting, positive_rows=rows[0], negative_rows=rows[1]
    )
    return add_up([report.summaries[unit] for unit in units], weighting)


def _pairs(report: _Report, tallies: list[list[Thinned]]) -> list[Pairs | None]:
    moments, digests = defaultdict(list), defaultdict(list)
    for subset, number in sorted(report.moments):
        moments[subset].append(report.moments[subset, number])
    for key in sorted(report.digests):
        digests[key[:2]].append(report.digests[key])
    return [
        Pairs(
            pairs.add_squares(moments[subset], [each.auc for each in own]),
            [tuple(digests[subset, score]) for score in range(len(own))],
        )
        if subset in moments
        else None
        for subset, own in enumerate(tallies)
    ]
