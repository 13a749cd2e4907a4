"""Read the follow-up, and work out everything that its part reports."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

import rocwise as rw
from rocwise import tables
from rocwise.engine.arrays import Array, BoolArray
from rocwise.engine.inputs.values import Column
from rocwise.message import Message, Note
from rocwise.stats.compare.difference import turned
from rocwise.stats.survival.curve import PAIRED_NAME
from rocwise.stats.survival.inputs import check_times, read_statuses
from rocwise.stats.survival.times import as_days
from rocwise.study.parts.comparisons import (
    MOST_COMPARED,
    REFERENCE_REVERSED,
    TOO_MANY_TO_COMPARE,
    reference_of,
)
from rocwise.study.parts.cutoffs import (
    MOST_CORRECTED,
    NOT_CORRECTED,
    beyond_scores,
)
from rocwise.study.parts.cutoffs.choice import Request, every_request, operating_point
from rocwise.study.parts.follow_up.horizons import horizon_of, runs, unit_in_name
from rocwise.study.parts.follow_up.view import MOST_DRAWN
from rocwise.study.present.shared import fields
from rocwise.study.results import ScoreResult
from rocwise.tables.cells.classes import joined, plain_positive
from rocwise.tables.spelling import label_key, quoted

if TYPE_CHECKING:
    from rocwise.study.part import Work
    from rocwise.study.parts.follow_up import FollowUp

_FEW_EVENTS, _FEW_FOLLOWED = 15, 10
_RESAMPLED = ("corrected", "stability")
_ABOUT_SCORES = ("reversed", "near_perfect", "constant", "two_valued")
FEW_EVENTS = Note(
    "few_events",
    "Only {n:,} {n:row has|rows have} the event by {horizon}. Treat the figures for that horizon "
    "as rough, or choose a later one.",
)
FEW_FOLLOWED = Note(
    "few_followed",
    "Only {n:,} {n:row is|rows are} still followed after {horizon}, to stand for all who are free "
    "of the event. Treat the figures for that horizon as rough, or choose an earlier one.",
)
MANY_HORIZONS = Note(
    "many_horizons",
    "Curves and cut-offs are given for the first {most:,} horizons. The others have AUCs and "
    "comparisons.",
)


def analyse(part: FollowUp, work: Work) -> None:
    plan = work.plan
    table = work.table = work.read(tables.read_multiclass, least=1)
    column = Message("Column {column}", column=quoted(plan.time))
    times, are_durations = as_days(table.amounts[plan.time])
    times = check_times(times, column)
    part.time_unit = "day" if are_durations else unit_in_name(plan.time)
    horizons = [horizon_of(each, plan.time, part.time_unit, are_durations) for each in plan.horizon]
    part.labels, part.columns = [label for _, label in horizons], runs(plan)
    status = _status(part, work)

    def fitted(names: list[str]) -> rw.SurvivalRoc:
        at = [time for time, _ in horizons]
        scores = {
            name: table.scores[name]
            if name in table.scores
            else dict(zip(at, map(table.scores.get, part.columns[name]), strict=True))
            for name in names
        }
        return rw.survival_roc(
            times, status, scores, horizons=at, competing=2,
            direction={name: plan.direction(part.columns[name][0]) for name in names},
            confidence_level=plan.confidence_level,
            method="wald" if plan.interval == "delong" else "logit-wilson",
        )  # fmt: skip

    part.found = fitted([*part.columns])
    part.scores = dict(_results(part, work))
    firsts = {each.name: each for each in reversed(part.scores.values())}
    work.scores += [firsts[name] for name in plan.scores]
    sound = [
        run for run, own in part.columns.items() if not any(firsts[c].is_reversed for c in own)
    ]
    part.pairs = []
    if len(sound) > MOST_COMPARED and plan.reference is None:
        work.notes.append(TOO_MANY_TO_COMPARE.of(most=MOST_COMPARED))
    elif len(sound) > 1:
        part.pairs = _pairs(part, work, part.found if sound == [*part.columns] else fitted(sound))
    part.concordance = dict(_concordance(part, work, times, status))
    work.notes += _notes(part)


def _status(part: FollowUp, work: Work) -> Array:
    """1 for the event, 2 for a competing one and 0 for a censoring. No status is left out."""
    plan, key = work.plan, work.table.classes
    # The library knows what 0, 1 and 2 usually mean.
    labels = np.array([*map(_as_code, key.names)], object)
    each_once = replace(key, codes=np.arange(len(labels)))

    def named(option: str) -> BoolArray:
        given = getattr(plan, option)
        return tables.rows_labelled(each_once, given, column=plan.truth, option=option)

    events, competing, censored = map(named, ("positive", "competing", "negative"))
    others = np.flatnonzero(~competing)
    if not plan.positive and (at := plain_positive([key.names[i] for i in others])) is not None:
        events[others[at]] = True
    if plan.negative_rest:
        censored = ~(events | competing)
    given = {
        "pos_label": labels[events],
        "competing": labels[competing],
        "censored": labels[censored],
    }
    name = Message("Column {column}", column=quoted(plan.truth))
    _, is_event, is_censored = read_statuses(Column(key.codes, None, labels), given, name)
    status: Array = 2 - is_event.view(np.uint8) - 2 * is_censored.view(np.uint8)
    part.ends = {}
    for end, code in (("event", 1), ("competing", 2), ("censored", 0)):
        counts = np.bincount(key.codes[status == code], minlength=len(labels))
        part.ends[end] = tuple(key.names[at] for at in counts.nonzero()[0]), int(counts.sum())
    own, n = part.ends["event"]
    rest = joined([name for name in key.names if name not in own])
    work.found["class_sizes"] = {joined(own): n, rest: len(status) - n}
    return status


def _as_code(label: str) -> Any:
    return int(key) if (key := label_key(label)) in ("0", "1", "2") else str(label)


def _results(part: FollowUp, work: Work) -> Iterator[tuple[tuple[str, int], ScoreResult]]:
    """Curves take memory, so only the drawn horizons get them, and columns that have no other."""
    plan = work.plan
    wanted = dict(zip(plan.scores, every_request(plan), strict=True))
    is_slow = len(plan.scores) > MOST_CORRECTED or work.is_large
    corrects, is_chosen = not is_slow if plan.resamples is None else plan.resamples > 0, False
    for done, (run, columns) in enumerate(part.columns.items(), 1):
        for at, name in enumerate(columns[: MOST_DRAWN if run in wanted else None]):
            with work.about(name):
                score = _result(part.found, run, at, name, wanted[name], work)
            if not score.is_reversed:
                is_chosen |= score.cutoff.is_chosen
                score = replace(score, **fields(score.cutoff, *_RESAMPLED)) if corrects else score
            yield (run, at), score
        work.progress("scoring", done, len(part.columns))
    if is_chosen and is_slow and plan.resamples is None:
        work.notes.append(NOT_CORRECTED)


def _result(
    found: rw.SurvivalRoc, run: str, at: int, name: str, wanted: list[Request], work: Work
) -> ScoreResult:
    (positive, negative), table = work.found["class_sizes"], work.table
    curve = replace(found.curve(run, found.horizons[at]), pos_label=positive)
    spelt = {"censored": table.censored[name], "grades": table.grades[name]}
    point, *more = (operating_point(each, curve, work.plan, **spelt) for each in wanted)
    score = ScoreResult(
        name=name, positive=positive, negative=negative, curve=curve, cutoff=point,
        more_cutoffs=tuple(more), auc=found.auc(run, curve.horizon),
        average_precision=curve.average_precision, **spelt,
    )  # fmt: skip
    # How few the rows are is said for each horizon, and not for each score.
    own = (note for note in curve.notes if note.code in _ABOUT_SCORES)
    return replace(score, notes=(*beyond_scores(score, [point, *more]), *own))


def _pairs(part: FollowUp, work: Work, found: rw.SurvivalRoc) -> list[list[rw.Difference]]:
    reference = None
    if (asked := reference_of(work.plan)) is not None:
        reference = next((run for run in found.names if asked in part.columns[run]), None)
        if reference is None:
            work.notes.append(REFERENCE_REVERSED)
            return []

    def at_horizon(at: int, horizon: float) -> Iterator[rw.Difference]:
        pairs = found.pairs(horizon, reference=reference)
        for row in zip(*(pairs[name].tolist() for name in pairs.names), strict=True):
            own: dict[str, Any] = dict(zip(pairs.names, row, strict=True))
            own |= {end: part.columns[own[end]][at] for end in ("first", "second")}
            gap = rw.Difference(**own, method=method, confidence_level=found.confidence_level)
            yield turned(gap) if gap.value < 0 and reference is None else gap

    method = "wald" if found.method == "wald" else PAIRED_NAME
    return [[*at_horizon(*each)] for each in enumerate(found.horizons)]


def _concordance(
    part: FollowUp, work: Work, times: Array, status: Array
) -> Iterator[tuple[str, tuple[rw.Estimate, rw.Estimate]]]:
    """With competing events these would answer another question than the AUCs do."""
    plan, limits = work.plan, "-wald" if part.found.method == "wald" else ""
    for name in () if part.ends["competing"][1] else part.columns:
        if name in work.table.scores:
            rows = times, status, work.table.scores[name]
            how: Any = {
                "direction": plan.direction(name),
                "confidence_level": plan.confidence_level,
            }
            harrell = rw.concordance(*rows, **how | {"method": f"harrell{limits}"})
            how |= {"method": f"uno{limits}", "until": max(part.found.horizons)}
            yield name, (harrell, rw.concordance(*rows, **how))


def _notes(part: FollowUp) -> Iterator[Note]:
    counts = part.found.counts
    order = np.argsort(counts.horizon).tolist()
    for note, own, least, scan in (
        (FEW_EVENTS, counts.cases, _FEW_EVENTS, order),
        (FEW_FOLLOWED, counts.event_free, _FEW_FOLLOWED, order[::-1]),
    ):
        for at in scan[:MOST_DRAWN]:
            if own[at] < least:
                yield note.of(n=int(own[at]), horizon=part.labels[at])
    if len(part.labels) > MOST_DRAWN:
        yield MANY_HORIZONS.of(most=MOST_DRAWN)
