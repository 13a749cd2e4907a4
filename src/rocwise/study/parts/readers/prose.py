"""A reader study in words: the headline, and a paper's methods, results and legend."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.message import Message, say, sentences
from rocwise.output import formats
from rocwise.study.part import Exhibit
from rocwise.study.parts.readers.tables import overall
from rocwise.study.parts.readers.view import RATES, Arm, View, gap_style
from rocwise.study.present.method_names import with_method
from rocwise.study.present.shared import continued, holm_p, is_clear, some


class _Tense(NamedTuple):
    """The same findings, as an answer or for a paper. `of_arm` is by (is_model, is_calls)."""

    of_arm: dict[tuple[bool, bool], Message]
    with_modality: Message
    higher: Message
    unclear: Message
    matched: Message


_NOW = _Tense(
    {
        (False, False): Message("The readers' mean AUC{where} is {auc}."),
        (False, True): Message(
            "The readers' mean sensitivity{where} is {sensitivity}, and specificity {specificity}."
        ),
        (True, False): Message("{model} has an AUC of {auc}."),
        (True, True): Message(
            "{model} has a sensitivity of {sensitivity}, and a specificity of {specificity}."
        ),
    },
    Message(" in {modality}"),
    Message("In {measure}, {first} leads {second} by {gap}, which is beyond chance ({p})."),
    Message("In {measure}, {first} leads {second} by {gap}, which could be chance ({p})."),
    Message("To be fair to yes-or-no calls, {rated} is cut to make as many positive calls."),
)
_PAST = _Tense(
    {
        (False, False): Message("The readers' mean AUC{where} was {auc}."),
        (False, True): Message(
            "The readers' mean sensitivity{where} was {sensitivity}, and their mean specificity "
            "{specificity}."
        ),
        (True, False): Message("{model} had an AUC of {auc}."),
        (True, True): Message(
            "{model} had a sensitivity of {sensitivity} and a specificity of {specificity}."
        ),
    },
    _NOW.with_modality,
    Message("The difference in {measure}, {first} minus {second}, was {gap}, which was "
            "statistically significant ({p})."),
    Message("The difference in {measure}, {first} minus {second}, was {gap}, which was not "
            "statistically significant ({p})."),
    Message("For the comparison, {rated} was cut to make as many positive calls."),
)  # fmt: skip
_MEASURES = {
    "auc": Message("AUC"),
    "sensitivity": Message.within("in a sentence", "sensitivity"),
    "specificity": Message.within("in a sentence", "specificity"),
}
_DESIGN = Message("To tell {positive} from {negative}, {n:,} readers each rated {cases:,} cases.")

# For a paper, in the past tense and the plain style.
_SAY_CROSSED = Message(
    "Each of {readers:,} readers rated all {cases:,} cases ({m:,} positive, {n:,} negative)."
)
_SAY_MODALITIES = Message("The design was fully crossed, over {n} modalities ({names}).")
_SAY_AUC = Message(
    "Each reader's area under the empirical ROC curve (AUC) was computed with ties counted as one "
    "half, and averaged over the readers."
)
_SAY_RATES = Message(
    "For yes-or-no calls, each reader's sensitivity and specificity were averaged over the readers."
)
_SAY_RANDOM = Message(
    "Readers and cases were both treated as random, by the method of Obuchowski and Rockette, with "
    "DeLong's covariances and Hillis's degrees of freedom."
)
_SAY_LIMITS = {
    "logit-wilson": Message(
        "Each mean's {level} confidence interval took the outer limits of a t interval on the "
        "logit scale and of a Wilson score interval, both with that variance."
    ),
    "logit": Message(
        "Each mean's {level} confidence interval was a t interval on the logit scale."
    ),
    "delong": Message("Each mean's {level} confidence interval was a symmetric t interval."),
}
_SAY_ALONE = Message("The interval of a single reader's or model's AUC used {method}.")
_SAY_PAIRS = Message("Differences were given two-sided t tests and symmetric intervals.")
_SAY_COMMON = Message("The pairs of the readers' modalities shared one error term.")
_SAY_F = Message("That the readers' modalities were equal in AUC was tested by an F test.")
_SAY_HOLM = Message("The p-values of the pairs were also adjusted by Holm's method.")
_SAY_MODEL = Message(
    "The scores of {names} were the same for every reader, and stood for each of them in the "
    "comparison."
)
_SAY_WIDENED = Message(
    "As a model misranked very few cases, the intervals and tests of its differences were widened "
    "by a small-sample allowance, which is rocwise's own."
)
_SAY_MATCHED = Message(
    "Ratings or scores were compared with yes-or-no calls after being cut, for each reader, to "
    "make the same number of positive calls, with ties at the cut shared equally; the variance "
    "allowed for the estimated cut."
)
_SAY_MEAN_CURVE = Message(
    "The readers' mean ROC curve averaged their empirical curves' sensitivities at each "
    "specificity."
)
_SAY_OVERALL = Message(
    "The test that the readers' {n:,} modalities were equal in AUC gave {statistic} ({p})."
)
_SAY_CUT = Message(
    "The ratings were also analysed in the same way as yes-or-no calls, at a cut-off that was "
    "fixed beforehand ({values})."
)
_CALLING = Message("With {values} called positive, {clause}")
_MOST_TOLD = 4


def headline(view: View) -> str:
    """The design, the two arms that matter most, and their difference."""
    if view.analysis.reversals:
        return say(view.lang, "Until then, nothing is compared with what runs the other way.")
    study = view.study
    cases = study.n_positive + study.n_negative
    design = _DESIGN(view.lang, n=study.n_readers, cases=cases, **view.classes)
    return sentences([design, *_findings(view, _leading(view), _NOW)], view.lang)


def results(view: View) -> Iterator[str]:
    arms = [arm for arm in view.arms if not arm.score.is_reversed]
    if len(arms) > _MOST_TOLD:
        arms = [] if view.analysis.reversals else _leading(view)
    yield from dict.fromkeys(_findings(view, arms, _PAST))
    if len(view.people) > 2:
        yield from overall(view, _SAY_OVERALL)


def results_at_cutoffs(view: View) -> Iterator[str]:
    opening = _CALLING.of(values=view.cutoffs)
    for at, sentence in enumerate(results(view)):
        yield sentence if at else continued(opening, sentence, view.lang)


def methods_at_cutoffs(view: View) -> Iterator[str]:
    yield _SAY_CUT(view.lang, values=view.cutoffs)
    yield _SAY_RATES(view.lang)


def _leading(view: View) -> list[Arm]:
    """The two best modalities; or else the only one, and the best model."""
    models, people = (
        sorted(arms, key=lambda arm: -arm.score.auc.value) for arms in (view.models, view.people)
    )
    return [*people, *models][:2]


def _findings(view: View, arms: list[Arm], tense: _Tense) -> Iterator[str]:
    for arm in arms:
        yield _about(view, arm, tense)
    for a, b in view.pairs:
        if a in arms and b in arms:
            yield from _verdicts(view, a, b, tense)


def _about(view: View, arm: Arm, tense: _Tense) -> str:
    found = {"auc": formats.quoted(arm.score.auc, view.lang)}
    for rate in RATES if arm.is_calls else ():
        found[rate] = formats.quoted(view.study.rate(rate, arm.name), view.lang, formats.percent)
    where = tense.with_modality.of(modality=_in_sentence(view, arm)) if len(view.people) > 1 else ""
    model = say(view.lang, "The model {name}", name=arm.label)
    return tense.of_arm[arm.is_model, arm.is_calls](view.lang, where=where, model=model, **found)


def _verdicts(view: View, a: Arm, b: Arm, tense: _Tense) -> Iterator[str]:
    """With more than two arms, the p-value is adjusted, as a pair may be picked by its result."""
    lang, differences = view.lang, view.differences(a, b)
    if a.is_calls != b.is_calls:
        yield tense.matched(lang, rated=_in_sentence(view, b if a.is_calls else a))
        if tense is _NOW:
            del differences["specificity"]  # It has the same test.
    for measure, gap in differences.items():
        if math.isnan(gap.holm_pvalue):
            continue
        first, second = (a, b) if gap.value >= 0 else (b, a)
        gap = view.differences(first, second)[measure]
        phrase = tense.higher if is_clear(gap) else tense.unclear
        yield phrase(
            lang, measure=_MEASURES[measure], gap=formats.quoted(gap, lang, gap_style(measure)),
            first=_in_sentence(view, first), second=_in_sentence(view, second),
            p=holm_p(gap, len(view.arms) > 2, lang),
        )  # fmt: skip


def _in_sentence(view: View, arm: Arm) -> str:
    """A modality's name, such as "with AI", would read as part of the sentence."""
    if view.people == [arm]:
        return say(view.lang, "the mean reader")
    return arm.label if arm.is_model else say(view.lang, '"{modality}"', modality=arm.label)


