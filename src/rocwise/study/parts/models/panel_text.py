"""A panel in sentences: the answer, and a paper's methods and results."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats
from rocwise.output.formats import quoted
from rocwise.study.parts.cutoffs.tables import chosen_on
from rocwise.study.parts.models.calibration import (
    calibration_methods,
    calibration_result,
)
from rocwise.study.parts.models.columns import references
from rocwise.study.present import shared
from rocwise.study.present.method_names import with_method

if TYPE_CHECKING:
    from rocwise.stats.panels.added_value import AddedValue
    from rocwise.study.part import Analysis
    from rocwise.study.parts.models.frozen import Call
    from rocwise.study.parts.models.panel import Combined

PANEL = Message("Panel")
IN_VALIDATION = Message("{name} in the validation cohort")
PROBABILITY = Message("probability {rule}")

_LEAD = Message(
    "For telling {positive} from {negative}, the panel of {names} has an AUC of {auc}, corrected "
    "for optimism."
)
_VALIDATED = Message(
    "Those figures are from the derivation cohort. In the validation cohort (n = {n:,}), the "
    "frozen panel has an AUC of {auc}."
)
_BEST_ALONE = Message("The best marker alone, {score}, has {auc}.")
_ADDS = Message("{added} {n:adds|together add} to {base} (likelihood ratio {p}).")
_MAY_NOT_ADD = Message(
    "What {added} {n:adds|add} to {base} could be chance (likelihood ratio {p})."
)
_GAIN = Message("The corrected AUC goes from {base_auc} to {auc}.")
_UNAFFECTED = Message("The panel finds each direction itself, and is not affected.")

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_MODEL = Message("A panel of {names} was formed by logistic regression, with linear terms.")
_SAY_LEFT_OUT = Message("Terms that were constant or followed from the others were left out.")
_SAY_FIRTH = Message("As the classes were separated, the fit used Firth's penalized likelihood.")
_SAY_WALD = Message("Odds ratios had Wald's intervals and tests.")
_SAY_CORRECTED = {
    "cross-validation": Message(
        "The panel's AUC was corrected for optimism by stratified {folds}-fold cross-validation, "
        "repeated {repeats:,} {repeats:time|times} (seed {seed}), subtracting the mean loss of AUC "
        "in a fold when the model was refitted without it."
    ),
    "harrell": Message(
        "The panel's AUC was corrected for optimism by Harrell's method, refitting the model in "
        "{n:,} stratified bootstrap resamples (seed {seed})."
    ),
}
_SAY_INTERVAL = Message(
    "Its logit-Wilson interval, rocwise's own construction, added a term for refitting to DeLong's "
    "variance of the held-out rows."
)
_SAY_TESTED = Message(
    "The value added to {base} was tested by the likelihood ratio, as DeLong's test is not valid "
    "for nested models fitted to the same rows."
)
_SAY_BOOTSTRAPPED = Message(
    "As the χ² approximation was in doubt, its p-value came from {n:,} parametric bootstrap "
    "samples under the base model."
)
_SAY_GAIN = Message(
    "The gain in corrected AUC had a t interval with the same allowance for refitting."
)
_SAY_CHOSEN = {
    "cutoff": Message("The panel's cut-off ({cutoff}) was chosen {where} for {rule}."),
    "rule_out": Message("The panel's rule-out cut-off ({cutoff}) was chosen {where} for {rule}."),
    "rule_in": Message("The panel's rule-in cut-off ({cutoff}) was chosen {where} for {rule}."),
}
_SAY_FIXED = Message("The panel's cut-off ({cutoff}) was fixed beforehand.")
_SAY_ACCURACY = Message(
    "Its accuracy was corrected by cross-validation, repeating the fit and any choice of cut-off "
    "without each fold, with intervals that spanned those of the corrected and the apparent values."
)
_SAY_FROZEN = Message(
    "The panel's coefficients and cut-off were frozen before they were applied to the validation "
    "cohort."
)
_SAY_COMPARED = Message("There it was compared with the frozen base model by {method}.")

_SAY_AUC = Message(
    "The panel's AUC was {auc} after correction for optimism, and {apparent} before."
)
_SAY_ADDED = Message(
    "Adding {added} to {base} changed the corrected AUC from {base_auc} to {auc}, a difference of "
    "{gain}; the likelihood ratio gave {test}."
)
_SAY_AT_CUTOFF = Message(
    "At a {cutoff}, its corrected sensitivity was {sensitivity} and its specificity {specificity}."
)
_SAY_VALIDATED = Message(
    "In the validation cohort the frozen panel had an AUC of {auc}, a sensitivity of {sensitivity} "
    "and a specificity of {specificity}."
)
_SAY_LEAD = Message("The frozen base model had {base_auc}, a difference of {gain}; {p}.")


def _names(found: Combined, lang: Lang) -> str:
    return shared.some([*found.panel.levels], lang)


def about_added(found: Combined, test: AddedValue, lang: Lang) -> dict[str, Any]:
    """The fields of a sentence on added value."""
    added = [name for name in found.panel.levels if name not in test.base]
    p = shared.p_equals(test.pvalue, test.pvalue_is_bound)
    both = say(lang, "χ²({df}) = {value:.2f}, {p}", df=test.df, value=test.statistic, p=p)
    return {
        "added": shared.some(added, lang), "n": len(added), "base": shared.some([*test.base], lang),
        "p": p, "test": both,
        "base_auc": formats.value(test.base_auc), "auc": formats.value(found.auc),
        "gain": quoted(test.gain, lang),
    }  # fmt: skip


def tested(found: Combined) -> AddedValue | None:
    """The test of added value, unless every added column was redundant."""
    test = found.panel.added_value
    return test if test is not None and test.df else None


def cutoff_rule(call: Call, lang: Lang) -> str:
    return formats.rule(call.threshold, "higher", lang)


def headline(found: Combined, analysis: Analysis, lang: Lang) -> str:
    plan, best = analysis.plan, shared.best_first(analysis.scores)[0]
    classes = shared.class_names(plan, best)
    said = [_UNAFFECTED(lang)] if analysis.reversals else []
    said.append(_LEAD(lang, **classes, names=_names(found, lang), auc=quoted(found.auc, lang)))
    if (test := tested(found)) is not None:
        phrase = _ADDS if test.pvalue < 1 - plan.confidence_level else _MAY_NOT_ADD
        said += [each(lang, **about_added(found, test, lang)) for each in (phrase, _GAIN)]
    elif not analysis.reversals and len(analysis.scores) > 1:
        said.append(_BEST_ALONE(lang, score=best.name, auc=formats.value(best.auc)))
    if (held := found.validation) is not None:
        said.append(_VALIDATED(lang, n=shared.size(held.curve), auc=quoted(held.auc, lang)))
    return sentences(said, lang)


def methods(found: Combined, analysis: Analysis, lang: Lang) -> Iterator[str]:
    panel = found.panel
    yield _SAY_MODEL(lang, names=_names(found, lang))
    yield from references(panel.levels, lang)
    yield from (each(lang) for each in found.codings)
    if any(note.code == "redundant" for note in panel.notes):
        yield _SAY_LEFT_OUT(lang)
    if panel.is_penalized:
        yield Cited(_SAY_FIRTH(lang), works.FIRTH_1993)
    yield _SAY_WALD(lang)
    counts = {"n": panel.n_resamples, "folds": panel.n_folds, "seed": panel.seed}
    how = _SAY_CORRECTED[panel.method](
        lang, repeats=panel.n_resamples // max(panel.n_folds, 1), **counts
    )
    yield Cited(how, *([works.HARRELL_1996] if panel.method == "harrell" else []))
    yield Cited(_SAY_INTERVAL(lang), works.DELONG_1988)
    if (test := tested(found)) is not None:
        yield Cited(_SAY_TESTED(lang, base=shared.some([*test.base], lang)), works.DEMLER_2012)
        if test.n_resamples:
            yield _SAY_BOOTSTRAPPED(lang, n=test.n_resamples)
        yield _SAY_GAIN(lang)
    for call in found.calls:
        rule, cutoff = call.accuracy.apparent.rule, PROBABILITY(lang, rule=cutoff_rule(call, lang))
        phrase = _SAY_CHOSEN[call.role] if rule.is_chosen else _SAY_FIXED
        yield phrase(lang, cutoff=cutoff, rule=rule.message, where=chosen_on(analysis.plan))
    yield _SAY_ACCURACY(lang)
    if (held := found.validation) is not None:
        yield _SAY_FROZEN(lang)
        if held.gain is not None and not math.isnan(held.gain.pvalue):
            yield with_method(_SAY_COMPARED, held.gain.method, analysis.plan, lang)
        yield from calibration_methods([held.calibration], lang)


def results(found: Combined, analysis: Analysis, lang: Lang) -> Iterator[str]:
    apparent, call = formats.decimal(found.panel.apparent_auc), found.calls[0]
    yield _SAY_AUC(lang, auc=quoted(found.auc, lang), apparent=apparent)
    if (test := tested(found)) is not None:
        yield _SAY_ADDED(lang, **about_added(found, test, lang))
    if call.threshold is not None:
        cutoff = PROBABILITY(lang, rule=cutoff_rule(call, lang))
        yield _SAY_AT_CUTOFF(lang, cutoff=cutoff, **_rates(call.accuracy, lang))
    if (held := found.validation) is None:
        return
    yield _SAY_VALIDATED(lang, auc=quoted(held.auc, lang), **_rates(held.points[0], lang))
    if held.gain is not None and held.base_auc is not None and not math.isnan(held.gain.pvalue):
        p = shared.p_equals(held.gain.pvalue, held.gain.pvalue_is_bound)
        base_auc = formats.value(held.base_auc)
        yield _SAY_LEAD(lang, base_auc=base_auc, gain=quoted(held.gain, lang), p=p)
    if len(held.calibration.found.smooth):
        name = IN_VALIDATION(lang, name=say(lang, "the panel"))
        yield calibration_result(held.calibration._replace(name=name), lang)


def _rates(source: Any, lang: Lang) -> dict[str, str]:
    names = ("sensitivity", "specificity")
    return {name: formats.estimate(getattr(source, name), lang, formats.percent) for name in names}
