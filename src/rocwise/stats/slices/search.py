"""Try each condition and each pair on tables of counts, and keep the distinct findings."""

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, ndtri_exp, stdtr

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.sort.ranking import Ranking
from rocwise.engine.threads import map_threads
from rocwise.stats.distributions import TINY
from rocwise.stats.slices import shortfall
from rocwise.stats.slices.cuts import Cut, Span
from rocwise.stats.slices.shortfall import Counts

# How the chance of a false finding is shared: one condition, two coarse ones, and any two.
_SINGLE, _COARSE, _FINE = 0.5, 0.4, 0.1
# Of each column or pair: the slices that get the full test, and those checked against the design.
_MOST_TESTED, _MOST_CHECKED = 200, 5
_SLICES_A_BLOCK = 2048

Terms = tuple[tuple[Cut, Span], ...]


class Slice(NamedTuple):
    """One condition or two, and the log of their p-value times their share of all the tests."""

    log_p: float
    terms: Terms

    def rows(self, with_margin: bool = False) -> BoolArray:
        each = [cut.rows(cut.with_margin(at) if with_margin else at) for cut, at in self.terms]
        return each[0] & each[-1]


class Search:
    """The search for one score, with a chance of `alpha` that it finds anything by luck."""

    def __init__(self, sample: Sample, ranking: Ranking, cuts: Sequence[Cut], alpha: float) -> None:
        self.sample, self._log_alpha = sample, math.log(alpha)
        self._band, self.weights, self.chance = shortfall.calibrate(sample, ranking)
        self._bands = int(self._band.max()) + 1
        self._cell = 2 * self._band + sample.positive
        # Rows that a finding accounts for lose their weight here.
        self._live = self.weights.copy()
        self._expected = self.weights * self.chance
        self._singles = [(cut,) for cut in cuts if len(cut.spans)]
        self._pairs = list(itertools.combinations([cut for cut in cuts if len(cut.coarse)], 2))

    @property
    def n_possible(self) -> int:
        """How many slices the chance of a false finding is shared among."""
        families = (*self._singles, *self._pairs)
        return sum(math.prod(len(cut.spans) for cut in cuts) for cuts in families)

    def slices(self) -> Iterator[Slice]:
        """The surest slice, then the surest without its rows, and so on.

        Evidence seldom grows as rows go, so only the columns that lead are searched again.
        """
        families: list[tuple[Cut, ...]] = [*self._singles, *self._pairs]
        firsts = map_threads(self._best, families, len(self._live))
        waiting = [(own.log_p, at, 0, own) for at, own in enumerate(firsts) if own is not None]
        heapq.heapify(waiting)
        turn = 0
        while waiting:
            _, at, seen, found = heapq.heappop(waiting)
            if seen == turn:
                yield found
                gone = found.rows(with_margin=True)
                self._live[gone] = self._expected[gone] = 0
                turn += 1
            if (again := self._best(families[at])) is not None:
                heapq.heappush(waiting, (again.log_p, at, turn, again))

    def _best(self, cuts: tuple[Cut, ...]) -> Slice | None:
        """The surest finding on one column, or on a pair."""
        if len(cuts) == 1:
            tests = len(cuts[0].spans) * len(self._singles) / (_SINGLE if self._pairs else 1)
            found = self._along(cuts[0], (), math.log(tests))
        else:
            found = self._across(*cuts)
            found = self._refined(found[0]) + found if found else []
        checked = (self._checked(*each) for each in sorted(found, key=lambda own: own[0].log_p))
        return next((each for each in checked if each.log_p < self._log_alpha), None)

    def _along(self, cut: Cut, within: Terms, penalty: float) -> list[tuple[Slice, float]]:
        rows = Slice(0, within).rows().nonzero()[0] if within else slice(None)
        table = self._table(cut.codes[rows], cut.size, rows)
        tested = self._tested([_over(table, cut.spans, 1)], penalty)
        return [(Slice(p, (*within, (cut, tuple(cut.spans[at])))), penalty) for p, at in tested]

    def _across(self, first: Cut, second: Cut) -> list[tuple[Slice, float]]:
        (codes, spans, size), (others, their_spans, width) = first.merged, second.merged
        table = self._table(codes * np.uint16(width) + others, size * width, slice(None))
        table = _over(table.reshape(3, size, width, -1), their_spans, 2)
        step = max(_SLICES_A_BLOCK // len(their_spans), 1)
        blocks = (_over(table, spans[at : at + step], 1) for at in range(0, len(spans), step))
        penalty = math.log(len(spans) * len(their_spans) * len(self._pairs) / _COARSE)
        found = []
        for log_p, at in self._tested(blocks, penalty):
            one, other = divmod(at, len(their_spans))
            terms = (first, tuple(first.coarse[one])), (second, tuple(second.coarse[other]))
            found.append((Slice(log_p, terms), penalty))
        return found

    def _refined(self, start: tuple[Slice, float]) -> list[tuple[Slice, float]]:
        """Each condition in turn, chosen afresh among its column's fine spans."""
        terms, found = start[0].terms, []
        tests = math.prod(len(cut.spans) for cut, _ in terms) * len(self._pairs)
        for _ in range(2):
            if not (found := self._along(terms[0][0], terms[1:], math.log(tests / _FINE))[:1]):
                break
            terms = found[0][0].terms
        return found

    def _table(self, codes: Array, size: int, rows: IntArray | slice) -> FloatArray:
        """The three kinds of `Counts`, by code and band."""
        cell = np.multiply(codes, 2 * self._bands, dtype=np.intp)
        cell += self._cell[rows]
        found, expected = (
            np.bincount(cell, own[rows], 2 * size * self._bands).reshape(size, -1, 2)
            for own in (self._live, self._expected)
        )
        return np.stack([found.sum(axis=-1), found[..., 1], expected.sum(axis=-1)])

    def _tested(self, blocks: Iterable[Array], penalty: float) -> list[tuple[float, int]]:
        """The surest of some slices that pass, each with its place among them."""
        bar, start, kept = 0.8 * ndtri_exp(self._log_alpha - penalty), 0, []
        for block in blocks:
            counts = block.reshape(3, -1, self._bands)
            rough = shortfall.rough_deviates(Counts(*counts))
            at = rough.argsort(kind="stable")[: min(np.count_nonzero(rough < bar), _MOST_TESTED)]
            kept.append((rough[at], start + at, counts[:, at].swapaxes(0, 1)))
            start += len(rough)
        rough, places, counts = map(np.concatenate, zip(*kept, strict=True))
        if not len(at := rough.argsort(kind="stable")[:_MOST_TESTED]):
            return []
        log_p = log_ndtr(shortfall.deviates(Counts(*counts[at].swapaxes(0, 1)))) + penalty
        best = sorted(zip(log_p.tolist(), places[at].tolist(), strict=True))[:_MOST_CHECKED]
        return [each for each in best if each[0] < self._log_alpha]

    def _checked(self, found: Slice, penalty: float) -> Slice:
        """It must also hold on all its rows, and with the variance that its design shows."""
        sample, rows = self.sample, found.rows().nonzero()[0]
        is_plain = sample.cluster is None and sample.weight_kind != "sampling"
        band, positive, chance = self._band[rows], sample.positive[rows], self.chance[rows]
        log_p = found.log_p
        for weights in (self.weights[rows], self._live[rows]):
            counts = Counts.of(band, weights, positive, chance)
            log_p = max(log_p, float(log_ndtr(shortfall.deviates(counts))) + penalty)
            if not is_plain:
                terms = weights * shortfall.residuals(counts, band, positive, chance)
                sums = terms if sample.cluster is None else np.bincount(sample.cluster[rows], terms)
                log_p = max(log_p, _log_tail(sums) + penalty)
        return found._replace(log_p=log_p)


def _log_tail(sums: Array) -> float:
    """The score test of independent units' sums. One unit, however bad, proves nothing."""
    t = sums.sum() / math.sqrt(np.square(sums).sum() + TINY)
    tail = stdtr(max(np.count_nonzero(sums) - 1, 1), t)
    return float(math.log(tail) if tail > 0 else log_ndtr(t))


def _over(table: FloatArray, spans: IntArray, axis: int) -> FloatArray:
    """Sums over spans of the bins along one axis."""
    running = np.insert(table.cumsum(axis), 0, 0, axis)
    sums = running.take(spans[:, 1], axis)
    sums -= running.take(spans[:, 0], axis)
    return sums
