"""Work out each score's groups: their AUCs, their rates, and how they differ or drift."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import rocwise as rw
from rocwise.engine.arrays import Array
from rocwise.engine.inputs.labels import Groups
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.engine.sort.ranking import rank
from rocwise.message import for_shell
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.drift import Drift, find_drift
from rocwise.stats.designs.fourfolds import Fourfolds
from rocwise.stats.designs.groups import (
    GroupAucs,
    auc_gaps,
    group_aucs,
    listed_in_full,
    spans_groups,
)
from rocwise.stats.designs.rates import curve_of, rate_columns, rows_of_groups, sample_of
from rocwise.stats.designs.rest import Shares
from rocwise.stats.notes import is_reversed
from rocwise.study.parts.cutoffs.choice import operating_point, requests
from rocwise.study.parts.groups import notes
from rocwise.study.parts.groups.changes import Change
from rocwise.study.parts.groups.grouping import grouping
from rocwise.study.parts.groups.words import WATCHED, by_name
from rocwise.study.results import ScoreResult
from rocwise.study.work import Work
from rocwise.tables.spelling import typed

MOST_GROUPS_COMPARED = 48
_DATE = re.compile(r"(19|20)\d\d(-W|[-/年])\d\d?(\D|$)")
_FEWEST_DATES = 4


class GroupFinder:
    def __init__(self, work: Work) -> None:
        self._work, self._plan = work, work.plan
        self._grouping = grouping(work.table, work.plan)
        self._key = self._grouping.key
        self._checked: dict[str, Sample] = {}
        self._has_periods = work.plan.every is not None
        self._are_apart = work.table.identifier_across_groups is None
        self._has_curves = len(self._key.names) <= MOST_GROUPS_COMPARED and not self._has_periods
        self._why_no_pairs = None if self._has_periods else self._obstacle()

    @property
    def notes(self) -> list[rw.Note]:
        found, names = [self._why_no_pairs], self._key.names
        if not self._has_periods and len(names) >= _FEWEST_DATES and all(map(_DATE.match, names)):
            found.append(notes.GROUPS_ARE_DATES.of(by=self._plan.by[0]))
        return [note for note in found if note is not None]

    def _obstacle(self) -> rw.Note | None:
        """What keeps the groups from being compared two at a time."""
        if (column := self._work.table.identifier_across_groups) is not None:
            # The text needs neither `by` nor `option`, but the JSON's values hold them.
            by, option = self._plan.by[0], for_shell(["--cluster", column])
            return notes.GROUPS_SHARE_SUBJECTS.of(
                column=column, by=by, long=typed(by), option=option
            )
        if not self._has_curves:
            return notes.TOO_MANY_GROUPS.of(most=MOST_GROUPS_COMPARED)
        clusters = self._work.design["cluster"]
        if clusters is not None and spans_groups(clusters, self._key.codes):
            return notes.GROUPS_SHARE_CLUSTERS
        return None

    def fields(self, score: ScoreResult) -> dict[str, Any]:
        """What a score's result gains."""
        plan, level = self._plan, self._plan.confidence_level
        is_tested = self._are_apart and not self._has_periods and not score.is_reversed
        aucs = self._aucs(score)
        columns = aucs.columns(level, plan.auc_method)
        gaps = auc_gaps(aucs.shares, level) if is_tested else {}
        lost = {"n_omitted": self._grouping.roster.n_omitted} if self._key.omitted else {}
        found: dict[str, Any] = {"groups": self._table(columns | gaps, lost | self._grouping.about)}
        if self._has_curves:
            found["group_curves"] = self._curves(score)
        if score.is_reversed:
            return found
        rates = self._rates(score)
        gaps = rates.gaps(level) if is_tested else {}
        found["group_rates"] = self._table(rates.columns(level) | gaps | {"reason": rates.reasons})
        if plan.group_cutoffs:
            found["group_cutoffs"] = self._own_cutoffs(self._sample(score), score)
        if self._has_periods:
            shares = {
                name: aucs.shares if name == "auc" else rates.shares(name) for name in WATCHED
            }
            return found | self._drifts(shares, score)
        if self._why_no_pairs is not None:
            return found
        # A group too small for a variance would leave the test of all the others undefined.
        testable = np.array(self._key.names, object)[~np.isnan(columns["se"])]
        return found | self._pairs({name: found["group_curves"][name] for name in testable}, score)

    def _sample(self, score: ScoreResult) -> Sample:
        if score.name not in self._checked:
            table, key = self._work.table, self._key
            given = table.is_positive, {"y_score": table.scores[score.name]}
            groups = Groups(key.codes, np.array(key.names, object))
            sample = check_sample(*given, **self._work.design)._replace(groups=groups)
            self._checked = {score.name: sample}
        return self._checked[score.name]

    def _table(self, columns: dict[str, Array], more: dict[str, Array] | None = None) -> Columns:
        level = self._plan.confidence_level
        return Columns(listed_in_full(columns, self._grouping.roster, level) | (more or {}))

    def _aucs(self, score: ScoreResult) -> GroupAucs:
        sample = self._sample(score)
        ranking = rank(sample.scores[0], self._plan.direction(score.name), self._key.codes)
        return group_aucs(sample, ranking, True)

    def _rates(self, score: ScoreResult) -> Fourfolds:
        sample = self._sample(score)
        return Fourfolds(sample, score.cutoff.predict(sample.scores[0]))

    def _curves(self, score: ScoreResult) -> dict[str, RocCurve]:
        sample = self._sample(score)
        each = (
            curve_of(sample_of(sample, rows), score.curve.direction)
            for rows in rows_of_groups(self._key.codes)
        )
        named = zip(self._key.names, each, strict=True)
        return {name: replace(c, pos_label=score.positive) for name, c in named if c is not None}

    def _pairs(self, curves: dict[str, RocCurve], score: ScoreResult) -> dict[str, Any]:
        if len(curves) < 2:
            return {}
        # A reversed group stays in the test: a score that fails in one is what it is meant to find.
        reversed_groups = tuple(
            notes.REVERSED_IN_GROUP.of(by=by_name(self._plan), group=name, auc=curve.auc)
            for name, curve in curves.items()
            if is_reversed(curve)
        )
        level, method = self._plan.confidence_level, self._plan.comparison_method
        comparison = rw.compare_independent(curves, confidence_level=level, method=method)
        return {"notes": score.notes + reversed_groups, "group_comparison": comparison}

    def _own_cutoffs(self, sample: Sample, score: ScoreResult) -> Columns:
        """The rule that chose the shared cut-off, followed in each group."""
        plan = self._plan
        request = requests(plan)[plan.scores.index(score.name)]
        choose = partial(
            operating_point, request, plan=plan, censored=score.censored, grades=score.grades
        )
        return self._table(
            rate_columns(sample, choose, score.curve.direction, plan.confidence_level)
        )

    def _drifts(self, shares: dict[str, Shares], score: ScoreResult) -> dict[str, Any]:
        """One test for each line and measure. All the scores share the chance of an alarm."""
        line, period = (self._grouping.about[name] for name in ("line", "period"))
        starts = np.flatnonzero(line[1:] != line[:-1]) + 1
        if len(starts) >= MOST_GROUPS_COMPARED:
            raise notes.too_many_lines(len(starts) + 1, MOST_GROUPS_COMPARED)
        lines = np.split(np.arange(len(line)), starts)
        tests = len(lines) * len(shares) * len(self._plan.scores)
        alarm = (1 - self._plan.confidence_level) / tests
        found = [
            _change(measure, line[rows[0]], period[rows], drift, tests, alarm)
            for measure, own in shares.items()
            for rows in lines
            if (drift := find_drift(own.of(rows), WATCHED[measure], alarm))
        ]
        if not found:
            return {"notes": (*score.notes, notes.TOO_FEW_PERIODS)}
        said, untested = score.notes, int(np.count_nonzero(~shares["auc"].is_tested))
        if 3 * untested > len(line):
            said += (notes.SPARSE_PERIODS.of(n=untested, total=len(line)),)
        columns = zip(Change._fields, zip(*found, strict=True), strict=True)
        return {"drift": Columns({name: np.array(each) for name, each in columns}), "notes": said}


def _change(
    measure: str, line: str, periods: Array, drift: Drift, tests: int, alarm: float
) -> Change:
    last = drift.last if drift.has_recovered else len(periods) - 1
    span = periods[drift.first], periods[last], last + 1 - drift.first
    verdict = min(drift.pvalue * tests, 1.0), drift.pvalue < alarm, drift.has_recovered
    return Change(measure, line, *span, drift.recent, drift.earlier, *verdict)
