"""The study that a table's columns seem to call for."""

import re
from typing import NamedTuple

from rocwise.study.parts.multiclass import class_in_name
from rocwise.tables import ColumnProfile, Profile
from rocwise.tables.spelling import label_key, words_of

_MOST_SCORES = 3
_MOST_LABELS = 5

# These match a column's name as `words_of` gives it.
_TRUTH = re.compile(
    r"truth|label|outcome|target|diagnos|class|転帰|診断|正解|\b(y|true|actual|gold)\b$|^actual"
)
_EVENT = re.compile(
    r"^((vital|surv(ival)?|os|pfs|dfs|rfs|fu) ?)?(status|stat|event)$"
    r"|\b(death|dead|died|relapse|recurrence)\b|死亡|生死|再発|イベント"
)
_CONDITION = re.compile(r"^(ill|sick|diseased?|case|observed|obs|response|default|fraud|churn)$")
_PREDICTION = re.compile(r"\b(pred|preds|predicted|predictions?|y ?hat|ypred)\b|予測")
_FOLLOW_UP = re.compile(
    r"follow ?up|^(fu|surv(ival)?|os|pfs|dfs|rfs) ?(time|days|months|years)$|^time to "
    r"|(観察|追跡|生存)(期間|日数|月数|年数)"
)
_TIME = re.compile(r"^((time|days|weeks|months|years|duration) ?)+$")


class Suggestion(NamedTuple):
    """Column names, and the labels to name where they are no plain pair."""

    truth: str | None
    scores: tuple[str, ...]
    is_multiclass: bool = False
    positive: str | None = None
    negative: str | None = None
    is_rarer: bool = False
    """Whether `positive` is the rarer of two labels."""
    follow_up: str | None = None
    """A column that seems to say how long each subject was followed."""


def suggestion(profile: Profile) -> Suggestion:
    """A first command that is likely to work, and to mean something."""
    numeric = [
        column
        for column in profile.columns
        if column.kind == "number" and column.distinct > 1 and not column.is_identifier
    ]
    truth = _likely_truth(profile, numeric)
    if truth is None:
        return Suggestion(None, _offered(numeric))
    if by_class := _class_scores(truth, numeric):
        return Suggestion(truth.name, by_class, is_multiclass=True)
    others = [column for column in numeric if column is not truth]
    times = [column for column in others if _is_follow_up(column, truth)]
    scores = _offered([column for column in others if column not in times])
    found = Suggestion(truth.name, scores, follow_up=times[0].name if times else None)
    if truth.positive is not None:
        return found
    (commonest, most), (second, fewer) = truth.common[:2]
    if truth.distinct > 2:
        return found._replace(positive=second, negative=commonest)
    return found._replace(positive=second, is_rarer=fewer < most)


def _offered(columns: list[ColumnProfile]) -> tuple[str, ...]:
    """A column of two values is more often a trait than a score, so it is the last resort."""
    graded = [column for column in columns if column.distinct > 2]
    return tuple(column.name for column in (graded or columns)[:_MOST_SCORES])


def _likely_truth(profile: Profile, numeric: list[ColumnProfile]) -> ColumnProfile | None:
    """First by its name, then by a plain pair of labels, then the last column of two values."""

    def merits(column: ColumnProfile) -> tuple[int, ...]:
        return (
            not _PREDICTION.search(words_of(column.name)),
            bool(_class_scores(column, numeric)),
            _says_truth(column),
            not column.is_identifier,
            column.distinct == 2,
            column.positive is not None,
        )

    candidates = (
        column
        for column in reversed(profile.columns)
        if column.distinct == 2
        or (2 < column.distinct <= _MOST_LABELS and _says_truth(column))
        or _class_scores(column, numeric)
    )
    return max(candidates, key=merits, default=None)


def _says_truth(column: ColumnProfile) -> int:
    """How plainly its name says so, from 0 to 2."""
    name = words_of(column.name)
    if _TRUTH.search(name):
        return 2
    return int(bool(_EVENT.search(name) or (column.distinct == 2 and _CONDITION.search(name))))


def _class_scores(truth: ColumnProfile, numeric: list[ColumnProfile]) -> tuple[str, ...]:
    """The columns named after its three or more classes, if there is just one for each."""
    # Columns such as x_1, x_2 and x_3 are not named after the values of every rating.
    if len(truth.labels) < 3 or (truth.kind == "number" and not _says_truth(truth)):
        return ()
    codes = {label_key(label): code for code, label in enumerate(truth.labels)}
    named = {c.name: class_in_name(label_key(c.name), codes) for c in numeric if c is not truth}
    found = {name: code for name, code in named.items() if code is not None}
    return tuple(found) if sorted(found.values()) == sorted(codes.values()) else ()


def _is_follow_up(column: ColumnProfile, truth: ColumnProfile) -> bool:
    name = words_of(column.name)
    is_beside_event = _TIME.search(name) and _EVENT.search(words_of(truth.name))
    return bool(_FOLLOW_UP.search(name) or is_beside_event)
