"""What several parts say in the same way."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from rocwise.bibliography import Cited, references_of
from rocwise.message import Argument, Lang, Message, listing, say
from rocwise.output import formats, terms
from rocwise.output.document import Paragraph, Section
from rocwise.study.part import Record

if TYPE_CHECKING:
    from rocwise.output.strict_json import Rows
    from rocwise.stats.columns import Columns
    from rocwise.stats.compare.difference import Difference
    from rocwise.stats.curve import RocCurve
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.stats.estimate import Estimate, Reason
    from rocwise.study.plan import Plan
    from rocwise.study.results import Analysis, ScoreResult


MOST_ROWS = 200
_MOST_NAMED = 6
_BARE_LABEL = re.compile(
    r"\(?[-+\d./–…−＋－○×]+\)?|yes|no|y|n|true|false|t|f|pos(itive)?|neg(ative)?|present|absent"
    r"|あり|なし|[有無]|有り|無し|はい|いいえ|陽性|陰性"
)
_ONLY = Message("{text} only")
_ANY = Message("any, even {text}")
_UNDEFINED = Message("{names}: {reason}.")
_ABRIDGED = Message("{n:,} more {n:line is|lines are} not shown; {option} gives them all.")
DERIVATION_COHORT, VALIDATION_COHORT = Message("derivation cohort"), Message("validation cohort")
WITHIN = Message("{name}, {cohort}")
_ON_COMMON_ROWS = Message("In the rows that had every score, {clause}")
_RANGE = Message("{rate} {low} to {high}")


class Limits(NamedTuple):
    """A value and its interval, taken from a row of a table."""

    value: float
    low: float
    high: float


def label(score: ScoreResult) -> str:
    """What a result is called: its score, or its class if that is set against the rest."""
    return score.positive if score.negative is None else score.name


def continued(opening: Message, sentence: str, lang: Lang) -> str:
    """A sentence of ours as the `clause` of an opening, such as "In the validation cohort, "."""
    clause = re.sub(r"^[A-Z](?=[a-z]* )", lambda first: first[0].lower(), sentence)
    return Cited(opening(lang, clause=clause), *references_of(sentence))


def on_compared_rows(analysis: Analysis, sentence: str, lang: Lang) -> str:
    """A sentence on a comparison, which says so if each score's own figures are of other rows."""
    return continued(_ON_COMMON_ROWS, sentence, lang) if analysis.rows.unscored else sentence


def best_first(scores: Iterable[ScoreResult]) -> list[ScoreResult]:
    """From the highest AUC down. Equal ones keep their order."""
    return sorted(scores, key=lambda score: -score.auc.value)


def size(curve: RocCurve) -> int:
    return curve.n_positive + curve.n_negative


def class_name(plan: Plan, name: str | None) -> str:
    """A class in a sentence."""
    return value_name(plan.truth, name)


def class_names(plan: Plan, score: ScoreResult) -> dict[str, str]:
    """The fields `positive` and `negative` of a sentence."""
    return {side: class_name(plan, getattr(score, side)) for side in ("positive", "negative")}


def value_name(column: str, name: str | None) -> str:
    """A label in a sentence. One such as 1 or "yes" means nothing without its column."""
    is_bare = _BARE_LABEL.fullmatch(str(name).casefold())
    joint = "" if name in ("あり", "なし", "有り", "無し") else " = "
    return f"{column}{joint}{name}" if is_bare else str(name)


def threshold_text(score: ScoreResult, value: Any, point: OperatingPoint | None = None) -> str:
    """A threshold as the file spells it, less any long tail of digits that changes no count."""
    from rocwise.output.digits import short_threshold

    rule = (point or score.cutoff).rule
    if (text := rule.values.get("text", score.spellings.get(value))) is not None:
        return str(text)
    if not rule.is_chosen:
        return formats.threshold(value)
    # A cluster keeps the score after the cut-off's, though it did not for a study stored by 0.2.
    has_next = value == score.cutoff.threshold and hasattr(score.curve.tally, "n_scores")
    return short_threshold(value, score.curve.tally, is_thinned=score.is_thinned and not has_next)


def cutoff_rule(score: ScoreResult, lang: Lang, point: OperatingPoint | None = None) -> str:
    """Which scores are called positive, such as "≥ 15.05": by default, at the reported cut-off."""
    point = point or score.cutoff
    value, direction = point.threshold, score.curve.direction
    for each in score.censored:
        if each.value == value and "text" not in point.rule.values:
            is_strictest = (each.side == "above") == (direction == "higher")
            return (_ONLY if is_strictest else _ANY)(lang, text=each.text)
    text = None if value is None else threshold_text(score, value, point)
    if len(score.grades) == 2 and point.inclusive and value == (direction == "higher"):
        return say(lang, "= {grade}", grade=text)
    return formats.rule(text, direction, lang, inclusive=point.inclusive)


