"""Which label is the positive class, and which the negative."""

from collections.abc import Sequence

from rocwise.engine.inputs.names import counted, shortened
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.tables.cells.labels import Labels
from rocwise.tables.grid import encoding_advice
from rocwise.tables.spelling import label_key, nearest, quoted
from rocwise.tables.subsets import code_of

# Positive, then negative.
_PLAIN_PAIRS = (
    ("1", "0"),
    ("1", "-1"),
    ("true", "false"),
    ("yes", "no"),
    ("positive", "negative"),
    ("陽性", "陰性"),
    ("あり", "なし"),
    ("有", "無"),
)


def plain_positive(names: Sequence[str]) -> int | None:
    """The index of the positive label, if these are two labels that leave no doubt."""
    keys = [label_key(name) for name in names]
    return next((keys.index(pair[0]) for pair in _PLAIN_PAIRS if set(pair) == set(keys)), None)


def two_classes(labels: Labels, positive: object, negative: object) -> tuple[int, int]:
    """The codes of the positive and the negative class."""
    keys = [label_key(name) for name in labels.names]
    yes = None if positive is None else _code(labels, keys, positive, "positive")
    no = None if negative is None else _code(labels, keys, negative, "negative")
    check_classes(labels)
    if yes is not None and yes == no:
        raise InputError(
            "{@positive} and {@negative} both name {label}. Change one.", label=quoted(positive)
        )
    if yes is None and no is not None:
        partners = [one for one, other in _PLAIN_PAIRS if other == keys[no] and one in keys]
        yes = keys.index(partners[0]) if partners else 1 - no if len(keys) == 2 else None
    if len(keys) > 2 and (yes is None or no is None):
        raise InputError(
            "Column {column} holds {n:,} values, not two: {held}. Correct the others, or name both "
            "classes with {@positive:=} and {@negative:=} to leave the others out.",
            column=labels.place, n=len(keys), held=_counted(labels),
        )  # fmt: skip
    if yes is None:
        yes = plain_positive(labels.names)
    if yes is None:
        raise InputError(
            "Column {column} holds {held}. Say which is positive with {@positive:=}.{advice}",
            column=labels.place, held=_counted(labels),
            advice=encoding_advice(labels.place.origin, "".join(labels.names)),
        )  # fmt: skip
    return yes, 1 - yes if no is None else no


def check_classes(labels: Labels) -> None:
    if len(labels.names) < 2:
        fault = Message("Column {column} holds no labels. ROC analysis needs two classes.")
        if labels.names:
            fault = Message(
                "Column {column} holds only one class, {held}. ROC analysis needs two classes."
            )
        raise InputError(fault, column=labels.place, held=_counted(labels))


def _code(labels: Labels, keys: list[str], label: object, option: str) -> int:
    if (code := code_of(label, keys)) is not None:
        return code
    raise InputError(
        "Column {column} does not hold {option} {label}.{offer} It holds {held}.{advice}",
        column=labels.place, option=Argument(option), label=quoted(label),
        offer=nearest(label_key(label), dict(zip(keys, labels.names, strict=True))),
        held=_counted(labels) if keys else Message("no labels"),
        advice=encoding_advice(labels.place.origin),
    )  # fmt: skip


def _counted(labels: Labels) -> Message:
    """The labels with their counts; for one that occurs once, its row, if rows are at hand."""
    entries = [
        labels.place.cell(int((labels.codes == code).argmax()), labels.names[code])
        if labels.counts[code] == 1 and len(labels.codes)
        else counted(quoted(labels.names[code]), labels.counts[code])
        for code in labels.commonest()[:8]
    ]
    return shortened(entries, len(labels.names))
