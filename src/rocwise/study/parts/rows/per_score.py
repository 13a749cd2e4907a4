"""Each score on all the rows that have it, and their comparison on the rows that have them all."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import rocwise as rw
from rocwise.errors import InputError
from rocwise.message import Lang, Message, Note, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.options import DESIGN, Option, refuse_other_designs
from rocwise.study.paper import flow
from rocwise.study.part import Part, Record
from rocwise.study.parts.comparisons import lead_of
from rocwise.study.present.shared import (
    best_first,
    class_name,
    class_names,
    holm_p,
    size,
    some,
)

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Plot, ScoreResult, StudyPlots, Work
    from rocwise.tables import BinaryTable


_MOST_IN_FLOW = 8

NO_COMMON_ROWS = Note(
    "no_common_rows",
    "The scores were not compared: the rows that have them all do not hold both classes. To "
    "compare some, name only those.",
)
_OWN_BEST = Message(
    "For telling {positive} from {negative}, with each score on its own rows, {score} has the "
    "highest AUC: {auc}, n = {n:,}."
)
_COMMON_BEST = Message(
    "On the rows that have every score (n = {n:,}), {best} has {first} and {other} {second} ({p})."
)
_DIFFER = Message(
    "Each score's AUC and cut-off come from its own rows, and the comparisons from the rows that "
    "have every score, so a difference there is not that of the AUCs on their own rows."
)
_RESULT = Message(
    "Values were available for {sizes}; {n:,} rows had them all, and were used to compare them."
)
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_OWN = Message("Each score was evaluated on all the rows that had a value for it: {sizes}.")
_SAY_COMMON = Message(
    "Comparisons between scores used only the rows that had every score (n = {n:,})."
)
_SIZE = Message("{score} (n = {n:,})")


class PerScore(Part):
    asked_by = ("per_score",)
    options = (
        Option("per_score", DESIGN, "",
               Message("use each score's own complete rows; compare on the common ones"),
               agrees=refuse_other_designs),
    )  # fmt: skip

    def start(self, work: Work) -> None:
        import numpy as np

        from rocwise import tables

        whole = self._whole = work.table
        if not whole.rows.unscored:
            return
        work.account["class_sizes"] = work.class_sizes()
        work.table = tables.subset(whole, ~np.any(list(whole.unscored.values()), axis=0))
        if work.table.is_positive.all() or not work.table.is_positive.any():
            work.compares = False
            work.notes.append(NO_COMMON_ROWS)

    def run(self, work: Work) -> None:
        """The comparison has its curves by now, and the scores' results take their own."""
        from dataclasses import replace

        whole = vars(self).pop("_whole")
        if not whole.rows.unscored:
            return
        censored: Record = {}
        work.curves = []
        for name in work.plan.scores:
            with work.about(name):
                own = _own_rows(whole, name)
            curve = rw.roc(**work.on(own).arguments(name))
            work.curves.append((curve, whole.positive, whole.negative))
            censored |= own.censored
        work.table = replace(work.table, censored=censored)

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        if not analysis.rows.unscored or analysis.reversals:
            return ""
        plan, best = analysis.plan, best_first(analysis.scores)[0]
        auc, classes = formats.quoted(best.auc, lang), class_names(plan, best)
        lead = _OWN_BEST(lang, score=best.name, n=size(best.curve), auc=auc, **classes)
        is_alone = sum(score.auc.value == best.auc.value for score in analysis.scores) == 1
        return sentences([lead, _on_common_rows(analysis, lang)], lang) if is_alone else ""

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        if not analysis.rows.unscored:
            return
        found = analysis.comparison
        header = [
            terms.SCORE(lang),
            "n",
            terms.POSITIVE(lang),
            terms.NEGATIVE(lang),
            terms.AUC(lang),
        ]
        own = [_line(score.name, score.curve) for score in analysis.scores]
        blocks: list[Block] = [Table(header, own, caption=say(lang, "Those with that score"))]
        if found is not None:
            common = [_line(name, curve) for name, curve in found.curves.items()]
            blocks.append(Table(header, common, caption=say(lang, "Those with every score")))
            blocks.append(Paragraph(_DIFFER(lang), "aside"))
        yield Section("per_score", say(lang, "Rows for each score"), blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if analysis.rows.unscored:
            yield _SAY_OWN(lang, sizes=_sizes(analysis, lang))
            if analysis.comparison is not None:
                yield _SAY_COMMON(lang, n=size(_common(analysis)))

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if analysis.rows.unscored and analysis.comparison is not None:
            yield _RESULT(lang, sizes=_sizes(analysis, lang), n=size(_common(analysis)))

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        analysis = planner.analysis
        return (
            [_flow(analysis, planner.lang)] if kind == "flow" and analysis.rows.unscored else plots
        )

    def record(self, analysis: Analysis) -> Record:
        if analysis.comparison is None:
            return {"common_rows": None}
        curve = _common(analysis)
        sizes = {"n": size(curve), "n_positive": curve.n_positive, "n_negative": curve.n_negative}
        return {"common_rows": sizes | {"aucs": dict(analysis.comparison.values)}}

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        lacking = [each.rows for each in analysis.rows.unscored if each.column == score.name]
        return {"n": size(score.curve), "n_missing": sum(map(len, lacking))}


def _flow(analysis: Analysis, lang: Lang) -> Plot:
    """Under each class, how many of its rows have each score."""
    from rocwise.output.figures.drawings.flow import Box

    boxes = []
    for at, (label, n) in enumerate(analysis.classes.items()):
        sizes = {score.name: score.curve.tally.class_sizes[at] for score in analysis.scores}
        lines = [say(lang, "{score}: {n:,} with a value", score=k, n=m) for k, m in sizes.items()]
        below = [Box(lines)] if len(lines) <= _MOST_IN_FLOW else []
        boxes.append(flow.counted(class_name(analysis.plan, label), n, below))
    return flow.flow_plot(analysis, lang, boxes)


def _own_rows(whole: BinaryTable, name: str) -> BinaryTable:
    from dataclasses import replace

    from rocwise import tables
    from rocwise.tables.spelling import quoted

    alone = {field: {name: getattr(whole, field)[name]} for field in ("scores", "censored")}
    own = replace(whole, unscored={}, **alone)  # type: ignore[arg-type]
    own = tables.subset(own, ~whole.unscored[name]) if name in whole.unscored else own
    if own.is_positive.all() or not own.is_positive.any():
        raise InputError(
            "No row of the class {label} has this score. Leave the score out.",
            label=quoted(whole.negative if own.is_positive.any() else whole.positive),
        )
    return own


def _sizes(analysis: Analysis, lang: Lang) -> str:
    return some([_SIZE(lang, score=s.name, n=size(s.curve)) for s in analysis.scores], lang)


def _common(analysis: Analysis) -> rw.RocCurve:
    assert analysis.comparison is not None
    return next(iter(analysis.comparison.curves.values()))


def _line(name: str, curve: rw.RocCurve) -> list[str]:
    sizes = (size(curve), curve.n_positive, curve.n_negative)
    return [name, *map(formats.count, sizes), formats.decimal(curve.auc)]


def _on_common_rows(analysis: Analysis, lang: Lang) -> str:
    """The two that lead there, which need not be those that lead on their own rows."""
    if (found := analysis.comparison) is None:
        return ""
    ranked = sorted(analysis.scores, key=lambda score: -found.values[score.name])
    if (gap := lead_of(found, ranked)) is None:
        return ""
    best, other = gap.first, gap.second
    return _COMMON_BEST(
        lang, n=size(_common(analysis)), best=best, other=other,
        first=formats.decimal(found.values[best]), second=formats.decimal(found.values[other]),
        p=holm_p(gap, len(found.pairs) > 1, lang),
    )  # fmt: skip
