"""From a long table of readings to a grid of readers by cases for each modality."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import (
    Array,
    BoolArray,
    ColumnLike,
    Direction,
    NanPolicy,
    plain,
    without_gaps,
)
from rocwise.engine.inputs.labels import Groups
from rocwise.engine.inputs.names import shortened
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.errors import InputError
from rocwise.message import Argument, Message

MOST_MODALITIES, MOST_READERS = 50, 2000
_LISTED = 5

_READING = Message("reader {reader!r}, case {case!r}")
_READING_IN = Message("reader {reader!r}, case {case!r} in modality {modality!r}")
_LACKS = Message("reader {reader!r} lacks {n:case|cases} {cases}")
_LACKS_ALL = Message("reader {reader!r} lacks every case")
_IN_MODALITY = Message("in modality {modality!r}, {gap}")


class Modality(NamedTuple):
    """One way of rating every case.

    Attributes:
        ratings: A row for each reader and a column for each case. A model has one row.
        column: The name of the ratings that it comes from.
    """

    name: Any
    ratings: Array
    direction: Direction
    column: Any

    @property
    def is_model(self) -> bool:
        return len(self.ratings) == 1


class Crossed(NamedTuple):
    """A fully crossed study. `positive` is each case's class."""

    positive: BoolArray
    readers: list[Any]
    modalities: list[Modality]
    pos_label: Any
    n_omitted: int


class _Keys(NamedTuple):
    """Whose reading each row is. Without modalities there is one, named None."""

    modality: Groups
    reader: Groups
    case: Groups

    def of_rows(self, rows: BoolArray) -> "_Keys":
        """Some rows' keys. Only the cases keep the names that these rows lack."""
        modality, reader, case = (key._replace(codes=key.codes[rows]) for key in self)
        return _Keys(_renumbered(modality), _renumbered(reader), case)

    def names_at(self, row: Any) -> dict[str, Any]:
        return {role: plain(key.names[key.codes[row]]) for role, key in self._asdict().items()}


def cross(
    y_true: ColumnLike,
    ratings: Mapping[Any, ColumnLike],
    directions: list[Direction],
    keys: Mapping[str, ColumnLike | None],
    model: Any,
    pos_label: Any,
    nan_policy: NanPolicy,
) -> Crossed:
    """Check that every reader read every case once in every modality, and lay the ratings out."""
    sample, found = _checked(y_true, ratings, keys, pos_label, nan_policy)
    positive = _class_of_cases(sample.positive, found)
    is_model = _rows_of_model(model, found.reader)
    people = found if model is None else found.of_rows(~is_model)
    _check_counts(len(people.reader.names), len(people.modality.names) * len(ratings))
    order = _grid_order(people)
    modalities = []
    for column, values, direction in zip(ratings, sample.scores, directions, strict=True):
        grid = values[~is_model][order].reshape([len(key.names) for key in people])
        for name, own in _parts_of(grid, column, people.modality.names.tolist(), len(ratings)):
            modalities.append(Modality(name, own, direction, column))
        if model is not None:
            scores = _scores_of_model(values[is_model], found.of_rows(is_model))
            name = model if len(ratings) == 1 else f"{column}, {model}"
            modalities.append(Modality(name, scores[None], direction, column))
    _check_names(modalities)
    readers = people.reader.names.tolist()
    if all(each.is_model for each in modalities):  # The readers merely agree.
        modalities = [m._replace(ratings=m.ratings.repeat(len(readers), 0)) for m in modalities]
    return Crossed(positive, readers, modalities, sample.pos_label, sample.n_omitted)


def _checked(
    y_true: ColumnLike,
    ratings: Mapping[Any, ColumnLike],
    keys: Mapping[str, ColumnLike | None],
    pos_label: Any,
    nan_policy: NanPolicy,
) -> tuple[Sample, _Keys]:
    named = {
        f"rating[{name!r}]" if len(ratings) > 1 else "rating": ratings[name] for name in ratings
    }
    found = {}
    for role, key in keys.items():
        if key is None and role == "modality":
            continue
        sample = check_sample(
            y_true, named, pos_label=pos_label, groups=(role, key), nan_policy=nan_policy
        )
        assert sample.groups is not None
        assert sample.roster is not None
        if unplaced := sample.n_omitted - int(sample.roster.n_omitted.sum()):
            raise InputError(
                "{name} is missing in {n:,} {n:row|rows}. Fill it in, or drop {n:that row|them}.",
                name=Argument(role),
                n=unplaced,
            )
        found[role] = sample.groups
    only = Groups(np.zeros(len(sample.positive), np.intp), np.array([None]))
    return sample, _Keys(**{"modality": only} | found)


def _renumbered(key: Groups) -> Groups:
    codes, is_used = without_gaps(key.codes, len(key.names))
    return Groups(codes, key.names[is_used])


def _class_of_cases(positive: BoolArray, keys: _Keys) -> BoolArray:
    positives = np.bincount(keys.case.codes, positive)
    mixed = keys.case.names[(positives > 0) & (positives < np.bincount(keys.case.codes))]
    if len(mixed):
        raise InputError(
            "{@y_true} differs between the readings of {n:,} {n:case|cases}: {cases}. A case has "
            "one true class. Correct it, or, if each class's cases are numbered from 1, give every "
            "case a name of its own.",
            n=len(mixed),
            cases=_some(mixed),
        )
    return positives > 0


