"""A study's plan: the answer, the assumptions behind it, and a sentence for the protocol."""

import math
from types import SimpleNamespace
from typing import Any, NamedTuple

from rocwise.message import Lang, Message, listing, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Document, Facts, Paragraph, Section
from rocwise.stats.planning.power import SampleSize
from rocwise.stats.planning.precision import RateSampleSize
from rocwise.study.present.shared import fields

_NEEDS = Message("The study needs {m:,} positives and {n:,} negatives, {total:,} in all.")
_NEEDS_CASES = Message(
    "The study needs {total:,} cases, of which about {m:,} will be positive and {n:,} negative."
)
_NEEDS_ONE_CLASS = {
    "sensitivity": Message("The study needs {total:,} positives."),
    "specificity": Message("The study needs {total:,} negatives."),
}
_DETECTS = Message("With {m:,} positives and {n:,} negatives, the least AUC to detect is {auc}.")
_HAS_POWER = Message("With {m:,} positives and {n:,} negatives, the power is {power}.")
_AIM = Message("Aim")
_AIMS = {
    "one": Message("to tell an AUC of {auc:g} from {null_auc:g}"),
    "paired": Message(
        "to tell an AUC of {auc:g} from another score's {null_auc:g} on the same cases"
    ),
    "margin": Message(
        "to show that an AUC of {auc:g} is no more than {margin:g} below another score's "
        "{null_auc:g} on the same cases"
    ),
    "width": Message("to give an AUC of {auc:g} a {level} of width {width:g}"),
}
_RATE_AIM = Message("to give {rates} a {level} of width {width} (± {half})")
_RATES = {
    "sensitivity": Message("a sensitivity of {rate}"),
    "specificity": Message("a specificity of {rate}"),
}
_POWER = Message("Power")
_ALPHA = Message("Significance")
_SIDES = {
    "two-sided": Message("{alpha}, two-sided"),
    "one-sided": Message("{alpha}, one-sided"),
}
_CORRELATION = Message("Correlation")
_VARIANCE = Message("Variance")
_MODELS = {
    "obuchowski": Message("Obuchowski's formula"),
    "binormal": Message("binormal, with equal spreads"),
}

# For a protocol, in the plain style of papers.
_SAY_TESTS = {
    "one": Message(
        "A sample of {m:,} positive and {n:,} negative cases gives {power} power to distinguish an "
        "AUC of {auc:g} from {null_auc:g}, at a {sides} significance level of {alpha}."
    ),
    "paired": Message(
        "A sample of {m:,} positive and {n:,} negative cases, each given both tests, gives {power} "
        "power to distinguish AUCs of {auc:g} and {null_auc:g}, at a {sides} significance level of "
        "{alpha}."
    ),
    "margin": Message(
        "A sample of {m:,} positive and {n:,} negative cases, each given both tests, gives {power} "
        "power to show that an AUC of {auc:g} is not inferior to one of {null_auc:g} by a margin "
        "of {margin:g}, at a {sides} significance level of {alpha}."
    ),
    "width": Message(
        "A sample of {m:,} positive and {n:,} negative cases is expected to give an AUC of {auc:g} "
        "a {level} confidence interval of width {width:g}."
    ),
}
_SAY_SIDES = {"two-sided": Message("two-sided"), "one-sided": Message("one-sided")}
_SAY_CORRELATION = Message("The two tests' correlation within each class is taken to be {r:g}.")
_SAY_VARIANCES = {
    "one": Message("The variance is that of Obuchowski, Lieber and Wians (2004)."),
    "paired": Message("The variance is that of Obuchowski and McClish (1997)."),
    "binormal": Message("The variance assumes normal scores with the same spread in both classes."),
}
_SAY_BUDERER = Message(
    "To estimate {rates} with a {level} confidence interval of width {width} (± {half}), the "
    "formula of Buderer (1996) requires {cases}."
)
_SAY_CASES = {
    "prevalence": Message("{n:,} cases at a prevalence of {prevalence}"),
    "both": Message("{n:,} cases, with each class recruited separately"),
    "sensitivity": Message("{n:,} positive cases"),
    "specificity": Message("{n:,} negative cases"),
}
_SAY_RAISED = Message(
    "This is raised to {n:,}, so that Wilson's interval, which will be reported, has that width on "
    "average by exact calculation."
)
_SAY_BY_CLASS = Message("Of these, {m:,} are to be positive and {n:,} negative.")


