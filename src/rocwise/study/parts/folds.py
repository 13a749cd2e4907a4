"""The mean AUC over cross-validation folds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import rocwise as rw
from rocwise.bibliography import FAWCETT_2006, Cited
from rocwise.errors import InputError
from rocwise.message import Lang, Message, say
from rocwise.output.document import Section
from rocwise.study.options import DESIGN, Option, no_resampling
from rocwise.study.part import Part, Record
from rocwise.study.parts.groups import subset_table
from rocwise.study.present.shared import rows_of

if TYPE_CHECKING:
    from rocwise.stats.designs.folds import CrossValidatedAuc
    from rocwise.study.part import Analysis, Exhibit, Plot, ScoreResult, StudyPlots, Work
    from rocwise.tables import BinaryTable, Key


MOST_FOLDS = 10_000
_MEAN_CURVE = Message("A curve is the mean over the folds, and the key gives the mean AUC.")
_FAINT = Message("The faint lines are the folds' own curves.")

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_FOLDS = Message("The AUC was averaged over the {n:,} cross-validation folds of {column}.")
_SAY_MEAN_CURVE = Message("The folds' ROC curves were averaged at each false positive rate.")


class Folds(Part):
    asked_by = ("fold",)
    options = (
        Option("fold", DESIGN, "COL", Message("the mean AUC over cross-validation folds"),
               agrees=no_resampling, excludes=("by", "partial_fpr", "partial_tpr"), role="groups"),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        from dataclasses import replace

        import numpy as np

        plan, key = work.plan, work.table.keys[work.plan.fold]
        _check_folds(key, work.table, plan.fold)

        def results(score: ScoreResult) -> dict[str, Any]:
            found = rw.roc_auc_cv(**work.arguments(score.name), folds=key.codes)
            table = {name: found.folds[name] for name in found.folds.names}
            found = replace(found, folds=rw.Columns(table | {"fold": np.array(key.names, object)}))
            return {
                "auc": found.auc_ci(plan.confidence_level, method=plan.auc_method),
                "average_precision": float(
                    np.mean([c.average_precision for c in found.curves.values()])
                ),
                "folds": found,
            }

        work.update(results)

    def about_best(self, analysis: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        return say(lang, "That is the mean of {n:,} folds.", n=len(_of(ranked[0]).curves))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        for score in analysis.scores:
            blocks = list(subset_table(_of(score).folds, analysis.plan.fold, None, lang))
            yield Section("folds", say(lang, "{score} in each fold", score=score.name), blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        yield _SAY_FOLDS(lang, n=len(_of(analysis.scores[0]).curves), column=analysis.plan.fold)
        if any(score.auc.reason is None for score in analysis.scores):
            yield say(
                lang,
                "Its variance was that of a mean of the folds' AUCs, each with DeLong's variance.",
            )
        if len(analysis.reversals) < len(analysis.scores):
            yield say(lang, "Cut-offs were evaluated on the out-of-fold scores taken together.")

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        n = len(_of(analysis.scores[0]).curves)
        yield say(lang, "Each AUC was the mean over {n:,} cross-validation folds.", n=n)

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        legend = [_MEAN_CURVE(lang), *([_FAINT(lang)] if len(analysis.scores) == 1 else [])]
        own: Any = {"legend": legend, "methods": [Cited(_SAY_MEAN_CURVE(lang), FAWCETT_2006)]}
        return [each._replace(**own) if each.kind == "roc" else each for each in exhibits]

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        return {"folds": rows_of(_of(score).folds, "fold", "auc", "n_positive", "n_negative")}

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.output.figures.drawings.forest import MEAN, row_of
        from rocwise.output.figures.drawings.roc_plot import draw_folds

        plan, (first, *others) = planner.analysis.plan, planner.scores
        if kind == "forest" and not others:
            rows = [
                row_of(name, curve.auc_ci(plan.confidence_level, method=plan.auc_method), curve)
                for name, curve in _of(first).curves.items()
            ]
            return [planner.forest_within(first, plan.fold, rows, MEAN)]

        def of_folds(plot: Plot) -> Plot:
            if not plot.is_roc:
                return plot._replace(title=say(planner.lang, "All folds pooled"))
            results = [(each.name, _of(each), each.auc) for each in plot.scores]
            return plot._replace(draw=partial(draw_folds, results=results, log_fpr=planner.log_fpr))

        return plots if kind in ("forest", "flow") else list(map(of_folds, plots))


def _of(score: ScoreResult) -> CrossValidatedAuc:
    assert score.folds is not None
    return score.folds


def _check_folds(key: Key, table: BinaryTable, column: str) -> None:
    import numpy as np

    from rocwise.tables.spelling import quoted

    positives = np.bincount(key.codes, table.is_positive)
    lacking = ((positives == 0) | (positives == np.bincount(key.codes))).nonzero()[0]
    if len(lacking):
        raise InputError(
            "{lacking:,} of the {n:,} folds in {column} hold one class only, and so have no AUC; "
            "the first is {first}. Use fewer folds, stratified by class.",
            lacking=len(lacking), n=len(key.names), column=quoted(column),
            first=quoted(key.names[lacking[0]]),
        )  # fmt: skip
    if len(key.names) > MOST_FOLDS:
        raise InputError(
            "{column} has {n:,} folds, and the limit is {most:,}. For an AUC in each of many "
            "groups, use {@by:=}.",
            column=quoted(column), n=len(key.names), most=MOST_FOLDS,
        )  # fmt: skip
