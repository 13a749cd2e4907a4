"""An AUC within each group of rows, and the groups against each other."""

from __future__ import annotations

import math
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import rocwise as rw
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Section, Table
from rocwise.study.options import DESIGN, Option, no_resampling
from rocwise.study.part import Part, Record
from rocwise.study.parts.comparisons import comparison_blocks, comparison_methods, comparison_record
from rocwise.study.present.shared import MOST_ROWS, Limits, abridged, rows_of, why_undefined

if TYPE_CHECKING:
    from rocwise.stats.columns import Columns
    from rocwise.stats.curve import RocCurve
    from rocwise.study.part import Analysis, Plot, ScoreResult, StudyPlots, Work
    from rocwise.tables import Key


MOST_GROUPS_COMPARED = 48

GROUPS_SHARE_SUBJECTS = Note(
    "groups_share_subjects",
    "The groups were not compared: the same values of {column} recur across them, so they are not "
    "separate samples. The pooled results count each subject more than once too, so their "
    "intervals may be too narrow. To compare the groups, put the scores of each {by} in a column "
    "of its own, and name each with --score. To mend the pooled intervals, give {option}.",
)
TOO_MANY_GROUPS = Note(
    "too_many_groups", "The groups were not compared, as there are more than {most:,}."
)
GROUPS_SHARE_CLUSTERS = Note(
    "groups_share_clusters",
    "The groups were not compared: some clusters span several groups, so the groups are not "
    "independent.",
)
REVERSED_IN_GROUP = Note(
    "reversed_in_group",
    "The score runs the other way where {by} is {group} (AUC {auc:.3f}). Check how it was recorded "
    "there before reading that as a difference between the groups.",
)
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_GROUPS = Message("The AUC was also computed within each group of {column}.")
_SAY_GROUPS_COMPARED = Message("The groups were compared, two-sided, by {method}.")


