"""A panel in tables: beside its markers, term by term, and at its cut-offs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.figures.chart import chart
from rocwise.study.parts.cutoffs.tables import EACH_COHORTS_OWN, FIXED, MAIN, MEASURES
from rocwise.study.parts.models import panel_text as text
from rocwise.study.parts.models.calibration import calibration_blocks
from rocwise.study.parts.models.columns import references
from rocwise.study.parts.models.panel_text import PANEL
from rocwise.study.parts.rows.side_by_side import VALIDATION
from rocwise.study.present import shared
from rocwise.study.present.summary import Line, answer_table, line_of

if TYPE_CHECKING:
    from rocwise.study.part import Analysis
    from rocwise.study.parts.models.frozen import Call, Validation
    from rocwise.study.parts.models.panel import Combined

APPARENT, CORRECTED = Message("Apparent AUC"), Message("Corrected AUC")
MOST_DRAWN = 5
_TITLES = {
    "cutoff": Message("Cut-off for the panel: {cutoff}"),
    "rule_out": Message("Rule-out cut-off for the panel: {cutoff}"),
    "rule_in": Message("Rule-in cut-off for the panel: {cutoff}"),
}
_BASE = Message("Base model")
_ALONE = Message(
    "The panel's figures are corrected for optimism. Each marker's rates are those at its own "
    "cut-off, uncorrected."
)
_OF_DERIVATION = Message("All but the line for validation are from the derivation cohort.")
_FLATTERS = Message(
    "A model flatters the rows that it was fitted to. The corrected AUC is the one to expect on "
    "new rows like these."
)
_ADDED = Message(
    "Adding {added} to the base model ({base}) changes the corrected AUC by {gain}; likelihood "
    "ratio {test}."
)
_BY_BOOTSTRAP = Message("That p-value is a parametric bootstrap's; the χ² distribution gives {p}.")
_HELD_OUT_GAIN = Message("In the validation cohort the panel less the base model is {gain}, {p}.")
_PER_UNIT = Message("An odds ratio is for one unit more, with the other terms held fixed.")
_FORMULA = Message(
    "The probability of {positive} is 1 / (1 + exp(−L)), where {formula}. These digits reproduce "
    "the call for every row that was fitted."
)
_INDICATOR = Message("A term in brackets is 1 if it holds, and 0 if not.")
_OWN_MIX = Message("That probability holds where the classes are mixed as they are here.")
_CHOSEN = Message("Chosen for {rule}, on the rows that fitted the model.")
_CORRECTION = Message(
    "The apparent values are those of the rows that fitted the model, and flatter it. The "
    "corrected ones are those to expect on new rows."
)
_PREDICTIVE = Message("Predictive values are for a prevalence of {share}.")


def summary(found: Combined, analysis: Analysis, lang: Lang) -> list[Block]:
    """The answer's table: the panel, then each marker alone."""
    call, held, test = found.calls[0], found.validation, text.tested(found)
    rule = text.cutoff_rule(call, lang)
    lines = [Line([PANEL(lang)], found.auc, _at(rule, call.accuracy))]
    if held is not None:
        lines.append(Line([say(lang, "Panel, validation")], held.auc, _at(rule, held.points[0])))
    if test is not None:
        lines.append(Line([_BASE(lang)], test.base_auc))
    lines += [line_of(score, lang) for score in analysis.scores]
    return [
        answer_table([terms.SCORE(lang)], lines, found.auc.confidence_level, lang),
        Paragraph(sentences([_ALONE(lang), _OF_DERIVATION(lang) if held else ""], lang), "aside"),
    ]


def _at(rule: str, source: Any) -> list[str]:
    return [
        rule,
        *(formats.percent(rate.value) for rate in (source.sensitivity, source.specificity)),
    ]


def sections(found: Combined, analysis: Analysis, lang: Lang) -> Iterator[Section]:
    yield Section("panel", say(lang, "The panel's AUC"), [*_aucs(found, lang)])
    yield Section("formula", say(lang, "The panel's formula"), _terms(found, analysis, lang))
    held = found.validation
    for at, call in enumerate(found.calls):
        cutoff = text.PROBABILITY(lang, rule=text.cutoff_rule(call, lang))
        if call.role == "rule_out" and call.threshold is not None:
            below = formats.rule(call.threshold, "lower", lang, inclusive=False)
            cutoff = text.PROBABILITY(lang, rule=below)
        blocks = _accuracy(call, held and held.points[at], found, lang)
        yield Section("panel-cutoff", _TITLES[call.role](lang, cutoff=cutoff), blocks)
    if held is not None:
        title = say(lang, "Calibration of the panel in the validation cohort")
        blocks = calibration_blocks([held.calibration._replace(name=PANEL(lang))], analysis, lang)
        figure = chart(analysis, title, lang=lang, kind="panel-calibration")
        yield Section("panel-calibration", title, [*blocks, figure])


