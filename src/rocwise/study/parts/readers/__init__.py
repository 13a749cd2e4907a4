"""Several readers' ratings of the same cases: in one modality or many, or against a model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rocwise.checks import needs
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
    from rocwise.study.part import Analysis, Plan, Plot, StudyPlots, Work


_check_others = only_with(
    "truth", "positive", "negative", "negative_rest", "scores", "lower", "case", "modality",
    "model", "interval", "confidence_level",
)  # fmt: skip


def _check_plan(option: str, plan: Plan) -> None:
    if plan.case is None:
        raise needs(option, "case")
    _check_others(option, plan)
    no_resampling(option, plan)


class Readers(Part):
    asked_by = ("reader",)
    stands_alone = True
    unit = "reading"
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
        from rocwise.study.parts.readers.analysis import analyse

        analyse(work)

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        return prose.headline(View(analysis, lang))

    def summary(self, analysis: Analysis, lang: Lang) -> Iterable[Block]:
        return tables.means(View(analysis, lang))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        view = View(analysis, lang)
        yield from tables.comparison(view)
        yield from tables.each_reader(view)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterable[str]:
        return prose.methods(View(analysis, lang))

    def results(self, analysis: Analysis, lang: Lang) -> Iterable[str]:
        return prose.results(View(analysis, lang))

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        return [*exhibits, prose.exhibit(View(analysis, lang))]

    def record(self, analysis: Analysis) -> Record:
        view = View(analysis, "en")
        study, plan = view.study, analysis.plan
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
        found = {
            "columns": fields(plan, "reader", "case", "modality"),
            **fields(study, "n_readers", "n_positive", "n_negative"),
            "modalities": modalities,
            "pairs": pairs,
            "overall": fields(study.overall) if len(view.arms) > 1 else None,
            "each_reader": rows_of(study.readers),
        }
        return {"readers": found}

    def series(self, analysis: Analysis, lang: Lang) -> Iterable[Series]:
        from rocwise.study.parts.readers.curves import series

        return series(View(analysis, lang))

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.study.parts.readers.plots import plots_of

        return plots_of(View(planner.analysis, planner.lang), planner, kind)
