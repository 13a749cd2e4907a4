"""A panel's figures."""

from functools import partial
from typing import TYPE_CHECKING

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.output.figures.probabilities import draw_calibration
from rocwise.output.figures.roc_plot import draw_roc
from rocwise.output.figures.traces import Trace, area_text
from rocwise.study.parts.models.panel_tables import APPARENT, CORRECTED, MOST_DRAWN
from rocwise.study.parts.models.panel_text import PANEL
from rocwise.study.parts.rows.side_by_side import DERIVATION, VALIDATION
from rocwise.study.present.plots import Plot, StudyPlots
from rocwise.study.results import Analysis

if TYPE_CHECKING:
    from rocwise.study.parts.models.panel import Combined


def curves(found: "Combined", planner: StudyPlots) -> list[Plot]:
    """The panel's curve over those of its best markers, in each cohort."""
    if planner.band:
        raise InputError(
            "A band would take the panel's fitted values for measurements. Leave it out, or draw "
            "the markers alone with {@kind:roc}."
        )
    lang, panel = planner.lang, found.panel
    best = sorted(planner.scores, key=lambda score: -score.auc.value)[:MOST_DRAWN]

    def plot(first: Trace, cohort: Analysis, title: Message | None) -> Plot:
        markers = (cohort[each.name] for each in best)
        traces = [first, *(Trace(curve=own.curve, name=own.name, area=own.auc) for own in markers)]
        draw = partial(draw_roc, traces=traces, log_fpr=planner.log_fpr)
        return Plot(draw, best, None if title is None else title(lang))

    facts = [
        area_text(APPARENT(lang), panel.apparent_auc, lang),
        area_text(CORRECTED(lang), found.auc, lang),
    ]
    fitted, held = Trace(curve=panel.curve, name=PANEL(lang), facts=facts), found.validation
    if held is None or planner.analysis.validation is None:
        return [plot(fitted, planner.analysis, None)]
    frozen = Trace(curve=held.curve, name=PANEL(lang), area=held.auc)
    return [
        plot(fitted, planner.analysis, DERIVATION),
        plot(frozen, planner.analysis.validation, VALIDATION),
    ]


def calibration(found: "Combined", planner: StudyPlots) -> Plot:
    if found.validation is None:
        raise InputError(
            "A logistic model always looks calibrated on the rows that it was fitted to. To draw "
            "the panel's calibration, hold some rows out with {@validate:=}."
        )
    traces = [Trace(curve=found.validation.curve, name=PANEL(planner.lang))]
    draw = partial(draw_calibration, traces=traces, level=found.auc.confidence_level)
    return Plot(draw, planner.scores, VALIDATION(planner.lang))