class Groups(Part):
    asked_by = ("by",)
    options = (
        Option("by", DESIGN, "COL", Message("an AUC for each group, and their comparison"),
               agrees=no_resampling, role="groups"),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        key = work.table.keys[work.plan.by]
        if why_not := _why_not_compared(key, work):
            work.notes.append(why_not)
        work.update(lambda score: _groups(score, work, key, why_not is None))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        plan = analysis.plan
        for score in analysis.scores:
            assert score.groups is not None
            blocks = list(subset_table(score.groups, plan.by, plan.confidence_level, lang))
            if score.group_comparison is not None:
                blocks += comparison_blocks(score.group_comparison, lang)
            yield Section("groups", terms.SCORE_BY(lang, score=score.name, column=plan.by), blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        yield _SAY_GROUPS(lang, column=analysis.plan.by)
        for score in analysis.scores:
            yield from comparison_methods(
                _SAY_GROUPS_COMPARED, score.group_comparison, analysis.plan, lang
            )

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        return {
            "groups": rows_of(score.groups),
            "group_comparison": comparison_record(score.group_comparison),
        }

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        if kind == "forest" or (
            kind == "roc" and any(each.group_curves for each in planner.scores)
        ):
            return [plot for score in planner.scores for plot in _plots(score, planner, kind)]
        return plots


def _plots(score: ScoreResult, planner: StudyPlots, kind: str) -> list[Plot]:
    from rocwise.output.figures.forest import OVERALL, table_rows

    assert score.groups is not None
    plan = planner.analysis.plan
    if kind == "forest":
        rows = table_rows(score.groups, plan.confidence_level)
        return [planner.forest_within(score, plan.by, rows, OVERALL)]
    rows = [row for row in table_rows(score.groups) if not math.isnan(row.value)]
    if not score.group_curves:
        return [planner.curves([score])]
    return planner.curves_within(score, plan.by, score.group_curves, rows)


def _why_not_compared(key: Key, work: Work) -> Note | None:
    plan, table = work.plan, work.table
    if (column := table.identifier_across_groups) is not None:
        option = shlex.join(["--cluster", column])
        return GROUPS_SHARE_SUBJECTS.of(column=column, by=plan.by, option=option)
    if len(key.names) > MOST_GROUPS_COMPARED:
        return TOO_MANY_GROUPS.of(most=MOST_GROUPS_COMPARED)
    if (clusters := work.design["cluster"]) is not None:
        home = clusters.copy()
        home[clusters] = key.codes
        if (home[clusters] != key.codes).any():
            return GROUPS_SHARE_CLUSTERS
    return None


def _groups(score: ScoreResult, work: Work, key: Key, compares: bool) -> dict[str, Any]:
    from dataclasses import replace

    import numpy as np

    from rocwise.stats.notes import is_reversed

    plan, rows = work.plan, work.arguments(score.name)
    level = plan.confidence_level
    found = rw.roc_auc_by(**rows, by=key.codes, confidence_level=level, method=plan.auc_method)
    curves: dict[str, RocCurve] = {}
    if len(key.names) <= MOST_GROUPS_COMPARED:
        for code in (~np.isnan(found.auc)).nonzero()[0].tolist():
            at = (key.codes == code).nonzero()[0]
            own: Any = {name: v[at] if isinstance(v, np.ndarray) else v for name, v in rows.items()}
            curves[key.names[code]] = replace(rw.roc(**own), pos_label=score.positive)
    results = {"groups": _with_every_label(found, key, level), "group_curves": curves}
    # A group too small for a variance would leave the test of all the others undefined.
    testable = {key.names[code] for code in (~np.isnan(found.se)).nonzero()[0].tolist()}
    tested = {name: curve for name, curve in curves.items() if name in testable}
    if not compares or len(tested) < 2 or score.is_reversed:
        return results
    # A reversed group stays in the test: a score that fails in one is what it is meant to find.
    notes = tuple(
        REVERSED_IN_GROUP.of(by=plan.by, group=name, auc=curve.auc)
        for name, curve in tested.items()
        if is_reversed(curve)
    )
    method: Any = "delong" if plan.interval == "delong" else None
    comparison = rw.compare_independent(tested, confidence_level=level, method=method)
    return results | {"notes": score.notes + notes, "group_comparison": comparison}


def _with_every_label(found: Columns, key: Key, level: float) -> Columns:
    """The table under the groups' names, with those that have no row left, and what each lost."""
    import numpy as np

    from rocwise.engine.inputs.sample import Roster
    from rocwise.stats.designs.groups import listed_in_full

    present = set(key.names)
    roster = Roster(
        np.array(list(key.omitted), object),
        np.array(list(key.omitted.values())),
        np.array([name in present for name in key.omitted]),
    )
    columns = {name: found[name] for name in found if name not in ("group", "confidence_level")}
    return rw.Columns(listed_in_full(columns, roster, level) | {"n_omitted": roster.n_omitted})


def subset_table(table: Columns, column: str, level: float | None, lang: Lang) -> Iterator[Block]:
    """A row for each group or fold, with its interval if a level is given."""
    names, *limits, positives, negatives, reasons = (
        table[name][:MOST_ROWS].tolist()
        for name in (table.names[0], "auc", "low", "high", "n_positive", "n_negative", "reason")
    )
    aucs = list(map(Limits, *limits))
    header = [column, terms.POSITIVE(lang), terms.NEGATIVE(lang), terms.AUC(lang)]
    rows = [
        [name, formats.count(m), formats.count(n), formats.value(auc), formats.span(auc, lang)]
        for name, m, n, auc in zip(names, positives, negatives, aucs, strict=True)
    ]
    if "n_omitted" in table.names and table.n_omitted.any():
        header.insert(3, say(lang, "Left out"))
        for row, count in zip(rows, table.n_omitted[:MOST_ROWS].tolist(), strict=True):
            row.insert(3, formats.count(count))
    if level is None:
        yield Table(header, [row[:-1] for row in rows])
    else:
        yield Table([*header, formats.level(level, lang)], rows, aucs=aucs)
        yield from why_undefined(zip(names, reasons, strict=True), lang)
    yield from abridged(len(table) - len(rows), "--json", lang)
