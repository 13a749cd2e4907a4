"""Whether a table follows its subjects in time, and the options for that."""

import re
from typing import Any

from rocwise.message import Message
from rocwise.study.listing.advice import GUESSED, Suggestion, side
from rocwise.study.listing.truth import EVENT, classes
from rocwise.tables import ColumnProfile
from rocwise.tables.spelling import label_key, words_of
from rocwise.tables.survey import Glance

# These match a name or a label as `words_of` gives it.
_FOLLOW_UP = re.compile(
    r"follow ?up|^(fu|surv(ival)?|os|pfs|dfs|rfs) ?(time|days|months|years)$|^time to "
    r"|(観察|追跡|生存)(期間|日数|月数|年数)"
)
_TIME = re.compile(r"^((time|days|weeks|months|years|duration) ?)+$|^(?!age).* (days|months)$")
_CENSORED = re.compile(r"^(0|alive|censor(ed)?|生存|打ち?切り?)$")

_FOLLOWED = Message(
    "{time} looks like follow-up time. This allows for how long each subject was followed:"
)
_HORIZON = Message("{horizon} is only an example: give the time that your question is about.")


def may_be_time(name: str) -> bool:
    return any(pattern.search(words_of(name)) for pattern in (_FOLLOW_UP, _TIME))


def is_time(column: ColumnProfile, truth: ColumnProfile) -> bool:
    """By its own name; or by a vaguer one, beside a truth that is an event."""
    name, words = words_of(column.name), [words_of(label) for label in truth.labels]
    is_event = EVENT.search(words_of(truth.name)) or any(map(_CENSORED.search, {*words} - {"0"}))
    is_named = _FOLLOW_UP.search(name) or (is_event and _TIME.search(name))
    return column.kind == "number" and column.distinct > 1 and bool(is_named)


def suggestion(found: Glance, truth: ColumnProfile, time: ColumnProfile) -> Suggestion:
    options, remarks = _statuses(truth)
    (event,) = options.get("positive", [truth.positive])
    horizon = _horizon(found, truth, time, event)
    options |= {"time": time.name, "horizon": horizon}
    lead = _FOLLOWED.of(time=time.name)
    return Suggestion(lead, options, [*remarks, _HORIZON.of(horizon=horizon)])


def _statuses(truth: ColumnProfile) -> tuple[dict[str, Any], list[Message]]:
    """Of three or more, one is the event, one is censoring, and the others compete."""
    if truth.distinct == 2:
        return classes(truth)
    commonest = [label for label, _ in truth.common]
    censored = max(commonest, key=lambda label: bool(_CENSORED.search(words_of(label))))
    event, *others = sorted((n for n in truth.labels if n != censored), key=side, reverse=True)
    options = {"positive": (event,), "negative": censored, "competing": tuple(others)}
    return options, [GUESSED.of(label=event)]


def _horizon(found: Glance, truth: ColumnProfile, time: ColumnProfile, event: object) -> str:
    """About the median time, if an event comes by then and some subject is followed longer."""
    times = found.numbers(time.name)
    is_event = [label_key(each) == label_key(event) for each in found.cells(truth.name)]
    first: Any = times.filter(is_event).min()
    middle = times.round_sig_figs(2).quantile(0.5, "lower")
    is_sound = first is None or (first <= middle and (times > middle).any())
    return f"{middle if is_sound else first:.15g}"
