"""The gate's verdict, for people and for programs."""

from collections.abc import Iterator, Sequence
from typing import Any

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Document, Facts, Paragraph, Section, Table
from rocwise.output.strict_json import versioned
from rocwise.rounding import decimals_for
from rocwise.study.gating.result import Entry, Gate, Point
from rocwise.study.gating.rules import Check, Segment
from rocwise.study.parts.groups.words import JOINER, by_name
from rocwise.study.present.account import class_facts, data_section
from rocwise.study.present.method_names import method_text
from rocwise.study.present.records import account_record
from rocwise.study.present.reversal import advice, reversal_record
from rocwise.study.present.shared import MOST_ROWS, abridged, fields, partial_range, some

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
_AT_CUTOFF = {
    "pass": Message(
        "{candidate} is not worse than {baseline} at the cut-off, in TPR or in FPR, by more than "
        "{share} of the baseline's."
    ),
    "regression": Message(
        "{candidate} has {rate} of {new} at the cut-off, where {baseline} has {old}: that is worse "
        "by more than {share} of the baseline's."
    ),
    "inconclusive": Message(
        "{candidate} has {rate} of {new} at the cut-off, where {baseline} has {old}, and these "
        "rows cannot tell whether any loss is within {share} of the baseline's."
    ),
}
_RATES = {"tpr": Message("a TPR"), "fpr": Message("an FPR")}
_MATCHING = Message(
    "With a cut-off of {rule}, it would keep to the baseline's FPR, with a TPR of {tpr}."
)
_UNSCORED = Message(
    "It would pass, but has no score for {n:,} {n:row|rows} that {baseline} has one for. Score "
    "them, or take them out of the file."
)
_STILL_WORSE = Message(
    "The candidate is significantly worse, though: the whole interval lies below 0."
)
_STILL_WORSE_AT_CUTOFF = Message(
    "The candidate is significantly worse on one of the rates, though."
)
_IN_SEGMENTS = Message(
    "{candidate} is worse than {baseline} by more than the margin where {column} is {names}."
)
_OVERALL = Message("Over all the rows: {finding}")
_NO_SEGMENT_FAILS = Message("No segment of {column} shows a regression.")
_TOO_SMALL = Message("Too small to judge at this margin: {names}.")
_NO_ROWS = Message("No row could be used where {column} is {names}.")
_ADJUSTED = Message(
    "The intervals are widened by Bonferroni's rule, for the {n:,} {n:segment|segments} with rows "
    "enough to have one."
)
_OWN_THRESHOLDS = Message("Each segment is held to that FPR at a threshold of its own.")
_DEPLOYED = Message(
    "The deployed TPR is a segment's at the two thresholds that were chosen on all the rows."
)
_SHORT_NAMES = {"deployed_tpr": Message("Deployed TPR")}
_AS_GIVEN = Message("As it is given, {finding}")
_RELATIVE = Message("{margin} ({share} of the baseline)")
_METRICS = {
    "auc": terms.AUC,
    "partial_auc": Message("standardized partial AUC, {span}"),
    "tpr": Message("true positive rate at an FPR of {fpr}"),
}
_POINT = Message("{name} {rule} (TPR {tpr}, FPR {fpr})")
_METRIC = Message("Metric")
_BASELINE = Message("Baseline")
_CANDIDATE = Message("Candidate")
_MARGIN = Message("Margin")
_METHOD = Message("Method")
_VERDICT = Message("Verdict")
_WORDS = {
    "pass": Message.within("a verdict", "pass"),
    "regression": Message.within("a verdict", "regression"),
    "inconclusive": Message.within("a verdict", "inconclusive"),
}
_TANGO = Message("Tango's interval for paired rates")


def verdict_document(gate: Gate, lang: Lang) -> Document:
    details = _rate_blocks(gate, lang) if gate.plan.cutoff else [_facts(gate, lang)]
    counts = gate.n_positive, gate.n_negative
    classes = class_facts(gate, (gate.positive, gate.negative), counts, lang)
    notes = [Paragraph(terms.note_text(note, lang), "aside") for note in gate.notes]
    sections = [
        Section("answer", "", [Paragraph(_lead(gate, lang), "lead"), *details, *notes]),
        *_segment_section(gate, lang),
        data_section(gate, classes, [], lang),
    ]
    return Document(_TITLES[gate.verdict](lang), sections)


