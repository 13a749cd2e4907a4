"""The gate's verdict, for people and for programs."""

from typing import Any

from rocwise.output import formats, terms
from rocwise.output.document import Document, Facts, Paragraph, Section
from rocwise.output.messages import reason_text
from rocwise.output.strict_json import versioned
from rocwise.output.wording import Lang, Phrase, sentences
from rocwise.stats.estimate import decimals_for
from rocwise.study.gate import Gate
from rocwise.study.parts.data import class_facts, data_section
from rocwise.study.present.methods import method_text
from rocwise.study.present.records import account_record, fields
from rocwise.study.present.reversal import advice, reversal_record
from rocwise.study.present.shared import partial_range

_TITLES = {
    "pass": Phrase("Gate: PASS", "ゲート判定：合格"),
    "regression": Phrase("Gate: REGRESSION", "ゲート判定：性能低下"),
    "inconclusive": Phrase("Gate: INCONCLUSIVE", "ゲート判定：判定不能"),
}
_FINDINGS = {
    "pass": Phrase(
        "{candidate} is not worse than {baseline} by more than the margin of {margin}.",
        "{candidate} が {baseline} に劣るとしても、その差はマージン {margin} 以内です。",
    ),
    "regression": Phrase(
        "{candidate} is worse than {baseline} by more than the margin of {margin}.",
        "{candidate} は {baseline} よりも、マージン {margin} を超えて劣っています。",
    ),
    "inconclusive": Phrase(
        "These rows cannot tell whether {candidate} is within {margin} of {baseline}.",
        "{candidate} の {baseline} に対する低下が {margin} 以内かどうか、このデータでは"
        "判断できません。",
    ),
}
_BECAUSE = {
    "pass": Phrase("The whole interval lies above {bar}.", "信頼区間の全体が {bar} を上回ります。"),
    "regression": Phrase(
        "The whole interval lies below {bar}.", "信頼区間の全体が {bar} を下回ります。"
    ),
    "inconclusive": Phrase(
        "The interval includes {bar}; more rows would narrow it.",
        "信頼区間が {bar} を含みます。行数を増やすと区間は狭くなります。",
    ),
}
_REASON = Phrase("Here {reason}.", "{reason}。")
_UNSCORED = Phrase(
    "It would pass, but has no score for {n:,} {n:row|rows} that {baseline} has one for. Score "
    "them, or take them out of the file.",
    "残りの行では合格ですが、{baseline} にスコアのある {n:,} 行で候補のスコアが欠けています。"
    "スコアを補うか、その行をファイルから除いてください。",
)
_STILL_WORSE = Phrase(
    "The candidate is significantly worse, though: the whole interval lies below 0.",
    "ただし、信頼区間の全体が 0 を下回っており、有意に劣っています。",
)
_NO_PASS = Phrase("Until then, no candidate can pass.", "それまで、合格とは判定しません。")
_AS_GIVEN = Phrase("As it is given, {finding}", "指定された向きのままでは、{finding}")
_RELATIVE = Phrase("{margin} ({share} of the baseline)", "{margin}（基準の {share}）")
_METRICS = {
    "auc": terms.AUC,
    "partial_auc": Phrase("standardized partial AUC, {span}", "標準化部分AUC（{span}）"),
    "tpr": Phrase("true positive rate at an FPR of {fpr}", "偽陽性率 {fpr} での真陽性率"),
}
_METRIC = Phrase("Metric", "指標")
_BASELINE = Phrase("Baseline", "基準")
_CANDIDATE = Phrase("Candidate", "候補")
_MARGIN = Phrase("Margin", "マージン")
_METHOD = Phrase("Method", "方法")


def _lead(gate: Gate, margin: str, lang: Lang) -> str:
    found, mend = gate.difference, advice(gate.reversals, gate.plan, lang)
    if mend and gate.verdict != "regression":
        return sentences([mend, _NO_PASS(lang)], lang)
    names = {"baseline": gate.baseline.name, "candidate": gate.candidate.name}
    if gate.unscored and found.non_inferior:
        why = _UNSCORED(lang, n=gate.unscored, **names)
    elif found.reason is None:
        why = _BECAUSE[gate.verdict](lang, bar=f"-{margin}" if gate.margin else "0")
    else:
        why = _REASON(lang, reason=reason_text(found.reason, lang))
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