def methods(view: View) -> Iterator[str]:
    lang, study, plan = view.lang, view.study, view.plan
    m, n = study.n_positive, study.n_negative
    yield _SAY_CROSSED(lang, readers=study.n_readers, cases=m + n, m=m, n=n)
    if len(view.people) > 1:
        names = some([arm.label for arm in view.people], lang)
        yield _SAY_MODALITIES(lang, n=len(view.people), names=names)
    if any(not arm.is_calls for arm in view.people):
        yield _SAY_AUC(lang)
    if any(arm.is_calls for arm in view.people):
        yield _SAY_RATES(lang)
    cited = works.OBUCHOWSKI_ROCKETTE_1995, works.DELONG_1988, works.HILLIS_2007
    yield Cited(_SAY_RANDOM(lang), *cited)
    limits = _SAY_LIMITS[plan.auc_method](lang, level=formats.share(plan.confidence_level))
    yield Cited(limits, works.WILSON_1927) if plan.auc_method == "logit-wilson" else limits
    if view.rated:
        yield with_method(_SAY_ALONE, plan.auc_method, plan, lang)
    if view.pairs:
        yield from _methods_of_pairs(view)


def _methods_of_pairs(view: View) -> Iterator[str]:
    from rocwise.stats.readers.analysis import WIDENED

    lang = view.lang
    if view.models:
        yield _SAY_MODEL(lang, names=some([arm.label for arm in view.models], lang))
    if view.rated and view.called:
        yield _SAY_MATCHED(lang)
    yield _SAY_PAIRS(lang)
    if any(pair.method == WIDENED for pair in view.study.pairs):
        yield _SAY_WIDENED(lang)
    if view.study.overall.df > 1:
        yield _SAY_COMMON(lang)
    yield from overall(view, _SAY_F)
    if len(view.arms) > 2:
        yield Cited(_SAY_HOLM(lang), works.HOLM_1979)