def _lead(gate: Gate, lang: Lang) -> str:
    mend = advice(gate.reversals, gate.plan, lang)
    if mend and gate.verdict != "regression":
        return sentences([mend, say(lang, "Until then, no candidate can pass.")], lang)
    names = {"baseline": gate.baseline.name, "candidate": gate.candidate.name}
    finding, *why = (_of_rates if gate.plan.cutoff else _of_metric)(gate, names, lang)
    column, filled = by_name(gate.plan), [s for s in gate.segments if s.n_positive + s.n_negative]
    failed = _named(filled, "regression", lang)
    if failed and gate.overall_verdict != "regression":
        why = [_OVERALL(lang, finding=finding)]
        finding = _IN_SEGMENTS(lang, column=column, names=failed, **names)
    elif failed:
        why.append(_IN_SEGMENTS(lang, column=column, names=failed, **names))
    elif any(segment.checks for segment in gate.segments):
        why.append(_NO_SEGMENT_FAILS(lang, column=column))
    if unjudged := _named(filled, "inconclusive", lang):
        why.append(_TOO_SMALL(lang, names=unjudged))
    if empty := [s for s in gate.segments if not s.n_positive + s.n_negative]:
        why.append(_NO_ROWS(lang, column=column, names=_named(empty, "inconclusive", lang)))
    return sentences([mend, _AS_GIVEN(lang, finding=finding) if mend else finding, *why], lang)


def _named(segments: Sequence[Segment], verdict: str, lang: Lang) -> str:
    return some([_name(each, lang) for each in segments if each.verdict == verdict], lang)


def _name(segment: Segment, lang: Lang) -> str:
    return JOINER.join(each or say(lang, "(blank)") for each in segment.name.split(JOINER))


def _margin(gate: Gate) -> str:
    return f"{gate.margin:zg}" if gate.relative_margin is None else f"{gate.margin:z.3g}"


def _of_metric(gate: Gate, names: dict[str, str], lang: Lang) -> Iterator[str]:
    found, verdict, margin = gate.difference, gate.overall_verdict, _margin(gate)
    yield _FINDINGS[verdict](lang, margin=margin, **names)
    if gate.unscored and gate.checks[0].verdict == "pass":
        yield _UNSCORED(lang, n=gate.unscored, **names)
    elif found.reason is None:
        yield _BECAUSE[verdict](lang, bar=f"-{margin}" if gate.margin else "0")
    else:
        yield say(lang, "Here {reason}.", reason=found.reason.message(lang))
    if verdict != "regression" and gate.is_significantly_worse:
        yield _STILL_WORSE(lang)


def _of_rates(gate: Gate, names: dict[str, str], lang: Lang) -> Iterator[str]:
    verdict, share = gate.overall_verdict, formats.share(gate.relative_margin or 0)
    deciding = [check for check in gate.checks if check.verdict == verdict != "pass"]
    for check in deciding:
        old, new = _values(check, formats.percent)
        yield _AT_CUTOFF[verdict](
            lang, rate=_RATES[check.metric], old=old, new=new, share=share, **names
        )
    if not deciding:
        yield _AT_CUTOFF["pass"](lang, share=share, **names)
        if gate.unscored:
            yield _UNSCORED(lang, n=gate.unscored, **names)
    if verdict != "regression" and gate.is_significantly_worse:
        yield _STILL_WORSE_AT_CUTOFF(lang)
    point, own = gate.matching, gate.candidate.point
    if verdict == "regression" and point and own and point.text and point[-2:] != own[-2:]:
        yield _MATCHING(lang, rule=_rule(point, lang), tpr=formats.percent(point.tpr))


def _values(check: Check, style: formats.Style) -> list[str]:
    digits = decimals_for(check.difference.low, check.difference.high)
    return [style(check.baseline, digits), style(check.candidate, digits)]


def _rule(point: Point, lang: Lang) -> str:
    return formats.rule(point.text, point.direction, lang, inclusive=point.inclusive)


def _at_point(entry: Entry, lang: Lang) -> str:
    point = entry.point
    assert point is not None
    rates = {name: formats.percent(getattr(point, name), 4) for name in ("tpr", "fpr")}
    return _POINT(lang, name=entry.name, rule=_rule(point, lang), **rates)


def _facts(gate: Gate, lang: Lang) -> Facts:
    found, plan, margin = gate.difference, gate.plan, _margin(gate)
    if gate.relative_margin is not None:
        margin = _RELATIVE(lang, margin=margin, share=formats.share(gate.relative_margin))
    span = partial_range(plan, lang) if plan.partial else ""
    old, new = _values(gate.checks[0], formats.decimal)
    facts = [
        (_METRIC, _METRICS[gate.metric](lang, span=span, fpr=formats.share(plan.fpr or 0))),
        (_BASELINE, f"{old}  {gate.baseline.name}"),
        (_CANDIDATE, f"{new}  {gate.candidate.name}"),
        (terms.DIFFERENCE, formats.estimate(found, lang, at=found.confidence_level)),
        (_MARGIN, margin),
        (_METHOD, method_text(found.method, plan, lang)),
    ]
    if gate.candidate.point is not None:
        facts.append((terms.THRESHOLD, _at_point(gate.candidate, lang)))
    return Facts([(term(lang), text) for term, text in facts])


