"""The gate's verdict, for people and for programs."""

from typing import Any

from rocwise.analysis.gate import Gate
from rocwise.render import formats, terms
from rocwise.render.document import Document, Facts, Paragraph, Section
from rocwise.render.messages import reason_text
from rocwise.render.methods import method_text
from rocwise.render.records import account_record, fields
from rocwise.render.sections.data import class_facts, data_section
from rocwise.render.sections.shared import partial_range
from rocwise.render.strict_json import versioned
from rocwise.render.wording import Lang, Phrase, sentences
from rocwise.stats.estimate import decimals_for

_TITLES = {
    "pass": Phrase("Gate: PASS", "ゲート判定：合格"),
    "regression": Phrase("Gate: REGRESSION", "ゲート判定：性能低下"),
    "inconclusive": Phrase("Gate: INCONCLUSIVE", "ゲート判定：判定不能"),
}
_FINDINGS = {
    "pass": Phrase(
        "{candidate} is not worse than {baseline} by more than the margin of {margin:g}.",
        "{candidate} が {baseline} に劣るとしても、その差はマージン {margin:g} 以内です。",
    ),
    "regression": Phrase(
        "{candidate} is worse than {baseline} by more than the margin of {margin:g}.",
        "{candidate} は {baseline} よりも、マージン {margin:g} を超えて劣っています。",
    ),
    "inconclusive": Phrase(
        "These rows cannot tell whether {candidate} is within {margin:g} of {baseline}.",
        "{candidate} の {baseline} に対する低下が {margin:g} 以内かどうか、このデータでは"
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


def verdict_document(gate: Gate, lang: Lang) -> Document:
    found, plan = gate.difference, gate.plan
    names = {"baseline": gate.baseline.name, "candidate": gate.candidate.name}
    if gate.unscored and found.non_inferior:
        why = _UNSCORED(lang, n=gate.unscored, **names)
    elif found.reason is None:
        why = _BECAUSE[gate.verdict](lang, bar=f"{-gate.margin:zg}")
    else:
        why = _REASON(lang, reason=reason_text(found.reason, lang))
    lead = sentences([_FINDINGS[gate.verdict](lang, margin=gate.margin, **names), why], lang)
    span = partial_range(plan, lang) if plan.partial else ""
    digits = decimals_for(found.low, found.high)
    facts = [
        (_METRIC, _METRICS[gate.metric](lang, span=span, fpr=formats.share(plan.fpr or 0))),
        (_BASELINE, f"{formats.decimal(gate.baseline.value, digits)}  {gate.baseline.name}"),
        (_CANDIDATE, f"{formats.decimal(gate.candidate.value, digits)}  {gate.candidate.name}"),
        (terms.DIFFERENCE, formats.estimate(found, lang, at=found.confidence_level)),
        (_MARGIN, f"{gate.margin:g}"),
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
            **fields(gate, "verdict", "margin", "unscored"),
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
