"""A study of three or more classes, with one score for each."""

from typing import Any

import numpy as np

from rocwise import tables
from rocwise.errors import InputError
from rocwise.stats.designs.multiclass import roc_auc_multiclass
from rocwise.study.checks import in_command_terms
from rocwise.study.plan import Plan
from rocwise.study.reading import account_of, columns_wanted, design_of
from rocwise.study.results import Analysis
from rocwise.study.scoring import Progress, score_results
from rocwise.tables.spelling import label_key, listed, quoted


def multiclass_study(source: Any, plan: Plan, progress: Progress) -> Analysis:
    assert plan.multiclass is not None
    table = tables.read_multiclass(source, **columns_wanted(plan))
    progress("scoring", 0, len(plan.scores))
    names = table.classes.names
    codes = _classes_of_scores(names, plan)
    # Numbered in the order of the scores, the classes line up with the columns.
    places = np.argsort(codes)[table.classes.codes]
    with in_command_terms():
        found = roc_auc_multiclass(
            places,
            dict(enumerate(table.scores.values())),
            labels=range(len(codes)),
            scheme=plan.multiclass,
            average=plan.average or "macro",
            direction=plan.direction(plan.scores[0]),
            **design_of(table, plan),
        )
        overall = found.auc_ci(plan.confidence_level, method=plan.auc_method)
    curves = ((found.curves[place], names[code], None) for place, code in enumerate(codes))
    scores, notes = score_results(table, curves, plan, progress)
    return Analysis(
        scores=scores,
        multiclass=found,
        multiclass_auc=overall,
        notes=notes,
        **account_of(source, table, plan),
    )


def _classes_of_scores(names: tuple[str, ...], plan: Plan) -> list[int]:
    """Which class each score is for. The order of the columns is never taken to say."""
    known = f"{quoted(plan.truth)} holds {listed(list(map(quoted, names)))}"
    if len(plan.scores) != len(names):
        raise InputError(
            f"--multiclass needs one --score for each of the {len(names):,} classes, and "
            f"has {len(plan.scores):,}: {known}."
        )
    if plan.classes and len(plan.classes) != len(names):
        raise InputError(f"Give --class once for each score, in their order: {known}.")
    codes = {label_key(name): code for code, name in enumerate(names)}
    found = []
    for given in plan.classes or plan.scores:
        key = label_key(given)
        code = codes.get(key) if plan.classes else _class_in_name(key, codes)
        if code is None or code in found:
            raise InputError(
                f"{quoted(given)} names no class of its own: {known}. Give --class once for each "
                "score, in their order."
            )
        found.append(code)
    return found


def _class_in_name(column: str, codes: dict[str, int]) -> int | None:
    """The class that a name such as "cat", "p_cat" or "cat prob" ends or starts with.

    >>> _class_in_name("p_very_low", {"low": 0, "very_low": 1})
    1
    """
    breaks = [at for at, character in enumerate(column) if character in " _.:("]
    ends = [column[at + 1 :].removesuffix(")") for at in breaks]
    starts = [column[:at] for at in reversed(breaks)]
    return next((codes[part] for part in (column, *ends, *starts) if part in codes), None)
