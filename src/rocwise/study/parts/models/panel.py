"""The scores combined in one logistic model.

The panel is never one of the study's scores, whose other parts would take its fitted values for
measurements: they would test them by DeLong's method, and quote their apparent accuracy.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import rocwise as rw
from rocwise.checks import check_share
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Section
from rocwise.study.options import CUTOFF, DESIGN, Option, only_with_designs, share
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.cutoffs.tables import MAIN
from rocwise.study.parts.models import panel_tables as tables
from rocwise.study.parts.models import panel_text as text
from rocwise.study.parts.models.calibration import calibration_exhibit
from rocwise.study.parts.models.columns import NOT_WITH, codings, columns_of, own_interval
from rocwise.study.parts.models.panel_text import IN_VALIDATION, PANEL
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.output.series import Series
    from rocwise.study.part import Analysis, Plan, Plot, StudyPlots, Work
    from rocwise.study.parts.models.frozen import Call, Validation

_CALIBRATION = "panel-calibration"
# The panel's figure holds the markers' curves too.
_REPLACED = ("roc", "forest")
_REMARK = Message(
    "The panel's curve and its rates are those of the rows that it was fitted to, and flatter it. "
    "Its AUC is the corrected one."
)
_LEGEND = Message(
    "The panel's curve is that of the rows to which it was fitted, and its area is the apparent "
    "AUC; the corrected AUC estimates its performance on new rows."
)
_LEGEND_OF_COHORTS = Message(
    "In the derivation cohort the panel's curve is that of the rows to which it was fitted, and "
    "its area is the apparent AUC. In the validation cohort it is that of the frozen panel."
)
_FITS = only_with_designs("combine", "base", "correction", "validate")


def _needs_a_panel(option: str, plan: Plan) -> None:
    from rocwise.checks import needs

    if not plan.given.keys() & set(Combined.asked_by):
        raise needs(option, "combine")


class Combined(Part):
    """A panel, with its cut-offs.

    Attributes:
        coefficients: As the formula gives them.
        codings: What numbers stood for cells that were not plain numbers.
    """

    asked_by = ("combine", "base")
    plot_kinds = ("panel", _CALIBRATION)
    default_plot = "panel"
    spans_cohorts = True
    options = (
        Option("combine", DESIGN, "", Message("combine the scores by logistic regression"),
               agrees=_FITS, excludes=(*NOT_WITH, "guarantee")),
        Option("base", DESIGN, "COL",
               Message("combine, and test what the scores add to this column; repeat for more"),
               repeats=True, agrees=_FITS, excludes=(*NOT_WITH, "guarantee"), role="covariates"),
        Option("correction", DESIGN, "METHOD",
               Message("of the panel's optimism: cross-validation (default) or harrell"),
               choices=("cross-validation", "harrell"), agrees=_needs_a_panel),
        Option("panel_cutoff", CUTOFF, "P", Message("the panel's probability, fixed beforehand"),
               share, check=check_share, agrees=_needs_a_panel),
    )  # fmt: skip
    panel: rw.Panel
    auc: rw.AucEstimate
    calls: tuple[Call, ...]
    coefficients: tuple[float, ...]
    codings: tuple[Note, ...]
    validation: Validation | None = None

    def run(self, work: Work) -> None:
        from rocwise.study.parts.models import frozen
        from rocwise.tables.spelling import name_key

        plan, table = work.plan, work.table
        # A column of the base that is also a score goes by the score's spelling.
        spelt = {name_key(name): name for name in (*plan.base, *plan.scores)}
        base = [*dict.fromkeys(spelt[name_key(name)] for name in plan.base)]
        columns = columns_of(table, spelt.values())
        fit = partial(
            rw.combine, table.is_positive, method=plan.correction or "cross-validation",
            n_resamples=plan.resamples or None, rng=plan.seed,
            confidence_level=plan.confidence_level,
        )  # fmt: skip
        self.panel = panel = fit(columns, base=base)
        with work.about(PANEL.text):
            self.auc, self.calls = panel.auc_ci(), frozen.calls_of(panel, plan)
        self.coefficients = frozen.short_coefficients(panel, self.calls, columns)
        self.codings = tuple(codings(table, panel.levels))
        work.notes += [*panel.notes, *own_interval(plan)]
        if work.held_out is not None:
            kept = {name: columns[name] for name in base if name in panel.levels}
            models = [panel, *([fit(kept)] if kept else [])]
            self.validation = frozen.validated(PANEL.text, models, self.calls, work.held_out, plan)

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        return text.headline(self, analysis, lang)

    def summary(self, analysis: Analysis, lang: Lang) -> Iterable[Block]:
        return tables.summary(self, analysis, lang)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterable[Section]:
        return tables.sections(self, analysis, lang)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterable[str]:
        return text.methods(self, analysis, lang)

    def results(self, analysis: Analysis, lang: Lang) -> Iterable[str]:
        return text.results(self, analysis, lang)

    def record(self, analysis: Analysis) -> Record:
        panel, added = self.panel, self.panel.added_value
        found = {
            "columns": [*panel.levels],
            "auc": shared.estimate_record(self.auc),
            **shared.fields(panel, "apparent_auc", "optimism", "method", "n_resamples", "n_folds"),
            "is_penalized": panel.is_penalized,
            "coefficients": shared.rows_of(panel.coefficients),
            "formula": tables.formula(self),
            "added_value": added and added.to_dict(),
            **{call.role: _call_record(call) for call in self.calls},
            "validation": self.validation and _validation_record(self.validation, self.calls),
        }
        return {"panel": found}

    def series(self, analysis: Analysis, lang: Lang) -> Iterator[Series]:
        from dataclasses import replace

        from rocwise.output.series import Series

        curve, call = self.panel.curve, self.calls[0]
        classes = shared.class_names(analysis.plan, analysis.scores[0])
        fitted = Series(
            title=PANEL(lang), score=say(lang, "the panel's probability"), curve=curve,
            auc=self.auc, positive=classes["positive"], negative=classes["negative"],
            average_precision=curve.average_precision, cutoff=call.accuracy.apparent,
            cutoff_text="" if call.threshold is None else formats.threshold(call.threshold),
            is_pooled=True, remark=_REMARK(lang),  # Its area is not `auc`, and it has no band.
        )  # fmt: skip
        yield fitted
        if (held := self.validation) is not None:
            yield replace(
                fitted, title=shared.WITHIN(lang, name=PANEL, cohort=shared.VALIDATION_COHORT),
                curve=held.curve, auc=held.auc, average_precision=held.curve.average_precision,
                cutoff=held.points[0], is_pooled=False, remark="",
            )  # fmt: skip

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        level = formats.share(analysis.plan.confidence_level)
        legend = [
            _LEGEND(lang) if self.validation is None else _LEGEND_OF_COHORTS(lang),
            terms.AUCS_IN_KEY(lang, level=level),
        ]
        if len(analysis.scores) > tables.MOST_DRAWN:
            legend.append(terms.BEST_SHOWN(lang, n=tables.MOST_DRAWN))
        title = say(lang, "ROC curves of the panel and of its markers alone")
        methods = [said for each in exhibits if each.kind == "roc" for said in each.methods[:1]]
        own = [Exhibit("panel", title, legend, methods)]
        if self.validation is not None:
            name = IN_VALIDATION(lang, name=say(lang, "the panel"))
            own.append(calibration_exhibit(_CALIBRATION, name, [self.validation.calibration], lang))
        at = next((at for at, each in enumerate(exhibits) if each.kind in _REPLACED), len(exhibits))
        return [*exhibits[:at], *own, *exhibits[at + 1 :]]

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.study.parts.models import panel_plots

        if kind == "panel" or (kind == "roc" and not planner.band):
            return [panel_plots.curves(self, planner)]
        if kind == "forest":
            return [panel_plots.forest(self, planner)]
        return panel_plots.calibration(self, planner) if kind == _CALIBRATION else plots


def _rates(source: Any) -> Record:
    return {name: shared.estimate_record(getattr(source, name)) for name in MAIN}


def _point_record(point: rw.OperatingPoint) -> Record:
    return shared.fields(point, *terms.CELLS) | _rates(point)


def _call_record(call: Call) -> Record:
    point = call.accuracy.apparent
    return {
        "threshold": call.threshold, "direction": "higher", "inclusive": True,
        "rule": {"code": point.rule.code, **point.rule.values},
        "corrected": _rates(call.accuracy), "apparent": _point_record(point),
    }  # fmt: skip


def _validation_record(held: Validation, calls: Iterable[Call]) -> Record:
    return {
        **shared.fields(held.curve, "n_positive", "n_negative"),
        "auc": shared.estimate_record(held.auc),
        **{call.role: _point_record(own) for call, own in zip(calls, held.points, strict=True)},
        "calibration": held.calibration.record(),
        "base_auc": shared.estimate_record(held.base_auc),
        "gain": held.gain and held.gain.to_dict(),
    }
