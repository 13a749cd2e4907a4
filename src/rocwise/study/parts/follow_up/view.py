"""A study of follow-up in one language: the names that its text, tables and figures share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from rocwise.message import OR, Lang, Listed, Message, say
from rocwise.study.parts.follow_up import FollowUp
from rocwise.study.parts.time_units import UNITS

if TYPE_CHECKING:
    from rocwise.stats.auc.interval import AucEstimate
    from rocwise.study.part import Analysis, ScoreResult

(OVER_TIME,) = FollowUp.plot_kinds
MOST_DRAWN, MOST_LINES = 6, 7
HORIZON, AUC_OVER_TIME = Message("Horizon"), Message("AUC over time")
ENDS = {
    "event": Message("Event"),
    "competing": Message("Competing event"),
    "censored": Message("Censored"),
}
NOT_ADJUSTED = Message("No adjustment was made for the number of horizons.")
HARRELL, UNO = Message("Harrell's C"), Message("Uno's C")


@dataclass(frozen=True)
class View:
    """A horizon is known by its number, `at`."""

    part: FollowUp
    analysis: Analysis
    lang: Lang

    @property
    def numbers(self) -> range:
        return range(len(self.part.labels))

    @property
    def last(self) -> int:
        """The number of the latest horizon."""
        return max(self.numbers, key=self.part.found.horizons.__getitem__)

    @property
    def has_competing(self) -> bool:
        return self.part.ends["competing"][1] > 0

    @cached_property
    def reversed(self) -> set[str]:
        """The columns that run the other way at their first horizon."""
        return {each.name for each in self.analysis.reversals}

    @property
    def event(self) -> str:
        """The event in a sentence."""
        from rocwise.study.present.shared import class_name

        return class_name(self.analysis.plan, self.analysis.scores[0].positive)

    def horizon(self, at: int) -> str:
        return self.part.labels[at](self.lang)

    def auc(self, run: str, at: int) -> AucEstimate:
        return self.part.found.auc(run, self.part.found.horizons[at])

    def scores_at(self, at: int) -> list[ScoreResult]:
        return [score for (_, own), score in self.part.scores.items() if own == at]

    def status(self, end: str) -> str:
        """Such as "status = 1 or 2"."""
        labels = Listed(self.part.ends[end][0], OR)
        return say(self.lang, "{column} = {n}", column=self.analysis.plan.truth, n=labels)

    def length(self, time: float, *, names_column: bool = True) -> str:
        """A time that was worked out, in the unit of the column if that is known."""
        rounded = f"{time:.0f}" if time >= 100 else f"{time:.3g}"
        if self.part.time_unit is None:
            named = Message("{n}, in the unit of the variable {column}", n=rounded)
            return named(self.lang, column=self.analysis.plan.time) if names_column else rounded
        return UNITS[self.part.time_unit].amount(self.lang, n=rounded, count=time)

    def reported(self) -> list[tuple[int, ScoreResult]]:
        """The results whose cut-offs are findings, each with its horizon."""
        return [(at, each) for (_, at), each in self.part.scores.items() if self.is_sound(each)]

    def is_sound(self, score: ScoreResult) -> bool:
        """Whether it runs the stated way, both at its own horizon and at its column's first."""
        return not (score.is_reversed or score.name in self.reversed)
