"""A panel's figures."""

from functools import partial
from typing import TYPE_CHECKING

from rocwise.errors import InputError
from rocwise.message import say
from rocwise.output.figures.drawings.forest import row_of
from rocwise.output.figures.drawings.probabilities import draw_calibration
from rocwise.output.figures.drawings.roc_plot import draw_roc
from rocwise.output.figures.traces import Trace, area_text
from rocwise.study.figures.plots import Plot, StudyPlots
from rocwise.study.parts.models.frozen import Validation
from rocwise.study.parts.models.panel_tables import APPARENT, CORRECTED, MOST_DRAWN
from rocwise.study.parts.models.panel_text import PANEL

if TYPE_CHECKING:
    from rocwise.study.parts.models.panel import Combined


def curves(found: "Combined", planner: StudyPlots) -> Plot:
    """The panel's curve over those of its best markers, which the derivation cohort ranks."""
    if planner.band:
        raise InputError(
            "A band would take the panel's fitted values for measurements. Leave it out, or draw "
            "the markers alone with {@kind:roc}."
        )
    lang, panel = planner.lang, found.panel
    chosen = planner.derivation or planner.analysis
    best = sorted(planner.scores, key=lambda score: -chosen[score.name].auc.value)[:MOST_DRAWN]
    if (held := _held_out(found, planner)) is not None:
        first = Trace(curve=held.curve, name=PANEL(lang), area=held.auc)
    else:
        areas = ((APPARENT, panel.apparent_auc), (CORRECTED, found.auc))
        facts = [area_text(term(lang), area, lang) for term, area in areas]
        first = Trace(curve=panel.curve, name=PANEL(lang), facts=facts)
    traces = [first, *(Trace(curve=own.curve, name=own.name, area=own.auc) for own in best)]
    return Plot(partial(draw_roc, traces=traces, log_fpr=planner.log_fpr), best)


def forest(found: "Combined", planner: StudyPlots) -> Plot:
    """The markers, above the panel."""
    if (held := _held_out(found, planner)) is not None:
        return planner.forest(row_of(PANEL(planner.lang), held.auc, held.curve, is_summary=True))
    name = say(planner.lang, "Panel, corrected")
    return planner.forest(row_of(name, found.auc, found.panel.curve, is_summary=True))


def calibration(found: "Combined", planner: StudyPlots) -> list[Plot]:
    if found.validation is None:
        raise InputError(
            "A logistic model always looks calibrated on the rows that it was fitted to. To draw "
            "the panel's calibration, hold some rows out with {@validate:=}."
        )
    if (held := _held_out(found, planner)) is None:
        return []
    traces = [Trace(curve=held.curve, name=PANEL(planner.lang))]
    draw = partial(draw_calibration, traces=traces, level=found.auc.confidence_level)
    return [Plot(draw, planner.scores)]


def _held_out(found: "Combined", planner: StudyPlots) -> Validation | None:
    """The frozen panel, if it is the validation cohort that is being drawn."""
    return None if planner.derivation is None else found.validation