def exhibit(view: View) -> Exhibit:
    """The figure, with a sentence for each thing that is drawn in it."""
    from rocwise.study.parts.readers.curves import is_graded

    lang, legend = view.lang, []
    rated = [arm for arm in view.people if not arm.is_calls]
    if any(not arm.is_calls for arm in view.models):
        legend.append(say(lang, "A model's line is its own empirical curve."))
    if rated:
        legend.append(say(lang, "The readers' thick line is their mean sensitivity at each "
                          "specificity, and its area is their mean AUC."))  # fmt: skip
    if any(not is_graded(view, arm) for arm in rated):
        legend.append(say(lang, "Thin lines are single readers."))
    if any(is_graded(view, arm) for arm in rated):
        legend.append(say(lang, "Each small mark is one reader at one grade of the scale."))
    if any(arm.is_calls for arm in view.people):
        legend.append(say(lang, "For yes-or-no calls, each small mark is one reader."))
    if view.called:
        legend.append(say(lang, "A large mark is the mean of yes-or-no calls, and its bars are the "
                          "confidence intervals of the two rates."))  # fmt: skip
    drawn = [_SAY_MEAN_CURVE(lang)] if rated else []
    if any(arm.is_calls or is_graded(view, arm) for arm in view.people):
        drawn.append(say(lang, "Single readers were drawn as points in ROC space."))
    return Exhibit("roc", say(lang, "The readers' performance"), legend, drawn)
