"""How well the scores that are probabilities match what happened."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.errors import InputError
from rocwise.message import Lang, Message, Note, say, sentences
from rocwise.output import formats
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.output.formats import coarse
from rocwise.study.figures.chart import chart
from rocwise.study.options import OUTPUT, Option
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.stats.curve import RocCurve
    from rocwise.stats.views.calibration import Calibration
    from rocwise.study.part import Analysis, ScoreResult, Work

# Of more scores than this, those between 0 and 1 are more likely a screen's shares than models.
_MOST_UNASKED = 12
_MOST_QUOTED, _MOST_DRAWN = 3, 7
_SOUNDS_LIKE_ONE = re.compile(r"(?i)prob(?!e|l)|risk|pred(?!n)|fitted|^p$|^p_|確率|リスク|予測")
# Chance puts the slope and the ratio both this near to 1, in standard errors, once in 2,000 times.
_TOO_NEAR = 0.03
# With these options, the answer rests on something other than the scores' fit to their own rows.
_HONEST = {"combine", "base", "validate"}

MEASURES = {
    "slope": Message("Slope"),
    "intercept": Message("Intercept"),
    "observed_over_expected": Message("Observed / expected"),
}
_IDEALS = Message(
    "Ideal probabilities have a slope of 1, an intercept of 0, and as many positives observed as "
    "expected. A slope under 1 means that they are too extreme, and a ratio under 1 that they are "
    "too high. Parentheses hold {level} confidence intervals."
)
_CERTAIN = Message(
    "{name} is exactly 0 or 1 in {n} {n:row|rows}, {wrong} of them wrongly. Those count in the "
    "ratio and the Brier score only."
)
_OWN_PREVALENCE = Message("These hold at the sample's prevalence, not at the stated one.")
_FITTED = Message(
    "{names} look like probabilities that were fitted to these very rows, so their AUCs ({aucs}) "
    "flatter them, and the test of AUCs below is not valid if one model contains the other. To "
    "test what a marker adds, give the markers themselves, with --combine and --base."
)
_SAY_FITTED = Message(
    "The calibration of {names} was as exact as that of a model on the rows that it was fitted to; "
    "for such models the AUC is optimistic, and a test between nested ones is not valid."
)
FITTED_HERE = Note(
    "fitted_here",
    "The calibration is too exact for chance, as when a logistic model is judged on the rows that "
    "it was fitted to. If so, its AUC is too high and its calibration shows nothing. Give the "
    "markers themselves with --combine, or use new rows.",
)
WRONGLY_CERTAIN = Note(
    "wrongly_certain",
    "A probability of exactly 0 or 1 is wrong in {n} {n:row|rows}. The calibration slope and "
    "intercept have to leave those out, and so flatter it. Use unrounded probabilities.",
)

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_TAKEN = Message("The values of {names} were taken as predicted probabilities.")
_SAY_MEASURES = Message(
    "Calibration was assessed by the slope and intercept of a logistic regression on the logit of "
    "the probability, and by the ratio of observed to expected positives."
)
_SAY_BRIER = Message("Overall accuracy of the probabilities was measured by the Brier score.")
_SAY_VARIANTS = {
    "wald": Message("The intervals for calibration were Wald's, on the log scale for the ratio."),
    "sandwich": Message(
        "The intervals for calibration used a sandwich variance for the design and Student's t, on "
        "the log scale for the ratio."
    ),
    "firth": Message("Where the classes did not overlap, that regression used Firth's penalty."),
}
_SAY_CERTAIN = Message("Probabilities of exactly 0 or 1 were left out of the regressions.")
_SAY_CURVE = Message(
    "Calibration curves came from logistic regression on a restricted cubic spline of the logit, "
    "with {knots} knots at quantiles."
)
_SAY_LINE = Message("With too few distinct probabilities for a spline, the curve was a logistic.")
_SAY_RESULT = Message(
    "For {name}, the calibration slope was {slope}, the intercept {intercept} and the ratio of "
    "observed to expected positives {observed_over_expected}."
)
_SAY_RANGE = Message("Over the {n:,} scores, the calibration slope ranged from {low} to {high}.")
_LEGEND = Message(
    "The smooth curve is the observed share of positives, shaded with its pointwise {level} "
    "confidence band; on the diagonal it equals the predicted probability."
)
_ALONE = Message("Dots are groups of rows by probability, and spikes show its distribution.")
_KEY = Message("O/E is the ratio of observed to expected positives.")


class Checked(NamedTuple):
    """One set of probabilities, against what happened."""

    name: str
    found: Calibration
    brier: float

    @classmethod
    def of(cls, name: str, curve: RocCurve, level: float) -> Checked:
        found = curve.calibration(level)
        for measure in MEASURES:
            getattr(found, measure)  # So that a stored study keeps its numbers.
        return cls(name, found, curve.brier)

    @property
    def looks_fitted(self) -> bool:
        """A logistic model's own rows give it a slope and a ratio of exactly 1."""
        both = (self.found.slope, self.found.observed_over_expected)
        return len(self.found) > 2 and all(abs(e.value - 1) < _TOO_NEAR * e.se for e in both)

    def record(self) -> Record:
        found = self.found
        estimates = {
            name: shared.estimate_record(getattr(found, name))
            for name in (*MEASURES, "in_the_large")
        }
        rest = dict(zip(("n_certain", "n_wrongly_certain"), found.certain, strict=True))
        smooth = {"n_knots": found.n_knots, **found.smooth.to_dict()}
        return {**estimates, "brier": self.brier, **rest, "smooth": smooth}


