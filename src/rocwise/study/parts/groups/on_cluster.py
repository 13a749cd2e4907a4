"""A study's groups, where their rows stay on a cluster."""

from collections.abc import Mapping, Sequence

from rocwise.distributed.exchange import Found
from rocwise.distributed.passes import Subset
from rocwise.distributed.reading.table import ClusterTable
from rocwise.distributed.results.groups import aucs_of, tables_of
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.designs.fourfolds import Fourfolds
from rocwise.stats.designs.groups import GroupAucs
from rocwise.study.parts.groups.finding import GroupFinder
from rocwise.study.results import ScoreResult
from rocwise.study.work import Work


class ClusterGroups(GroupFinder):
    """`outline` is a study of the table's outline, whose keys have a row for each group."""

    def __init__(
        self,
        outline: Work,
        table: ClusterTable,
        found: Mapping[Subset, Found],
        points: Sequence[OperatingPoint],
    ) -> None:
        super().__init__(outline)
        self._rows, self._found = table.rows, found
        self._groups = [table.groups[at] for at in self._key.codes.argsort()]
        self._tables = tables_of(table.rows, self._groups, [point.cutoff for point in points])

    def _aucs(self, score: ScoreResult) -> GroupAucs:
        return aucs_of(self._rows, self._groups, self._found, self._plan.scores.index(score.name))

    def _rates(self, score: ScoreResult) -> Fourfolds:
        at: int = self._plan.scores.index(score.name)
        return self._tables[at]

    def _curves(self, score: ScoreResult) -> dict[str, RocCurve]:
        at = self._plan.scores.index(score.name)
        return {
            name: RocCurve(self._found[group].tallies[at], score.positive)
            for name, group in zip(self._key.names, self._groups, strict=True)
            if group in self._found
        }