def _aucs(found: Combined, lang: Lang) -> Iterator[Block]:
    test, held, level = text.tested(found), found.validation, found.auc.confidence_level
    lines: list[Any] = [(PANEL, found.panel.apparent_auc, found.auc, held and held.auc)]
    if test is not None:
        lines.append((_BASE, test.base_apparent_auc, test.base_auc, held and held.base_auc))
    header = [say(lang, "Model"), APPARENT(lang), formats.with_level(CORRECTED, level, lang)]
    rows = [
        [name(lang), formats.decimal(apparent)]
        + [
            formats.estimate(auc, lang) if auc else formats.UNDEFINED
            for auc in aucs[: 1 + bool(held)]
        ]
        for name, apparent, *aucs in lines
    ]
    yield Table([*header, formats.with_level(VALIDATION, level, lang)] if held else header, rows)
    if test is not None:
        said = [_ADDED(lang, **text.about_added(found, test, lang))]
        if test.n_resamples:
            said.append(_BY_BOOTSTRAP(lang, p=shared.p_equals(test.chi2_pvalue)))
        yield Paragraph(sentences([*said, _held_out_gain(held, lang)], lang))
    yield Paragraph(_FLATTERS(lang), "aside")


def _held_out_gain(held: Validation | None, lang: Lang) -> str:
    if held is None or (gain := held.gain) is None or math.isnan(gain.pvalue):
        return ""
    p = shared.p_equals(gain.pvalue, gain.pvalue_is_bound)
    return _HELD_OUT_GAIN(lang, gain=formats.quoted(gain, lang), p=p)


def formula(found: Combined) -> str:
    """Such as "L = −3.1 + 0.42 × crp − 0.9 × [sex = M]"."""
    (intercept, *slopes), parts = found.coefficients, []
    for value, (column, level) in zip(slopes, found.panel.terms, strict=True):
        name = column if level is None else f"[{column} = {level}]"
        parts.append(f"{'−' if value < 0 else '+'} {formats.threshold(abs(value))} × {name}")
    sign = "−" if intercept < 0 else ""
    return " ".join([f"L = {sign}{formats.threshold(abs(intercept))}", *parts])


def _terms(found: Combined, analysis: Analysis, lang: Lang) -> list[Block]:
    panel, table = found.panel, found.panel.coefficients
    rows = [[say(lang, "Intercept"), formats.threshold(found.coefficients[0]), "", ""]]
    for at, (column, level) in enumerate(panel.terms, 1):
        ratio = shared.Limits(table.odds_ratio[at], table.low[at], table.high[at])
        cells = [formats.estimate(ratio, lang, _odds_ratio), formats.pvalue(table.pvalue[at])]
        name = column if level is None else f"{column} = {level}"
        rows.append([name, formats.threshold(found.coefficients[at]), *cells])
    ratios = formats.with_level(Message("Odds ratio"), panel.confidence_level, lang)
    positive = shared.class_name(analysis.plan, analysis.scores[0].positive)
    labelled = references(panel.levels, lang)
    codings = [each(lang) for each in found.codings]
    said = [_PER_UNIT(lang), *labelled, *([_INDICATOR(lang)] if labelled else []), *codings]
    return [
        Table([say(lang, "Term"), say(lang, "Coefficient"), ratios, "p"], rows),
        Paragraph(_FORMULA(lang, positive=positive, formula=formula(found))),
        Paragraph(sentences([*said, _OWN_MIX(lang)], lang), "aside"),
    ]


def _odds_ratio(value: float, digits: int) -> str:
    """For one unit of a marker it can be very near to 1, or very far from it."""
    if 0.5 < value < 2:
        return formats.coarse(value, digits)
    is_plain = 1e-4 < value < 1e6 or not 0 < value < math.inf
    return formats.ratio(value) if is_plain else formats.Number(f"{value:.1e}", value)


def _accuracy(call: Call, held: Any, found: Combined, lang: Lang) -> list[Block]:
    point = call.accuracy.apparent
    corrected = formats.with_level(Message("Corrected"), point.confidence_level, lang)
    header = [say(lang, "Measure"), say(lang, "Apparent"), corrected]
    rows = [
        [term(lang), style(getattr(point, name).value)]
        + [
            formats.estimate(getattr(own, name), lang, style)
            for own in (call.accuracy, held)
            if own
        ]
        for name, (term, style) in MEASURES.items()
        if name in MAIN
    ]
    how = FIXED(lang)
    if point.rule.is_chosen:
        how = _CHOSEN(lang, rule=point.rule.message)
    share = formats.percent(point.prevalence or found.panel.curve.prevalence)
    mix = (
        EACH_COHORTS_OWN(lang)
        if held and point.prevalence is None
        else _PREDICTIVE(lang, share=share)
    )
    return [
        Paragraph(how),
        Table([*header, VALIDATION(lang)] if held else header, rows),
        Paragraph(sentences([_CORRECTION(lang), mix], lang), "aside"),
    ]