class Calibrations(Part):
    options = (
        Option("calibration", OUTPUT, "",
               Message("report calibration (default: if scores look like probabilities)"),
               excludes=("engine",)),
        Option("no_calibration", OUTPUT, "", Message("the scores are not probabilities"),
               excludes=("calibration",)),
    )  # fmt: skip
    judges = True
    checked: Mapping[str, Checked] = MappingProxyType({})

    def run(self, work: Work) -> None:
        from rocwise.stats.views.calibration import holds_probabilities

        plan = work.plan
        if plan.no_calibration or not work.has_rows:
            return
        # A validation cohort is never passed over for being badly calibrated.
        chosen = (work.parent or work).scores
        wanted = {score.name for score in chosen if plan.calibration or _seems_one(score, work)}
        if (held := (work.parent or work).held_out) is not None:
            wanted = {n for n in wanted if 0 <= held.scores[n].min() <= held.scores[n].max() <= 1}
        self.checked = {
            score.name: Checked.of(score.name, score.curve, plan.confidence_level)
            for score in work.scores
            if score.name in wanted and not score.grades and holds_probabilities(score.curve.tally)
        }
        is_of_panel = plan.validate and (plan.combine or plan.base)  # Which reports its own.
        if plan.calibration and not (self.checked or is_of_panel):
            raise InputError(
                "{@calibration} needs probabilities of the positive class, from 0 to 1, and no "
                "score holds those. Divide percentages by 100, or leave it out."
            )
        work.update(lambda score: {"notes": (*score.notes, *self._notes(score))})

    def _notes(self, score: ScoreResult) -> Iterator[Note]:
        if (own := self.checked.get(score.name)) is not None:
            if own.looks_fitted:
                yield FITTED_HERE
            if (wrong := own.found.certain[1]) and own.found.slope.reason is None:
                yield WRONGLY_CERTAIN.of(n=round(wrong) or 1)

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        """No verdict between models that are judged on their own rows."""
        fitted = [name for name, own in self.checked.items() if own.looks_fitted]
        if len(fitted) < 2 or analysis.comparison is None or analysis.plan.given.keys() & _HONEST:
            return ""
        aucs = shared.some([formats.value(analysis[name].auc) for name in fitted], lang)
        return _FITTED(lang, names=shared.some(fitted, lang), aucs=aucs)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        if self.checked:
            title = say(lang, "Calibration")
            blocks = calibration_blocks([*self.checked.values()], analysis, lang)
            if len(self.checked) <= _MOST_DRAWN:
                blocks.append(
                    chart(analysis, title, lang=lang, kind="calibration", score=[*self.checked])
                )
            yield Section("calibration", title, blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if self.checked:
            yield _SAY_TAKEN(lang, names=shared.some([*self.checked], lang))
            yield from calibration_methods([*self.checked.values()], lang)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        defined = [own for own in self.checked.values() if len(own.found.smooth)]
        if fitted := [own.name for own in defined if own.looks_fitted]:
            yield _SAY_FITTED(lang, names=shared.some(fitted, lang))
        if len(defined) <= _MOST_QUOTED:
            yield from (calibration_result(own, lang) for own in defined)
            return
        slopes = sorted((own.found.slope for own in defined), key=float)
        low, high = formats.value(slopes[0]), formats.value(slopes[-1])
        yield _SAY_RANGE(lang, n=len(slopes), low=low, high=high)

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        if not 0 < len(self.checked) <= _MOST_UNASKED:
            return exhibits
        checked, names = [*self.checked.values()], shared.some([*self.checked], lang)
        own = calibration_exhibit("calibration", names, checked, lang)
        return [*exhibits, own._replace(scores=tuple(self.checked))]

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        own = self.checked.get(score.name)
        return {"calibration": own and own.record()}


def _seems_one(score: ScoreResult, work: Work) -> bool:
    """A probability. A concentration may be under 1 too, but seldom near the positives' share."""
    from rocwise.stats.views.calibration import holds_probabilities
    from rocwise.stats.views.recalibration import Predictions

    if not holds_probabilities(tally := score.curve.tally):
        return False
    is_split = score.negative is not None and not hasattr(work.table, "is_positive")
    if score.is_reversed or is_split or len(tally.scores) <= 2 or len(work.scores) > _MOST_UNASKED:
        return False
    if _SOUNDS_LIKE_ONE.search(score.name) or (tally.scores[-1] < 0.1 < 0.9 < tally.scores[0]):
        return True
    return 0.5 < Predictions(tally).observed_over_expected()[0] < 2


def calibration_blocks(checked: Sequence[Checked], analysis: Analysis, lang: Lang) -> list[Block]:
    """The table, and its small print."""
    header = [shared.label_heading(analysis, lang), *(name(lang) for name in MEASURES.values())]
    labels = {score.name: shared.label(score) for score in analysis.scores}
    rows = [
        [
            labels.get(own.name, own.name),
            *(formats.estimate(getattr(own.found, name), lang, coarse) for name in MEASURES),
            formats.ratio(own.brier),
        ]
        for own in checked
    ]
    said = [_IDEALS(lang, level=formats.share(analysis.plan.confidence_level))]
    for own in checked:
        if (certain := own.found.certain)[0]:
            n, wrong = map(formats.count, certain)
            said.append(_CERTAIN(lang, name=own.name, n=1 if n == "1" else n, wrong=wrong))
    if analysis.plan.prevalence is not None:
        said.append(_OWN_PREVALENCE(lang))
    return [
        Table([*header, say(lang, "Brier score")], rows),
        Paragraph(sentences(said, lang), "aside"),
        *shared.why_undefined(((own.name, own.found.slope.reason) for own in checked), lang),
    ]


def calibration_methods(checked: Sequence[Checked], lang: Lang) -> Iterator[str]:
    yield Cited(_SAY_MEASURES(lang), works.COX_1958, works.VAN_CALSTER_2016)
    slopes = [own.found.slope for own in checked if own.found.slope.reason is None]
    for method in dict.fromkeys(slope.method for slope in slopes):
        cited = [works.FIRTH_1993] if method == "firth" else []
        yield Cited(_SAY_VARIANTS[method](lang), *cited)
    if any(own.found.certain[0] for own in checked):
        yield _SAY_CERTAIN(lang)
    yield Cited(_SAY_BRIER(lang), works.BRIER_1950)


def calibration_result(own: Checked, lang: Lang) -> str:
    values = {name: formats.estimate(getattr(own.found, name), lang, coarse) for name in MEASURES}
    values["slope"] = formats.quoted(own.found.slope, lang, coarse)
    return _SAY_RESULT(lang, name=own.name, **values)


def calibration_exhibit(kind: str, names: str, checked: Sequence[Checked], lang: Lang) -> Exhibit:
    level = formats.share(checked[0].found.confidence_level)
    legend = [
        _LEGEND(lang, level=level),
        *([_ALONE(lang)] if len(checked) == 1 else []),
        _KEY(lang),
    ]
    knots = sorted({own.found.n_knots for own in checked if len(own.found.smooth)})
    methods = [_SAY_LINE(lang)] if 0 in knots else []
    if counts := [str(count) for count in knots if count]:
        text = counts[0] if len(counts) == 1 else formats.between(counts[0], counts[-1], lang)
        methods.insert(0, Cited(_SAY_CURVE(lang, knots=text), works.DURRLEMAN_1989))
    return Exhibit(kind, say(lang, "Calibration of {names}", names=names), legend, methods)
