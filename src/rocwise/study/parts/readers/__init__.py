"""Several readers' ratings of the same cases: in one modality or many, or against a model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rocwise.checks import needs
from rocwise.errors import InputError
from rocwise.message import Lang, Message
from rocwise.output.document import Block, Section
from rocwise.study.options import DESIGN, Option, no_resampling, only_with
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.readers import prose, tables
from rocwise.study.parts.readers.view import View
from rocwise.study.present.shared import (
    estimate_record,
    fields,
    pair_record,
    rows_of,
)

if TYPE_CHECKING:
    from rocwise.output.series import Series
    from rocwise.stats.readers.study import ReaderStudy
    from rocwise.study.part import Analysis, Plan, Plot, StudyPlots, Work


_check_others = only_with(
    "truth", "positive", "negative", "negative_rest", "scores", "lower", "case", "modality",
    "model", "interval", "confidence_level", "cutoff",
)  # fmt: skip


def _check_plan(option: str, plan: Plan) -> None:
    if plan.case is None:
        raise needs(option, "case")
    _check_others(option, plan)
    no_resampling(option, plan)
    if plan.cutoff:
        _check_cutoffs(plan)


def _check_cutoffs(plan: Plan) -> None:
    from rocwise.study.parts.cutoffs.choice import every_request

    if any(len(own) > 1 or "threshold" not in own[0].arguments for own in every_request(plan)):
        raise InputError(
            "A reader study chooses no cut-off. Give {@cutoff} one fixed value for each score, "
            "such as the lowest rating that counts as positive."
        )


class Readers(Part):
    asked_by = ("reader",)
    stands_alone = True
    unit = "reading"
    calls: ReaderStudy | None = None
    options = (
        Option("reader", DESIGN, "COL", Message("who rated each row, in a reader study"),
               agrees=_check_plan, role="groups"),
        Option("case", DESIGN, "COL", Message("the case that was rated"), needs="reader",
               role="identifiers"),
        Option("modality", DESIGN, "COL", Message("the ways of reading, to compare"),
               needs="reader", role="groups"),
        Option("model", DESIGN, "NAME", Message("the reader who is a model, not a person"),
               needs="reader"),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        from rocwise.study.parts.readers.analysis import analyse, at_cutoffs

        analyse(work)
        if work.plan.cutoff:
            self.calls = at_cutoffs(work)

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        return prose.headline(View(analysis, lang))

    def summary(self, analysis: Analysis, lang: Lang) -> Iterable[Block]:
        return tables.means(View(analysis, lang))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        view = View(analysis, lang)
        yield from tables.comparison(view)
        yield from tables.each_reader(view)
        if self.calls:
            yield from tables.at_cutoffs(View(analysis, lang, self.calls))

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        yield from prose.methods(View(analysis, lang))
        if self.calls:
            yield from prose.methods_at_cutoffs(View(analysis, lang, self.calls))

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        yield from prose.results(View(analysis, lang))
        if self.calls:
            yield from prose.results_at_cutoffs(View(analysis, lang, self.calls))

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        return [*exhibits, prose.exhibit(View(analysis, lang))]

    def record(self, analysis: Analysis) -> Record:
        calls = self.calls and _record(View(analysis, "en", self.calls))
        return {"readers": _record(View(analysis, "en")) | {"at_cutoff": calls}}

    def series(self, analysis: Analysis, lang: Lang) -> Iterable[Series]:
        from rocwise.study.parts.readers.curves import series

        return series(View(analysis, lang))

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.study.parts.readers.plots import plots_of

        return plots_of(View(planner.analysis, planner.lang), planner, kind)


def _record(view: View) -> Record:
    study, plan = view.study, view.plan
    modalities = [
        {
            **fields(arm, "name", "column", "is_model", "is_calls"),
            "auc": estimate_record(study.auc(arm.name)),
            "df": df,
            **{
                rate: estimate_record(study.rate(rate, arm.name) if arm.is_calls else None)
                for rate in ("sensitivity", "specificity")
            },
        }
        for arm, df in zip(view.arms, study.modalities.df.tolist(), strict=True)
    ]
    pairs = [
        {"measure": measure, **pair_record(pair)}
        for a, b in view.pairs
        for measure, pair in view.differences(a, b).items()
    ]
    return {
        "columns": fields(plan, "reader", "case", "modality"),
        **fields(study, "n_readers", "n_positive", "n_negative"),
        "modalities": modalities,
        "pairs": pairs,
        "overall": fields(study.overall) if len(view.arms) > 1 else None,
        "each_reader": rows_of(study.readers),
    }