def some(names: list[str], lang: Lang) -> str:
    """Names as running text, cut short if there are many."""
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], say(lang, "{n:,} more", n=len(names) - _MOST_NAMED)]
    return listing(names, lang)


def why_undefined(found: Iterable[tuple[str, Reason | None]], lang: Lang) -> list[Paragraph]:
    """A line for each reason, naming what it applies to."""
    names: dict[Reason, list[str]] = {}
    for name, reason in dict.fromkeys(found):
        if reason is not None:
            names.setdefault(reason, []).append(name)
    return [
        Paragraph(_UNDEFINED(lang, names=some(own, lang), reason=why.message(lang)), "aside")
        for why, own in names.items()
    ]


def within(section: Section, cohort: Message, lang: Lang) -> Section:
    """A section that says which cohort it is of."""
    return section._replace(title=WITHIN(lang, name=section.title, cohort=cohort))


def abridged(hidden: int, option: str, lang: Lang) -> list[Paragraph]:
    """A line that says where the rest of a long table is, if there is more."""
    line = Paragraph(_ABRIDGED(lang, n=hidden, option=Argument(option)), "aside")
    return [line] if hidden > 0 else []


def partial_range(plan: Plan, lang: Lang) -> str:
    """The range of the partial AUC: "false positive rate 0% to 20%"."""
    ((rate, (low, high)),) = plan.partial.items()
    name = (terms.FPR if rate == "fpr" else terms.SENSITIVITY)(lang).lower()
    return _RANGE(lang, rate=name, low=formats.share(low), high=formats.share(high))


def p_equals(pvalue: float, is_bound: bool = False) -> str:
    """A p-value in a sentence: "p = 0.031", "p ≤ 0.010" or "p < 0.001"."""
    text = formats.pvalue(pvalue, is_bound)
    return f"p {text[0]} {text[1:]}" if text[0] in "<≤" else f"p = {text}"


def holm_p(gap: Difference, is_one_of_many: bool, lang: Lang) -> str:
    """For a pair that was picked by its result: the p-value that is adjusted over all tested."""
    p = p_equals(gap.holm_pvalue, gap.pvalue_is_bound)
    return say(lang, "Holm {p}", p=p) if is_one_of_many else p


def is_clear(gap: Difference) -> bool:
    """Whether a difference is beyond chance, by that p-value."""
    return gap.holm_pvalue < 1 - gap.confidence_level


def label_heading(analysis: Analysis, lang: Lang) -> str:
    """What stands over a column of `label`s."""
    return (terms.CLASS if analysis.scores[0].negative is None else terms.SCORE)(lang)


def rates_at_cutoff(score: ScoreResult) -> dict[str, str]:
    return {
        "sensitivity": formats.percent(score.cutoff.tpr),
        "specificity": formats.percent(score.cutoff.tn / score.curve.tally.negative_total),
    }


def quoted_rates(point: OperatingPoint, lang: Lang, *more: str) -> dict[str, str]:
    """The fields of a sentence on sensitivity, specificity and any `more`, with their intervals."""
    names = ("sensitivity", "specificity", *more)
    return {name: formats.quoted(getattr(point, name), lang, formats.percent) for name in names}


def fields(result: Any, *names: str) -> Record:
    """Some or all of a result's fields."""
    return {name: getattr(result, name) for name in names or result.__dataclass_fields__}


def estimate_record(found: Estimate | None) -> Record | None:
    if found is None:
        return None
    tested = ("pvalue", "pvalue_is_bound") if hasattr(found, "pvalue") else ()
    return fields(found, "value", "low", "high", "se", "method", "reason", *tested)


def difference_record(gap: Difference) -> Record:
    tested = ("statistic", "df", "pvalue", "holm_pvalue", "method", "reason")
    return fields(gap, "value", "low", "high", "se", *tested)


def pair_record(gap: Difference) -> Record:
    """The same, after the names of the two."""
    return fields(gap, "first", "second") | difference_record(gap)


def rows_of(table: Columns | None, *names: str) -> Rows | None:
    """Some or all of a table's columns, as a list of objects in the JSON."""
    from rocwise.output.strict_json import Rows

    return None if table is None else Rows(table, names or table.names)
