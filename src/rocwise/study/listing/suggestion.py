"""The study that a table's columns seem to call for."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import polars as pl

from rocwise.message import OR, Listed, Message, Note
from rocwise.study.listing import follow_up, layouts
from rocwise.study.listing.advice import Suggestion, grades_to_order, named, numeric
from rocwise.study.listing.truth import TRAIT, candidates, class_scores, classes, says_truth
from rocwise.tables import ColumnProfile, Profile
from rocwise.tables.cells.dates import unix_times_of
from rocwise.tables.cells.grades import RESULTS
from rocwise.tables.cells.identifiers import names_identifier
from rocwise.tables.cells.notation import written
from rocwise.tables.grid import Place
from rocwise.tables.spelling import label_key, name_key, words_of
from rocwise.tables.survey import Glance

_MOST_SCORES = 3
_MOST_GRADES = 10
_MOST_CANDIDATES = 8

# These match a column's name as `words_of` gives it.
_READER = re.compile(
    r"^(reader|rater|observer|radiologist|pathologist|endoscopist|reviewer|assessor|examiner"
    r"|(読影|評価|判定|観察|評定)(者|医|医師)|検者) ?(id|no|name|名|番号)?$"
)
_MODALITY = re.compile(
    r"^(reading )?(modality|treatment|test|method|mode|condition|session)( id)?$"
    r"|^(読影|撮影|撮像|検査)?(モダリティ|条件|方法|法)$"
)
_PATIENT = re.compile(
    r"^(patient|subject|participant) ?(id|no|number)?$|^(患者|被験者|症例|カルテ) ?(id|no|番号)$"
)

_TRY = Message("Name the column of true classes and the scores to judge. For example:")
_STACKED = Message(
    "The same values of {id} recur for each {long}, so this looks like scores stacked in a long "
    "table. To compare them in pairs:"
)
_READERS = Message("This looks like a study in which several readers rated the same cases:")
_NO_TRUTH = Message(
    "No column looks like the true classes. If one is, put its name for COLUMN; for a table of "
    "another shape, see --help."
)
_UNSURE = Message(
    "It is not clear which column holds the true classes: it could be {names}. Put its name for "
    "COLUMN."
)
_ONLY_ONE = Message(
    "Its name does not say that {truth} holds the true classes: it is only the likeliest column. "
    "Check that it does."
)
_NO_TIME = Note(
    "follow_up_unused",
    "{time} looks like follow-up time, but {truth} was taken as known for all, however soon their "
    "follow-up ended. To allow for that, give {@time:{time}} and {@horizon}.",
)
_NO_READER = Note(
    "readers_unused",
    "Several readers seem to have rated the same cases, but their rows were pooled. For a reader "
    "study, give {@reader:{reader}} and {@case:{case}}.",
)
_NO_CLUSTER = Note(
    "patients_recur",
    "{column} has only {n:,} different values in {lines:,} lines, but the lines were taken to be "
    "independent, so the intervals may be too narrow. If some are of one person, give "
    "{@cluster:{column}}.",
)


def suggestion(found: Glance) -> Suggestion:
    """A first command that is likely to work, and to mean something."""
    profile = found.profile
    truths = candidates(profile)
    shapes: list[Callable[[Glance], Suggestion | None]] = [
        layouts.list_of_scores,
        layouts.counts_across,
    ]
    if not any(map(says_truth, truths)):
        shapes.append(layouts.counts_down)
    if not any(says_truth(each) or each.positive for each in truths):
        shapes.append(partial(layouts.column_for_each_class, by_name=bool(truths)))
    for shape in shapes:
        if (suggested := shape(found)) is not None:
            return suggested
    return _with_truth(found, truths[0]) if len(truths) == 1 else _unsure(profile, truths)


def _unsure(profile: Profile, truths: list[ColumnProfile]) -> Suggestion:
    scores = _offered(profile, [column for column in numeric(profile) if column not in truths])
    names = [column.name for column in truths]
    lead = _UNSURE.of(names=Listed(names[:_MOST_CANDIDATES], OR)) if names else _NO_TRUTH
    return Suggestion(lead, {"truth": "COLUMN", "scores": scores or "COLUMN"}, candidates=names)


def _with_truth(found: Glance, truth: ColumnProfile) -> Suggestion:
    profile = found.profile
    if by_class := class_scores(truth, numeric(profile)):
        return Suggestion(_TRY, {"truth": truth.name, "multiclass": True, "scores": by_class})
    lead, design = _design(found, truth)
    others = [each for each in profile.columns if each.name not in (truth.name, *design.values())]
    times = [each for each in others if follow_up.is_time(each, truth)]
    labels, remarks = classes(truth)
    if times and "reader" not in design:
        followed = follow_up.suggestion(found, truth, times[0])
        lead, labels, remarks = followed.lead, followed.options, [*followed.remarks]
    scores, on_scores = _scores(profile, [each for each in others if each not in times], design)
    doubt = [] if says_truth(truth) else [_ONLY_ONE.of(truth=truth.name)]
    options = {"truth": truth.name} | labels | scores | design
    return Suggestion(lead, options, [*doubt, *remarks, *on_scores])


def _design(found: Glance, truth: ColumnProfile) -> tuple[Message, dict[str, str]]:
    """The columns that show the same cases to have several rows."""
    if design := _reader_design(found.profile, truth):
        return _READERS, design
    if (pair := layouts.stacking(found, truth)) is not None:
        design = {"long": pair[0], "id": pair[1]}
        return _STACKED.of(**design), design
    return _TRY, {}


def hints_at_design(name: str) -> bool:
    """Whether a column of this name could lead to one of the `overlooked` notes."""
    return follow_up.may_be_time(name) or any(p.search(words_of(name)) for p in (_READER, _PATIENT))


def overlooked(profile: Profile, truth: str, used: Iterable[str]) -> Iterator[Note]:
    """What the listing would suggest for this truth, unless its column is already `used`."""
    taken = {*map(name_key, (truth, *used))}
    for outcome in (each for each in profile.columns if name_key(each.name) == name_key(truth)):
        design = _reader_design(profile, outcome)
        if design and name_key(design["reader"]) not in taken:
            yield _NO_READER.of(**design)
        free = (each for each in profile.columns if name_key(each.name) not in taken)
        if not design and (times := [each for each in free if follow_up.is_time(each, outcome)]):
            yield _NO_TIME.of(time=times[0].name, truth=outcome.name)


def recurring_patients(profile: Profile) -> Iterator[Note]:
    """For a study that takes every line of the table, and takes each to be another person."""
    for each in named(profile, _PATIENT)[:1]:
        if 2 < each.distinct < (lines := profile.rows - each.missing):
            yield _NO_CLUSTER.of(column=each.name, n=each.distinct, lines=lines)


def _reader_design(profile: Profile, truth: ColumnProfile) -> dict[str, str]:
    readers = [each for each in named(profile, _READER) if each.distinct > 1]
    who = [each for each in profile.columns if each.is_identifier and each not in (truth, *readers)]
    if readers and (cases := [each for each in who if each.distinct < profile.rows]):
        ways = [each for each in named(profile, _MODALITY) if each.distinct > 1]
        case = max(cases, key=lambda each: each.distinct)
        design = {"reader": readers[0].name, "case": case.name}
        return design | ({"modality": ways[0].name} if ways else {})
    return {}


def _scores(
    profile: Profile, columns: list[ColumnProfile], design: dict[str, str]
) -> tuple[dict[str, Any], list[Message]]:
    """Numbers; or else yes-or-no results; or else grades."""
    tests = [each for each in columns if each.kind == "text" and _is_result(each)]
    numbers = [each for each in numeric(profile) if each in columns]
    # Values that only count upwards may be a sorted score after all.
    counted = [each for each in columns if each.kind == "number" and each.is_identifier]
    counted = [each for each in counted if not names_identifier(each.name)]
    if scores := _offered(profile, numbers or tests or counted):
        # Beside a design, a second column would be asked to play a part that it may not have.
        return {"scores": scores[-1:] if design else scores}, []
    for each in (each for each in columns if not TRAIT.search(words_of(each.name))):
        if each.kind == "text" and 2 <= each.distinct <= min(_MOST_GRADES, profile.rows - 1):
            order, remark = grades_to_order(each.name, each.labels)
            return {"scores": each.name, **order}, [remark]
    return {"scores": "COLUMN"}, []


def _offered(profile: Profile, columns: list[ColumnProfile]) -> tuple[str, ...]:
    """Two values, codes with labels, and Unix times are seldom a score: a last resort."""
    plain = (each for each in columns if not each.labels or any(map(written, each.labels)))
    graded = [each for each in plain if each.distinct > 2 and not _is_unix_time(profile, each)]
    return tuple(column.name for column in (graded or columns)[:_MOST_SCORES])


def _is_unix_time(profile: Profile, column: ColumnProfile) -> bool:
    commonest = pl.Series([text for text, _ in column.common])
    return unix_times_of(commonest, Place(profile.origin, column.name)) is not None


def _is_result(column: ColumnProfile) -> bool:
    return {*map(label_key, column.labels)} in map(set, RESULTS)
