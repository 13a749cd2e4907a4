"""Tallies in bounded memory, with a guaranteed limit on how far their counts are off.

A tally is made smaller by moving rows to a neighbouring score that is kept. That changes TP at any
threshold by no more than the positives moved across it, and such changes add up. The AUC is the
negatives' mean TPR and the positives' mean specificity, so it moves by no more than the sum of the
two rates' limits. As in the quantile summary of Manku, Rajagopalan and Lindsay (1998), parts merge
with others that were shrunk as often, so that a row is moved only a logarithmic number of times.
"""

from dataclasses import dataclass, field

import numpy as np

from rocwise.engine.condense.merge import keep_points, merge_tallies
from rocwise.engine.tally import Tally

_PARTS = 12


@dataclass
class Sketch:
    """At most `capacity` scores, in parts. It is exact for as long as all of them fit.

    Attributes:
        parts: Tallies, each with the number of times that its rows may have been moved.
        moved_positives, moved_negatives: The most that TP and FP are off at any threshold.
    """

    capacity: int | None
    parts: list[tuple[int, Tally]] = field(default_factory=list)
    moved_positives: float = 0
    moved_negatives: float = 0

    def __len__(self) -> int:
        return sum(len(tally.scores) for _, tally in self.parts)

    def add(self, tally: Tally) -> None:
        self.absorb(Sketch(self.capacity, [(0, tally)]))

    def absorb(self, other: "Sketch") -> None:
        for part in list(other.parts):
            self._push(part)
        self.moved_positives += other.moved_positives
        self.moved_negatives += other.moved_negatives
        if self.capacity is not None and len(self) > self.capacity:
            self._make_room(self.capacity)

    def tally(self) -> Tally:
        """All the rows."""
        self._merge(0)
        return merge_tallies([tally for _, tally in self.parts])

    def _push(self, part: tuple[int, Tally]) -> None:
        """Merge unshrunk parts of like size, so that many small ones cost no quadratic time."""
        parts = [*self.parts, part]
        while len(parts) > 1 and parts[-2][0] == parts[-1][0] == 0:
            earlier, later = parts[-2][1], parts[-1][1]
            if len(earlier.scores) > 2 * len(later.scores):
                break
            parts[-2:] = [(0, merge_tallies([earlier, later]))]
        self.parts = parts

    def _make_room(self, capacity: int) -> None:
        self._merge(0)
        while len(self) > capacity:
            # What has been shrunk is shrunk again only when it takes up all the room.
            tiers = sorted(tier for tier, _ in self.parts)
            is_worth_it = tiers[0] == 0 and len(self.parts[-1][1].scores) > capacity // _PARTS
            tier = 0 if is_worth_it else tiers[1]
            self._merge(tier)
            self.parts[-1] = (tier + 1, self._shrunk(self.parts[-1][1], capacity // _PARTS))

    def _merge(self, tier: int) -> None:
        """Make one part, the last, of those up to a tier."""
        if chosen := [tally for own, tally in self.parts if own <= tier]:
            kept = [part for part in self.parts if part[0] > tier]
            self.parts = [*kept, (tier, merge_tallies(chosen))]

    def _shrunk(self, tally: Tally, size: int) -> Tally:
        """Keep scores at even steps of TPR + FPR, so that a heavy tie is never moved."""
        if len(tally.scores) <= size:
            return tally
        tp, fp = tally.tp, tally.fp
        progress = tp / (tally.positive_total or 1) + fp / (tally.negative_total or 1)
        inner = progress.searchsorted(np.linspace(0, progress[-1], size)[1:-1]) - 1
        levels = np.unique(np.concatenate([[0], inner, [len(tally.scores) - 1]]))
        # The rows between two kept scores go half to the one and half to the other.
        starts, stops = levels[:-1] + 1, levels[1:]
        cuts = progress.searchsorted((progress[starts] + progress[stops]) / 2).clip(starts, stops)
        positives, negatives = (
            np.maximum(counts[cuts] - counts[starts], counts[stops] - counts[cuts]).max().item()
            for counts in (tp, fp)
        )
        self.moved_positives += positives
        self.moved_negatives += negatives
        return keep_points(tally, np.concatenate([[0], cuts, [len(tally.scores)]]), levels)
