"""Follow-up time: each score's curve, AUC and cut-off at some horizons, allowing for censoring."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rocwise.checks import clash
from rocwise.message import Lang, Message
from rocwise.output.document import Block, Section
from rocwise.study.options import DESIGN, Option, column_names, only_with
from rocwise.study.part import Exhibit, Part, Record, deferred
from rocwise.study.parts.cutoffs import Cutoffs
from rocwise.study.parts.follow_up.horizons import check_horizons, runs

if TYPE_CHECKING:
    from rocwise.output.series import Series
    from rocwise.stats.compare.difference import Difference
    from rocwise.stats.estimate import Estimate
    from rocwise.stats.survival.horizons import SurvivalRoc
    from rocwise.study.part import Analysis, Plan, Plot, ScoreResult, StudyPlots, Work
    from rocwise.study.parts.follow_up import prose, tables, view
else:
    prose, tables, view = deferred(__name__, "prose", "tables", "view")


_check_others = only_with(
    "horizon", "competing", "per_horizon", "truth", "positive", "negative", "negative_rest",
    "scores", "lower", "reference", "interval", "confidence_level", "resamples", "seed", "cutoff",
    "sensitivity", "tpr", "recall", "specificity", "fpr", "precision", "alert_rate", "miss_cost",
    "false_alarm_cost",
)  # fmt: skip


def _check_plan(option: str, plan: Plan) -> None:
    _check_others(option, plan)
    if plan.interval not in (None, "logit-wilson", "delong"):
        raise clash(Message("{@interval:{method}}", method=plan.interval), option)
    runs(plan)


class FollowUp(Part):
    """A *run* is one score over all the horizons: a column, or a column for each.

    Attributes:
        found: The library's result, whose scores are the runs and whose horizons are numbers.
        time_unit: That of the times, if it is known: "day", "month" and so on.
        labels: What each horizon is called.
        ends: The statuses and the rows of the "event", of "competing" ones and of the "censored".
        columns: Each run's column at each horizon.
        scores: By run and horizon's number, the results that have a curve and a cut-off.
        pairs: The comparisons at each horizon, if any, with the better first or the reference last.
        concordance: For each run of one column, Harrell's C and Uno's up to the last horizon.
    """

    asked_by = ("time",)
    stands_alone = True
    plot_kinds = ("auc-by-time",)
    options = (
        Option("time", DESIGN, "COL",
               Message("the length of follow-up; --truth then says how it ended"),
               agrees=_check_plan, needs="horizon", role="amounts"),
        Option("horizon", DESIGN, "T", Message("count the event up to this time; repeat for more"),
               repeats=True, check=check_horizons, needs="time", alias="horizons"),
        Option("competing", DESIGN, "VALUE", Message("a status that rules the event out"),
               repeats=True, needs="time"),
        Option("per_horizon", DESIGN, "COL",
               Message("a score that is for one horizon; repeat in their order"),
               repeats=True, check=column_names, needs="time"),
    )  # fmt: skip

    found: SurvivalRoc
    time_unit: str | None
    labels: list[Message]
    ends: dict[str, tuple[tuple[str, ...], int]]
    columns: dict[str, list[str]]
    scores: dict[tuple[str, int], ScoreResult]
    pairs: list[list[Difference]]
    concordance: dict[str, tuple[Estimate, Estimate]]

    def run(self, work: Work) -> None:
        from rocwise.study.parts.follow_up.analysis import analyse

        analyse(self, work)

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        return "" if analysis.reversals else prose.headline(view.View(self, analysis, lang))

    def summary(self, analysis: Analysis, lang: Lang) -> Iterable[Block]:
        return tables.summary(view.View(self, analysis, lang))

    def outcome(self, analysis: Analysis, lang: Lang) -> Iterable[tuple[str, str]]:
        return tables.outcome(view.View(self, analysis, lang))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        return tables.sections(view.View(self, analysis, lang))

    def methods(self, analysis: Analysis, lang: Lang) -> Iterable[str]:
        return prose.methods(view.View(self, analysis, lang))

    def results(self, analysis: Analysis, lang: Lang) -> Iterable[str]:
        return prose.results(view.View(self, analysis, lang))

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        return [*exhibits, *prose.exhibits(view.View(self, analysis, lang))]

    def record(self, analysis: Analysis) -> Record:
        from rocwise.study.parts.follow_up.records import follow_up_record

        return {"follow_up": follow_up_record(view.View(self, analysis, "en"))}

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        horizon = next(at for (_, at), each in self.scores.items() if each is score)
        return {"horizon": self.found.horizons[horizon], **Cutoffs().score_record(analysis, score)}

    def swept(self, analysis: Analysis) -> Iterable[tuple[Record, ScoreResult]]:
        return [({"horizon": self.found.horizons[at]}, s) for (_, at), s in self.scores.items()]

    def series(self, analysis: Analysis, lang: Lang) -> Iterable[Series]:
        from rocwise.study.parts.follow_up.figures import series

        return series(view.View(self, analysis, lang))

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.study.parts.follow_up.figures import plots_of

        return plots_of(view.View(self, planner.analysis, planner.lang), planner, kind)