def _rows_of_model(model: Any, readers: Groups) -> BoolArray:
    if model is None:
        return np.zeros(len(readers.codes), np.bool_)
    places = [at for at, name in enumerate(readers.names.tolist()) if is_named(name, model)]
    if not places:
        raise InputError(
            "{@model} is {model!r}, and the readers are {readers}. Name the one that is a model. "
            "If its scores have a column of their own, give it beside the ratings instead.",
            model=model,
            readers=_some(readers.names),
        )
    rows: BoolArray = readers.codes == places[0]
    return rows


def is_named(name: Any, asked: Any) -> bool:
    """Whether a label is the one asked for, either of which may be the other's text."""
    return bool(name == asked) or str(name) == str(asked)


def _check_counts(readers: int, modalities: int) -> None:
    if readers < 2:
        raise InputError(
            "A reader study needs two or more readers, and {@reader} names {n}. With one, the "
            "ratings are ordinary scores: analyse them without {@reader}.",
            n=readers,
        )
    for name, n, most in (
        ("reader", readers, MOST_READERS),
        ("modality", modalities, MOST_MODALITIES),
    ):
        if n > most:
            raise InputError(
                "{name} has {n:,} values, and the limit is {most:,}. Check that it is the right "
                "column.",
                name=Argument(name), n=n, most=most,
            )  # fmt: skip


def _grid_order(keys: _Keys) -> Array:
    """The rows in the order of modality, reader and case, if they fill that grid exactly."""
    shape = [len(key.names) for key in keys]
    cells = np.ravel_multi_index([key.codes for key in keys], shape)
    order = cells.argsort(kind="stable")
    repeated = order[1:][np.diff(cells[order]) == 0]
    if len(repeated):
        first = keys.names_at(repeated[0])
        raise InputError(
            "{n:,} {n:row repeats|rows repeat} a reading; the first is {first}. Keep one rating of "
            "each case by each reader. If the rows are different ways of reading, {@modality} "
            "must name the column that tells them apart.",
            n=len(repeated),
            first=(_READING if first["modality"] is None else _READING_IN).of(**first),
        )
    if len(cells) < (whole := int(np.prod(shape))):
        raise InputError(
            "The design is not fully crossed: {n:,} of the {whole:,} readings {n:is|are} missing "
            "({gaps}). Every reader must rate every case in every modality. Add what is missing, "
            "or leave out those readers or cases.",
            n=whole - len(cells), whole=whole, gaps=_gaps(keys),
        )  # fmt: skip
    return order


def _gaps(keys: _Keys) -> Message:
    """The first readers that lack cases, and those cases."""
    modalities, readers, cases = (key.names for key in keys)
    sessions = keys.modality.codes * len(readers) + keys.reader.codes
    counts = np.bincount(sessions, minlength=len(modalities) * len(readers))
    short, gaps = (counts < len(cases)).nonzero()[0], []
    for session in short[:_LISTED].tolist():
        lacking = np.delete(cases, keys.case.codes[sessions == session])
        modality, reader = divmod(session, len(readers))
        gap = _LACKS.of(n=len(lacking), cases=_some(lacking)) if counts[session] else _LACKS_ALL
        gap = gap.of(reader=plain(readers[reader]))
        name = plain(modalities[modality])
        gaps.append(gap if name is None else _IN_MODALITY.of(modality=name, gap=gap))
    text = gaps[0]
    for gap in gaps[1:] + [Message("…")] * (len(short) > len(gaps)):
        text = Message("{first}; {second}", first=text, second=gap)
    return text


def _parts_of(
    grid: Array, column: Any, names: list[Any], columns: int
) -> Iterator[tuple[Any, Array]]:
    """A column's modalities by name. Ratings that no reader changes are a model's."""
    if columns > 1 and (grid == grid[0, 0]).all():
        yield column, grid[0, :1]
        return
    for name, own in zip(names, grid, strict=True):
        is_model = columns * len(names) > 1 and (own == own[0]).all()
        yield column if name is None else name, own[:1] if is_model else own


def _scores_of_model(values: Array, keys: _Keys) -> Array:
    """One score for each case, which may be repeated in each modality."""
    cases, model = keys.case, plain(keys.reader.names[0])
    if len(lacking := np.delete(cases.names, cases.codes)):
        raise InputError(
            "The model {model!r} has no score for {n:case|cases} {cases}. Add what is missing, or "
            "leave out those cases.",
            model=model, n=len(lacking), cases=_some(lacking),
        )  # fmt: skip
    scores = np.empty(len(cases.names), values.dtype)
    scores[cases.codes] = values
    if (differs := scores[cases.codes] != values).any():
        raise InputError(
            "The model {model!r} has different scores for case {case!r}. Keep one for each case.",
            model=model,
            case=keys.names_at(differs.argmax())["case"],
        )
    return scores


def _check_names(modalities: list[Modality]) -> None:
    """A name that several columns share is told apart by the column's."""
    counts = Counter(str(each.name) for each in modalities)
    for at, each in enumerate(modalities):
        if counts[str(each.name)] > 1:
            modalities[at] = each._replace(name=f"{each.column}, {each.name}")
    ((name, n),) = Counter(str(each.name) for each in modalities).most_common(1)
    if n > 1:
        raise InputError(
            "A model and a modality have the same name ({name}). Rename one of them.", name=name
        )


def _some(names: Array) -> Message:
    return shortened([repr(plain(name)) for name in names[:_LISTED]], len(names))
