"""Groups on a cluster, in the forms that their tables are made from in memory."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.distributed.exchange import Found
from rocwise.distributed.passes import Subset, Surveyed
from rocwise.distributed.reading.frames import as_key
from rocwise.distributed.results.cells import calls, merged_samples
from rocwise.engine.arrays import Array, NanPolicy
from rocwise.engine.design import Variance
from rocwise.engine.inputs.keys import crossed
from rocwise.engine.inputs.labels import Groups
from rocwise.engine.inputs.sample import Roster, Sample
from rocwise.errors import InputError
from rocwise.stats.columns import Columns
from rocwise.stats.cutoffs.cutoff import Cutoff
from rocwise.stats.designs.fourfolds import Fourfolds
from rocwise.stats.designs.groups import GroupAucs, group_table, lacks_weight_kind

_UNDEFINED = Variance(np.nan, np.nan, 0.0, 0.0, 0.0, np.inf)


class Listing(NamedTuple):
    """The groups that have rows, in order; and all that the keys name."""

    groups: list[Subset]
    roster: Roster
    keys: Sequence[str]

    @classmethod
    def of(cls, frame: Any, rows: Surveyed, keys: Sequence[str]) -> "Listing":
        omitted, extents = rows.survey.left_out, rows.survey.extents
        if not extents:
            raise InputError(
                "There are no complete rows. Pass rows with a label, a score and a group."
            )
        named = list(omitted)
        columns = (as_key(frame, key, [own[at] for own in named]) for at, key in enumerate(keys))
        codes, names = crossed(list(columns))
        named = [named[at] for at in codes.argsort()]
        has_rows = np.array([name in extents for name in named])
        roster = Roster(names, np.array([omitted[name] for name in named]), has_rows)
        return cls([name for name in named if name in extents], roster, keys)

    def table(self, columns: Mapping[str, Array], level: float, nan_policy: NanPolicy) -> Columns:
        sample = Sample(np.empty(0, np.bool_), (), roster=self.roster)
        return group_table(columns, sample, dict.fromkeys(self.keys, ()), level, nan_policy)


def rates_of(
    rows: Surveyed, listing: Listing, cutoff: Cutoff, level: float, has_gaps: bool
) -> dict[str, Array]:
    (tables,) = tables_of(rows, listing.groups, [cutoff])
    columns = tables.columns(level) | (tables.gaps(level) if has_gaps else {})
    thresholds = np.full(len(listing.groups), cutoff.threshold, object)
    return columns | {"threshold": thresholds, "reason": tables.reasons}


def aucs_of(
    rows: Surveyed, groups: Sequence[Subset], found: Mapping[Subset, Found], score: int
) -> GroupAucs:
    tallies = [found[name].tallies[score] if name in found else None for name in groups]
    auc = np.array([np.nan if own is None else own.auc for own in tallies])
    parts = np.array([_UNDEFINED if own is None else own.variance for own in tallies], np.float64)
    design, variance = Sample(np.empty(0, np.bool_), ()), Variance(*parts.T)
    if (weighting := rows.survey.weighting) is not None:
        design = design._replace(weights=np.empty(0), weight_kind=weighting.kind)
    if lacks_weight_kind(design):
        variance = variance._replace(shared=np.nan)
    sizes = [rows.survey.sizes(name)[::-1] for name in groups]
    counts = np.array(sizes, np.int64 if max(map(max, sizes)) < 2**63 else np.float64)
    return GroupAucs(design, auc, variance, counts, counts, None)


def tables_of(
    rows: Surveyed, groups: Sequence[Subset], cutoffs: Sequence[Cutoff]
) -> list[Fourfolds]:
    """Each score's 2x2 tables at its cut-off, from one pass."""
    views = [(name, [calls(*each)]) for each in enumerate(cutoffs) for name in groups]
    samples = merged_samples(rows, views)
    return [_tables(samples[at : at + len(groups)]) for at in range(0, len(views), len(groups))]


def _tables(samples: Sequence[Sample]) -> Fourfolds:
    columns = ((own.positive, own.scores[0], own.weights, *(own.merged or ())) for own in samples)
    positive, called, weights, counts, spread = map(np.concatenate, zip(*columns, strict=True))
    names = np.arange(len(samples))
    groups = Groups(names.repeat([len(own.positive) for own in samples]), names)
    kind = samples[0].weight_kind
    sample = Sample(positive, (), weights, kind, groups=groups, merged=(counts, spread))
    return Fourfolds(sample, called == 1)