def _rate_blocks(gate: Gate, lang: Lang) -> list[Block]:
    facts = [
        (term(lang), f"{entry.name} {_rule(entry.point, lang)}")
        for term, entry in ((_BASELINE, gate.baseline), (_CANDIDATE, gate.candidate))
        if entry.point is not None
    ]
    rows = [[_short_name(check, lang), *_cells(check, True, lang)] for check in gate.checks]
    table = Table([_METRIC(lang), *_header(gate.checks[0], lang)], rows, labels=2)
    return [Facts([*facts, (_METHOD(lang), _TANGO(lang))]), table]


def _short_name(check: Check, lang: Lang) -> str:
    return (
        _SHORT_NAMES[check.metric](lang) if check.metric in _SHORT_NAMES else check.metric.upper()
    )


def _header(check: Check, lang: Lang) -> list[str]:
    alpha = float(f"{1 - check.difference.confidence_level:.2g}")
    level = formats.level(round(1 - alpha, 9), lang)
    difference = say(lang, "{measure} ({level})", measure=terms.DIFFERENCE, level=level)
    return [_VERDICT(lang), _BASELINE(lang), _CANDIDATE(lang), difference, _MARGIN(lang)]


def _cells(check: Check, is_rate: bool, lang: Lang) -> list[str]:
    style = formats.percent if is_rate else formats.decimal
    margin = f"{100 * check.margin:z.3g}%" if is_rate else f"{check.margin:z.3g}"
    difference = formats.estimate(check.difference, lang, style)
    return [_WORDS[check.verdict](lang), *_values(check, style), difference, margin]


def _segment_section(gate: Gate, lang: Lang) -> Iterator[Section]:
    """The segments that fail come first, so that they are shown however many there are."""
    judged = sorted((s for s in gate.segments if s.checks), key=lambda s: s.verdict != "regression")
    if not judged:
        return
    plan = gate.plan
    is_deployed = any(check.metric == "deployed_tpr" for each in judged for check in each.checks)
    is_rate = bool(plan.cutoff) or is_deployed
    rows = [
        [
            _name(segment, lang),
            *([_short_name(check, lang)] if is_rate else []),
            *_cells(check, is_rate, lang),
        ]
        for segment in judged
        for check in segment.checks
    ]
    labels = [by_name(plan), *([_METRIC(lang)] if is_rate else [])]
    header = [*labels, *_header(judged[0].checks[0], lang)]
    shown = len(header) - (gate.relative_margin is None)  # A fixed margin is given above.
    notes = [_ADJUSTED(lang, n=len(judged)), "" if plan.fpr is None else _OWN_THRESHOLDS(lang)]
    notes.append(_DEPLOYED(lang) if is_deployed else "")
    blocks: list[Block] = [
        Table(header[:shown], [row[:shown] for row in rows[:MOST_ROWS]], labels=len(labels) + 1),
        Paragraph(sentences(notes, lang), "aside"),
        *abridged(len(rows) - MOST_ROWS, "--json", lang),
    ]
    yield Section("segments", say(lang, "Segments"), blocks)


def verdict_record(gate: Gate) -> dict[str, Any]:
    plan = gate.plan
    where = plan.partial if plan.fpr is None else {"fpr": plan.fpr}
    if plan.cutoff and gate.baseline.point is not None:
        where = {"cutoff": gate.baseline.point.threshold}
    checks = _check_records(gate.checks)
    segments = [each._asdict() | {"checks": _check_records(each.checks)} for each in gate.segments]
    return versioned(
        {
            "reversed": reversal_record(gate.reversals, plan, plan.lang),
            **fields(gate, "verdict", "overall_verdict", "margin", "relative_margin", "unscored"),
            "significantly_worse": gate.is_significantly_worse,
            "metric": {"name": gate.metric, **where},
            "threshold": gate.threshold,
            "baseline": _entry_record(gate.baseline),
            "candidate": _entry_record(gate.candidate),
            "matching": gate.matching and gate.matching._asdict(),
            "resamples": plan.resamples if "bootstrap" in gate.difference.method else None,
            "difference": checks[0]["difference"],
            "checks": checks,
            "by": plan.by,
            "notes": [{"code": n.code, "text": terms.note_text(n, plan.lang)} for n in gate.notes],
            "segments": segments if plan.by else None,
            **account_record(gate),
            **fields(gate, "positive", "negative", "n_positive", "n_negative"),
        }
    )


def _entry_record(entry: Entry) -> dict[str, Any]:
    point = dict.fromkeys(Point._fields) if entry.point is None else entry.point._asdict()
    return fields(entry, "name", "value") | point


def _check_records(checks: Sequence[Check]) -> list[dict[str, Any]]:
    kept = ("value", "low", "high", "se", "method", "same_ranking", "reason", "confidence_level")
    return [
        fields(check, "metric", "verdict", "baseline", "candidate", "margin")
        | {"difference": fields(check.difference, *kept)}
        for check in checks
    ]
