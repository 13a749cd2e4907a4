"""Which column seems to be the truth, and which of its labels the class to detect."""

import re
from typing import Any

from rocwise.message import Message, for_shell
from rocwise.study.listing.advice import GUESSED, numeric, side
from rocwise.study.parts.multiclass import class_in_name
from rocwise.tables import ColumnProfile, Profile
from rocwise.tables.phrases import phrase
from rocwise.tables.spelling import label_key, words_of

_MOST_LABELS = 5

# These match a column's name as `words_of` gives it.
_TRUTH = re.compile(
    r"truth|label|outcome|target|diagnos|class|転帰|診断|正解|\b(y|true|actual|gold)\b$|^actual"
)
EVENT = re.compile(
    r"^((vital|surv(ival)?|os|pfs|dfs|rfs|fu) ?)?(status|stat|event)$"
    r"|\b(death|dead|died|relapse|recurrence)\b|死亡|生死|再発|イベント"
)
_CONDITION = re.compile(
    r"^(is |has )?(ill|sick|diseased?|case|observed|obs|response|default|fraud|churn|疾患|病理)$"
)
_PREDICTION = re.compile(r"\b(pred|preds|predicted|predictions?|y ?hat|ypred)\b|予測")
TRAIT = re.compile(
    r"^(sex|gender|male|female|site|cent(er|re)|hospital|ward|split|set|fold|batch|lot|model"
    r"|method|modality|reader|性別|施設|モダリティ|読影者)$"
)
_UNDECIDED = re.compile(
    r"unknown|indeterminate|equivocal|uncertain|unsure|pending|inconclusive|missing|保留|不明|未"
)
_RARER = Message(
    "{label} is offered only because it is the rarer label. Check that it is the class to detect."
)
_BY_NAME = Message("{label} is taken for the class to detect by its name alone. Check that it is.")
_OTHERS = Message(
    "Any other label is left out. To join labels, repeat --positive or --negative, or give "
    "--negative-rest."
)
_ORDERED = Message(
    "If the classes have an order, give --order {phrase} from the lowest, in place of --positive "
    "and --negative, for the AUC at each split."
)

Labels = tuple[str, ...]


def candidates(profile: Profile) -> list[ColumnProfile]:
    """The columns that are likeliest to be the truth. Only a name can put one before another."""
    scores = numeric(profile)

    def merits(column: ColumnProfile) -> tuple[int, ...]:
        return (
            not _PREDICTION.search(words_of(column.name)),
            bool(class_scores(column, scores)),
            says_truth(column),
            not column.is_identifier,
            column.distinct == 2,
            {*map(side, column.labels)} == {-1, 1} and column.positive is None,
        )

    found = {
        column.name: merits(column)
        for column in profile.columns
        if (_has_classes(column, profile) or class_scores(column, scores))
        and not TRAIT.search(words_of(column.name))
    }
    best = max(found.values(), default=None)
    return [column for column in profile.columns if found.get(column.name, ()) == best]


def _has_classes(column: ColumnProfile, profile: Profile) -> bool:
    """Two values do; a few more need a name that says so, or must be words that recur."""
    if not 2 < column.distinct <= _MOST_LABELS:
        recurs = profile.rows - column.missing > 2
        return column.distinct == 2 and (
            recurs or column.positive is not None or says_truth(column) > 0
        )
    return bool(says_truth(column)) or (column.kind == "text" and column.distinct < profile.rows)


def says_truth(column: ColumnProfile) -> int:
    """How plainly its name says so, from 0 to 2."""
    name = words_of(column.name)
    if _TRUTH.search(name):
        return 2
    return int(bool(EVENT.search(name) or (column.distinct == 2 and _CONDITION.search(name))))


def class_scores(truth: ColumnProfile, scores: list[ColumnProfile]) -> tuple[str, ...]:
    """The columns named after its three or more classes, if there is just one for each."""
    # Columns such as x_1, x_2 and x_3 are not named after the values of every rating.
    if len(truth.labels) < 3 or (truth.kind == "number" and not says_truth(truth)):
        return ()
    codes = {label_key(label): code for code, label in enumerate(truth.labels)}
    named = {c.name: class_in_name(label_key(c.name), codes) for c in scores if c is not truth}
    found = {name: code for name, code in named.items() if code is not None}
    return tuple(found) if sorted(found.values()) == sorted(codes.values()) else ()


def classes(truth: ColumnProfile) -> tuple[dict[str, Any], list[Message]]:
    """The options that name the classes where they are no plain pair, and what to check."""
    if truth.positive is not None:
        return {}, []
    labels = [label for label, _ in truth.common if not _UNDECIDED.search(words_of(label))]
    labels = labels if len(labels) > 1 else [label for label, _ in truth.common]
    is_all = len(labels) == truth.distinct
    yes, no, remark = _sides(labels, dict(truth.common))
    options: dict[str, Any] = {"positive": yes}
    if is_all and len(no) > 1:
        options["negative_rest"] = True
    elif truth.distinct > 2:
        options["negative"] = no
    remarks = [remark.of(label="/".join(yes))]
    if len(yes) + len(no) < truth.distinct:
        remarks.append(_OTHERS)
    if len(labels) > 2 and len(no) == 1:
        remarks.append(_ORDERED.of(phrase=for_shell([phrase(truth.name, "A,B,C")])))
    return options, remarks


def _sides(labels: list[str], counts: dict[str, int]) -> tuple[Labels, Labels, Message]:
    """The positive labels, the negative ones, and the ground for that. The commonest is first."""
    yes, no = (tuple(sorted(n for n in labels if side(n) == each)) for each in (1, -1))
    if len(yes) == 1 and len(no) == len(labels) - 1:
        return yes, no, _BY_NAME
    if len(no) == 1:
        return tuple(sorted({*labels} - {*no})), no, GUESSED
    commonest, second, *others = labels
    is_rarer = not others and counts[second] < counts[commonest]
    return (second,), (commonest,), _RARER if is_rarer else GUESSED
