"""Which label is the positive class, and which the negative."""

from collections.abc import Sequence

from rocwise.errors import InputError
from rocwise.tables.cells.labels import Labels
from rocwise.tables.spelling import encoding_advice, label_key, listed, nearest, quoted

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
_SAME_TRUTH = {"1": "true", "true": "1", "0": "false", "false": "0"}


def plain_positive(names: Sequence[str]) -> int | None:
    """The index of the positive label, if these are two labels that leave no doubt."""
    keys = [label_key(name) for name in names]
    return next((keys.index(pair[0]) for pair in _PLAIN_PAIRS if set(pair) == set(keys)), None)


def two_classes(labels: Labels, positive: object, negative: object) -> tuple[int, int]:
    """The codes of the positive and the negative class."""
    keys = [label_key(name) for name in labels.names]
    yes = None if positive is None else _code(labels, keys, positive, "--positive")
    no = None if negative is None else _code(labels, keys, negative, "--negative")
    check_classes(labels)
    if yes is not None and yes == no:
        raise InputError(f"--positive and --negative both name {quoted(positive)}. Change one.")
    if yes is None and no is not None:
        partners = [one for one, other in _PLAIN_PAIRS if other == keys[no] and one in keys]
        yes = keys.index(partners[0]) if partners else 1 - no if len(keys) == 2 else None
    if len(keys) > 2 and (yes is None or no is None):
        raise InputError(
            f"{labels.place} holds {len(keys):,} values, not two: {_counted(labels)}. Correct the "
            "others, or name both classes with --positive and --negative to leave the others out."
        )
    if yes is None:
        yes = plain_positive(labels.names)
    if yes is None:
        raise InputError(
            f"{labels.place} holds {_counted(labels)}. Say which is positive with --positive."
            + encoding_advice(labels.place.origin, "".join(labels.names))
        )
    return yes, 1 - yes if no is None else no


def check_classes(labels: Labels) -> None:
    if len(labels.names) < 2:
        found = f"only one class, {_counted(labels)}" if labels.names else "no labels"
        raise InputError(f"{labels.place} holds {found}. ROC analysis needs two classes.")


def _code(labels: Labels, keys: list[str], label: object, option: str) -> int:
    key = label_key(label)
    for each in (key, _SAME_TRUTH.get(key)):
        if each in keys:
            return keys.index(each)
    raise InputError(
        f"{labels.place} does not hold {option} {quoted(label)}."
        + nearest(key, dict(zip(keys, labels.names, strict=True)))
        + f" It holds {_counted(labels) or 'no labels'}."
        + encoding_advice(labels.place.origin)
    )


def _counted(labels: Labels) -> str:
    """The labels with their counts; for one that occurs once, its row, if rows are at hand."""
    most = 8
    entries = []
    for rank, code in enumerate(labels.commonest()):
        name, count = labels.names[code], labels.counts[code]
        if count == 1 and rank < most and len(labels.codes):
            entries.append(labels.place.cell(int((labels.codes == code).argmax()), name))
        else:
            entries.append(f"{quoted(name)} ({count:,} row{'s' * int(count > 1)})")
    return listed(entries, most)