class Answer(NamedTuple):
    """A plan in one language, and its fields of the JSON."""

    lead: str
    facts: list[tuple[str, str]]
    protocol: str
    record: dict[str, Any]

    def document(self, lang: Lang) -> Document:
        sections = [
            Section("answer", "", [Paragraph(self.lead, "lead"), Facts(self.facts)]),
            Section("methods", say(lang, "For the protocol"), [Paragraph(self.protocol)]),
        ]
        return Document(say(lang, "Sample size"), sections)


def size_answer(size: SampleSize, lang: Lang) -> Answer:
    """The cases that an AUC needs."""
    record = fields(size, "n_positive", "n_negative", "n_total") | fields(size)
    lead = _NEEDS(lang, m=size.n_positive, n=size.n_negative, total=size.n_total)
    return _auc_answer(lead, record | {"solved_for": "size"}, record, lang)


def fixed_size_answer(record: dict[str, Any], lang: Lang) -> Answer:
    """The AUC or the power that some cases give. Each is rounded to the side that stays true."""
    counts = {"m": record["n_positive"], "n": record["n_negative"]}
    if record["solved_for"] == "auc":
        shown = {"auc": min(math.ceil(1000 * record["auc"]) / 1000, 0.9999)}
        lead = _DETECTS(lang, auc=f"{shown['auc']:g}", **counts)
    else:
        shown = {"power": min(math.floor(1000 * record["power"]), 999) / 1000}
        lead = _HAS_POWER(lang, power=formats.share(shown["power"]), **counts)
    return _auc_answer(lead, record, record | shown, lang)


def _auc_answer(lead: str, record: dict[str, Any], shown: dict[str, Any], lang: Lang) -> Answer:
    plan = SimpleNamespace(**shown)
    design, alpha = "margin" if plan.margin else plan.design, formats.share(plan.alpha)
    power = "" if plan.power is None else formats.share(plan.power)
    facts = [(_AIM, _AIMS[design](lang, level=formats.level(1 - plan.alpha, lang), **shown))]
    if power:
        facts += [(_POWER, power), (_ALPHA, _SIDES[plan.alternative](lang, alpha=alpha))]
    values = {"m": plan.n_positive, "n": plan.n_negative, "power": power, "alpha": alpha}
    values |= {"sides": _SAY_SIDES[plan.alternative], "level": formats.share(1 - plan.alpha)}
    said = [_SAY_TESTS[design](lang, **shown | values)]
    if plan.correlation is not None:
        facts.append((_CORRELATION, f"{plan.correlation:g}"))
        said.append(_SAY_CORRELATION(lang, r=plan.correlation))
    facts.append((_VARIANCE, _MODELS[plan.method](lang)))
    source = "paired" if plan.design == "paired" else "one"
    said.append(_SAY_VARIANCES["binormal" if plan.method == "binormal" else source](lang))
    return Answer(lead, [(term(lang), text) for term, text in facts], sentences(said, lang), record)


def rate_answer(size: RateSampleSize, lang: Lang) -> Answer:
    """The cases that a sensitivity, a specificity or both need."""
    names = [name for name in _RATES if getattr(size, name) is not None]
    rates = [_RATES[name](lang, rate=formats.share(getattr(size, name))) for name in names]
    aim = {"rates": listing(rates, lang), "width": formats.share(size.width)}
    aim["half"] = formats.share(size.width / 2)
    counts = {"m": size.n_positive, "n": size.n_negative, "total": size.n_total}
    facts = [(_AIM(lang), _RATE_AIM(lang, level=formats.level(1 - size.alpha, lang), **aim))]
    if size.prevalence is not None:
        lead, cases = _NEEDS_CASES, _SAY_CASES["prevalence"]
        cases = cases.of(prevalence=formats.share(size.prevalence))
        facts.append((say(lang, "Prevalence"), formats.share(size.prevalence)))
    elif len(names) == 2:
        lead, cases = _NEEDS, _SAY_CASES["both"]
    else:
        lead, cases = _NEEDS_ONE_CLASS[names[0]], _SAY_CASES[names[0]]
    facts.append((say(lang, "Buderer's formula"), f"{size.buderer_total:,}"))
    for name in names:
        mean = formats.percent(getattr(size, f"{name}_width"))
        text = say(lang, "Wilson's interval will be {width} wide on average", width=mean)
        facts.append((terms.RATES[name](lang), text))
    level = formats.share(1 - size.alpha)
    said = [_SAY_BUDERER(lang, level=level, cases=cases.of(n=size.buderer_total), **aim)]
    if size.n_total > size.buderer_total:
        said.append(_SAY_RAISED(lang, n=size.n_total))
    if lead is _NEEDS:
        said.append(_SAY_BY_CLASS(lang, **counts))
    record = fields(size) | {"design": "rate", "solved_for": "size"}
    return Answer(lead(lang, **counts), facts, sentences(said, lang), record)
