"""The gate's verdict, for people and for programs."""

from typing import Any

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Document, Facts, Paragraph, Section
from rocwise.output.strict_json import versioned
from rocwise.rounding import decimals_for
from rocwise.study.gate import Gate
from rocwise.study.present.account import class_facts, data_section
from rocwise.study.present.method_names import method_text
from rocwise.study.present.records import account_record
from rocwise.study.present.reversal import advice, reversal_record
from rocwise.study.present.shared import fields, partial_range

_TITLES = {
    "pass": Message("Gate: PASS"),
    "regression": Message("Gate: REGRESSION"),
    "inconclusive": Message("Gate: INCONCLUSIVE"),
}
_FINDINGS = {
    "pass": Message(
        "{candidate} is not worse than {baseline} by more than the margin of {margin}."
    ),
    "regression": Message(
        "{candidate} is worse than {baseline} by more than the margin of {margin}."
    ),
    "inconclusive": Message(
        "These rows cannot tell whether {candidate} is within {margin} of {baseline}."
    ),
}
_BECAUSE = {
    "pass": Message("The whole interval lies above {bar}."),
    "regression": Message("The whole interval lies below {bar}."),
    "inconclusive": Message("The interval includes {bar}; more rows would narrow it."),
}
_UNSCORED = Message(
    "It would pass, but has no score for {n:,} {n:row|rows} that {baseline} has one for. Score "
    "them, or take them out of the file."
)
_STILL_WORSE = Message(
    "The candidate is significantly worse, though: the whole interval lies below 0."
)
_AS_GIVEN = Message("As it is given, {finding}")
_RELATIVE = Message("{margin} ({share} of the baseline)")
_METRICS = {
    "auc": terms.AUC,
    "partial_auc": Message("standardized partial AUC, {span}"),
    "tpr": Message("true positive rate at an FPR of {fpr}"),
}
_METRIC = Message("Metric")
_BASELINE = Message("Baseline")
_CANDIDATE = Message("Candidate")
_MARGIN = Message("Margin")
_METHOD = Message("Method")


def _lead(gate: Gate, margin: str, lang: Lang) -> str:
    found, mend = gate.difference, advice(gate.reversals, gate.plan, lang)
    if mend and gate.verdict != "regression":
        return sentences([mend, say(lang, "Until then, no candidate can pass.")], lang)
    names = {"baseline": gate.baseline.name, "candidate": gate.candidate.name}
    if gate.unscored and found.non_inferior:
        why = _UNSCORED(lang, n=gate.unscored, **names)
    elif found.reason is None:
        why = _BECAUSE[gate.verdict](lang, bar=f"-{margin}" if gate.margin else "0")
    else:
        why = say(lang, "Here {reason}.", reason=found.reason.message(lang))
    finding = _FINDINGS[gate.verdict](lang, margin=margin, **names)
    said = [mend, _AS_GIVEN(lang, finding=finding), why] if mend else [finding, why]
    if gate.verdict != "regression" and gate.is_significantly_worse:
        said.append(_STILL_WORSE(lang))
    return sentences(said, lang)


def verdict_document(gate: Gate, lang: Lang) -> Document:
    found, plan = gate.difference, gate.plan
    margin = f"{gate.margin:zg}" if gate.relative_margin is None else f"{gate.margin:z.3g}"
    lead = _lead(gate, margin, lang)
    if gate.relative_margin is not None:
        margin = _RELATIVE(lang, margin=margin, share=formats.share(gate.relative_margin))
    span = partial_range(plan, lang) if plan.partial else ""
    digits = decimals_for(found.low, found.high)
    facts = [
        (_METRIC, _METRICS[gate.metric](lang, span=span, fpr=formats.share(plan.fpr or 0))),
        (_BASELINE, f"{formats.decimal(gate.baseline.value, digits)}  {gate.baseline.name}"),
        (_CANDIDATE, f"{formats.decimal(gate.candidate.value, digits)}  {gate.candidate.name}"),
        (terms.DIFFERENCE, formats.estimate(found, lang, at=found.confidence_level)),
        (_MARGIN, margin),
        (_METHOD, method_text(found.method, plan, lang)),
    ]
    blocks = (Paragraph(lead, "lead"), Facts([(term(lang), text) for term, text in facts]))
    counts = gate.n_positive, gate.n_negative
    classes = class_facts(gate, (gate.positive, gate.negative), counts, lang)
    sections = [Section("answer", "", blocks), data_section(gate, classes, [], lang)]
    return Document(_TITLES[gate.verdict](lang), sections)


def verdict_record(gate: Gate) -> dict[str, Any]:
    found = gate.difference
    where = gate.plan.partial if gate.plan.fpr is None else {"fpr": gate.plan.fpr}
    return versioned(
        {
            "reversed": reversal_record(gate.reversals, gate.plan, gate.plan.lang),
            **fields(gate, "verdict", "margin", "relative_margin", "unscored"),
            "significantly_worse": gate.is_significantly_worse,
            "metric": {"name": gate.metric, **where},
            "baseline": gate.baseline._asdict(),
            "candidate": gate.candidate._asdict(),
            "resamples": gate.plan.resamples if "bootstrap" in found.method else None,
            "difference": fields(
                found, "value", "low", "high", "se", "method", "same_ranking", "reason"
            ),
            **account_record(gate),
            **fields(gate, "positive", "negative", "n_positive", "n_negative"),
        }
    )
