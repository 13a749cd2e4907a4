"""A reader study as its tables, prose and figures all need it."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from rocwise.message import Lang, say
from rocwise.output import formats
from rocwise.study.present.shared import class_names, cutoff_rule, some, value_name

if TYPE_CHECKING:
    from rocwise.stats.compare.difference import Difference
    from rocwise.stats.readers.study import ReaderStudy
    from rocwise.study.part import Analysis, ScoreResult


RATES: tuple[Any, ...] = ("sensitivity", "specificity")


class Arm(NamedTuple):
    """A modality or a model. `name` is the study's, and `label` is for people."""

    name: str
    label: str
    column: str
    is_model: bool
    is_calls: bool
    score: ScoreResult


class View:
    """The study's arms, in one language; or those of `calls`, the same study at its cut-offs."""

    def __init__(self, analysis: Analysis, lang: Lang, calls: ReaderStudy | None = None) -> None:
        assert analysis.readers is not None
        self.analysis, self.plan, self.lang = analysis, analysis.plan, lang
        self.study = calls or analysis.readers
        table = self.study.modalities
        kinds = zip(table.is_model.tolist(), table.is_calls.tolist(), strict=True)
        self.arms = [
            Arm(score.name, self._label(score, is_model), score.column, is_model, is_calls, score)
            for score, (is_model, is_calls) in zip(analysis.scores, kinds, strict=True)
        ]
        self.models = [arm for arm in self.arms if arm.is_model]
        self.people = [arm for arm in self.arms if not arm.is_model]
        self.rated = [arm for arm in self.arms if not arm.is_calls]
        self.called = [arm for arm in self.arms if arm.is_calls]
        self.classes = class_names(self.plan, analysis.scores[0])

    def _label(self, score: ScoreResult, is_model: bool) -> str:
        if is_model and score.name == self.plan.model:
            return _with_column(self.plan.reader, score.name)
        if self.plan.modality is not None and score.name != score.column:
            return _with_column(self.plan.modality, score.name)
        is_alone = not is_model and sum(~self.study.modalities.is_model) == 1
        return say(self.lang, "Readers ({column})", column=score.name) if is_alone else score.name

    @property
    def pairs(self) -> list[tuple[Arm, Arm]]:
        """Every two arms, the better first. One that runs the other way is not compared."""
        sound = [arm for arm in self.arms if not arm.score.is_reversed]
        return [self.ordered(a, b) for a, b in combinations(sound, 2)]

    @property
    def cutoffs(self) -> str:
        """Each column's, as in "grade ≥ 4"."""
        rules = {arm.column: cutoff_rule(arm.score, self.lang) for arm in self.arms}
        return some([" ".join(each) for each in rules.items()], self.lang)

    def ordered(self, a: Arm, b: Arm) -> tuple[Arm, Arm]:
        return (a, b) if self.study.pair(a.name, b.name).value >= 0 else (b, a)

    def differences(self, a: Arm, b: Arm) -> dict[str, Difference]:
        """Ratings differ in their AUCs, and yes-or-no calls in their two rates."""
        measures = RATES if a.is_calls or b.is_calls else ("auc",)
        return {measure: self.study.pair(a.name, b.name, measure) for measure in measures}


def _with_column(column: str, name: str) -> str:
    return f"{column} {name}" if name.isdigit() else value_name(column, name)


def gap_style(measure: str) -> formats.Style:
    """A difference's numbers. A limit just short of 0 keeps its sign, as the verdict rests on it.

    >>> gap_style("auc")(-0.00027, 3), gap_style("sensitivity")(0.0512, 3)
    ('-0.0003', '5.1%')
    """
    style = formats.decimal if measure == "auc" else formats.percent

    def written(value: float, digits: int) -> str:
        shown = (more for more in range(digits, digits + 4) if round(value, more))
        return style(value, next(shown, digits))

    return written
