"""What has changed for the worse over time, in words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from rocwise.message import Lang, Message
from rocwise.study.parts.groups.every import parse_every
from rocwise.study.parts.groups.words import JOINER
from rocwise.study.parts.groups.worst import adjusted_p, written

if TYPE_CHECKING:
    from rocwise.study.part import Plan, Record, ScoreResult

_CHANGES = {
    "auc": Message("the AUC of {score} fell"),
    "tpr": Message("the sensitivity of {score} at the cut-off fell"),
    "fpr": Message("the false positive rate of {score} at the cut-off rose"),
}
_WITHIN = Message("{change} where {column} is {group}")
_RECENT = Message(
    "In the last {span}, from {first} on, {change}: to {recent}, from {earlier} before ({p})."
)
_SINCE = Message("From {first} on, {change}: to {recent}, from {earlier} before ({p}).")
_PAST = Message(
    "From {first} to {last}, {change}: to {recent}, from {earlier} before ({p}). It was better "
    "again after that."
)


class Change(NamedTuple):
    """A row of a score's `drift`: the likeliest change in one measure, on one line.

    Attributes:
        line: The group of the other keys; empty if there are none.
        pvalue: Adjusted over the boundaries, measures, lines and scores.
    """

    measure: str
    line: str
    first: str
    last: str
    n_periods: int
    recent: float
    earlier: float
    pvalue: float
    is_worse: bool
    has_recovered: bool


def key_names(score: ScoreResult, plan: Plan) -> list[str]:
    """The keys, with the time last."""
    assert score.groups is not None
    return list(score.groups["keys"][0] if len(plan.by) > 1 else plan.by)


def changes(score: ScoreResult) -> list[Change]:
    """The rows of `drift` that are beyond chance."""
    if (table := score.drift) is None:
        return []
    return list(map(Change, *(table[name][table.is_worse].tolist() for name in Change._fields)))


def alarms(
    scores: Iterable[ScoreResult], plan: Plan, lang: Lang, phrase: Message | None = None
) -> list[str]:
    """A sentence for each change: first those that last, and of those the AUC's."""
    found = [(score, change) for score in scores for change in changes(score)]
    found.sort(key=lambda each: (each[1].has_recovered, each[1].measure != "auc", each[1].pvalue))
    return [(phrase or _phrase(*each))(lang, **_facts(*each, plan, lang)) for each in found]


def _facts(score: ScoreResult, change: Change, plan: Plan, lang: Lang) -> Record:
    what = _CHANGES[change.measure].of(score=score.name)
    if change.line:
        what = _WITHIN.of(
            change=what, column=JOINER.join(key_names(score, plan)[:-1]), group=change.line
        )
    recent, earlier = written(change.measure, change.recent, change.earlier)
    span = parse_every("every", plan.every).lasting(change.n_periods)
    when = {"first": change.first, "last": change.last, "span": span}
    means = {"recent": recent, "earlier": earlier, "p": adjusted_p(change.pvalue, lang)}
    return {"change": what, **when, **means}


def _phrase(score: ScoreResult, change: Change) -> Message:
    """Periods are "the last" if they follow each other with no gap, up to the end of the data."""
    if change.has_recovered:
        return _PAST
    assert score.groups is not None
    own = (score.groups.line == change.line).nonzero()[0][-change.n_periods :]
    start, end = score.groups.start[own], score.groups.end[own]
    is_last = (start[1:] == end[:-1]).all() and end[-1] == score.groups.end.max()
    return _RECENT if is_last else _SINCE
