"""Which labels are the positive class, and which the negative."""

from collections.abc import Sequence
from typing import Any

from rocwise.engine.inputs.names import counted, shortened
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.tables.cells.labels import Labels
from rocwise.tables.grid import encoding_advice
from rocwise.tables.spelling import code_of, label_key, nearest, quoted

# Positive, then negative.
PLAIN_PAIRS = (
    ("1", "0"),
    ("1", "-1"),
    ("true", "false"),
    ("yes", "no"),
    ("positive", "negative"),
    ("陽性", "陰性"),
    ("あり", "なし"),
    ("有", "無"),
)
_MOST_JOINED = 4


def plain_positive(names: Sequence[object]) -> int | None:
    """The index of the positive label, if these are two labels that leave no doubt."""
    keys = [label_key(name) for name in names]
    return next((keys.index(pair[0]) for pair in PLAIN_PAIRS if set(pair) == set(keys)), None)


def two_classes(
    labels: Labels, positive: Any, negative: Any, negative_rest: bool = False
) -> tuple[list[int], list[int]]:
    """The codes of the positive and the negative class, each given as labels, a label or None."""
    yes, no = _codes(labels, positive, "positive"), _codes(labels, negative, "negative")
    check_classes(labels)
    for code in set(yes) & set(no):
        raise InputError(
            "{@positive} and {@negative} both name {label}. Change one.",
            label=quoted(labels.names[code]),
        )
    rest = [code for code in labels.present() if code not in yes and code not in no]
    if not yes and len(no) == 1:
        yes = [code for code in rest if positive_of(labels, [*no, code]) == code][:1]
    if not yes and not no and len(rest) == 2:
        if (plain := positive_of(labels, rest)) is None:
            raise InputError(
                "Column {column} holds {held}. Say which is positive with {@positive:=}.{advice}",
                column=labels.place, held=_counted(labels),
                advice=encoding_advice(labels.place.origin, "".join(labels.names)),
            )  # fmt: skip
        yes = [rest.pop(rest.index(plain))]
    if (yes and no) or len(rest) == 1 or (negative_rest and rest):
        return yes or rest, no or rest
    if not rest:
        raise InputError(
            "{option} names every label of column {column}: {held}. Leave one for the other class.",
            option=Argument("positive" if yes else "negative"), column=labels.place,
            held=_counted(labels),
        )  # fmt: skip
    raise InputError(
        "Column {column} holds {n:,} values, not two: {held}. Correct the others, or name both "
        "classes with {@positive:=} and {@negative:=} to leave the others out. Each may name "
        "several labels, and {@negative_rest:True} makes all the others negative. If the classes "
        "are stages, {@order:=} gives the AUC at each split.",
        column=labels.place, n=len(labels.present()), held=_counted(labels),
    )  # fmt: skip


def positive_of(labels: Labels, pair: list[int]) -> int | None:
    """By the labels, or else by the codes that a file stores for them."""
    names = [labels.names[code] for code in pair]
    stored = {label_key(label): code for code, label in labels.place.value_labels.items()}
    for spellings in (names, [stored.get(label_key(name), name) for name in names]):
        if (at := plain_positive(spellings)) is not None:
            return pair[at]
    return None


def joined(labels: Sequence[str]) -> str:
    """What a class of several labels is called, in any language.

    >>> joined(["3", "4"]), joined("abcde")
    ('3/4', 'a/b/c/…')
    """
    if len(labels) == 1:
        return labels[0]
    return "/".join(labels if len(labels) <= _MOST_JOINED else [*labels[: _MOST_JOINED - 1], "…"])


def check_classes(labels: Labels) -> None:
    if len(labels.names) < 2:
        fault = Message("Column {column} holds no labels. ROC analysis needs two classes.")
        if labels.names:
            fault = Message(
                "Column {column} holds only one class, {held}. ROC analysis needs two classes."
            )
        raise InputError(fault, column=labels.place, held=_counted(labels))


def _codes(labels: Labels, given: Any, option: str) -> list[int]:
    codes = set()
    for label in given if isinstance(given, tuple | list) else () if given is None else [given]:
        if (code := code_of(labels.place.label(label), labels.names)) is None:
            raise lacks_label(labels, label, option)
        codes.add(code)
    return sorted(codes)


def lacks_label(labels: Labels, label: object, option: str) -> InputError:
    return InputError(
        "Column {column} does not hold {option} {label}.{offer} It holds {held}.{advice}",
        column=labels.place, option=Argument(option), label=quoted(label),
        offer=nearest(label_key(label), {label_key(name): name for name in labels.names}),
        held=_counted(labels) if labels.names else Message("no labels"),
        advice=encoding_advice(labels.place.origin),
    )  # fmt: skip


def _counted(labels: Labels) -> Message:
    """The labels with their counts; for one that occurs once, its row, if rows are at hand."""
    n = len(labels.present())
    entries = [
        labels.place.cell(int((labels.codes == code).argmax()), labels.names[code])
        if labels.counts[code] == 1 and len(labels.codes)
        else counted(quoted(labels.names[code]), labels.counts[code])
        for code in labels.commonest()[: min(n, 8)]
    ]
    return shortened(entries, n)
