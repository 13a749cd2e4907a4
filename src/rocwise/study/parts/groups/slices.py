"""The slices of the rows in which each score ranks worse than it should."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.figures.chart import chart
from rocwise.study.options import DESIGN, Option, each_once, no_resampling, refuse_other_designs
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.groups.worst import adjusted_p
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.engine.inputs.values import Column
    from rocwise.stats.slices.weak import Findings
    from rocwise.study.part import Analysis, Plan, Plot, ScoreResult, StudyPlots, Work

# The designs that leave the scores and the rows as they are.
_ALONGSIDE = (
    "by", "every", "group_cutoffs", "slices", "within", "within_average", "calibration",
    "no_calibration",
)  # fmt: skip
_MOST_SCORES, _MOST_TOLD = 20, 3

_TITLE = Message("Weak slices of {score}")
_WORST = Message(
    "{score} is weak where {slice}: its AUC in those {n:,} rows is {auc}, and {expected} was "
    "expected ({p})."
)
_OTHERS = Message("It is also weak in {n:,} more {n:slice|slices}.")
_NONE = Message("No weak slice of {columns} is seen for {scores}.")
_NOTHING_TO_TRY = Message(
    "No slice can be tried: no condition on {columns} has 10 rows on each side of it."
)
_TRIED = Message(
    "Over {n:,} possible {n:slice|slices}, the chance of any false finding is at most {alpha}."
)
_MEANING = Message(
    "The expected AUC is what the slice's own scores would give if they meant there what they mean "
    "in all the rows. The slices were picked for their low AUCs, which the intervals do not allow "
    "for."
)
_UNPROVEN = Message("A small slice, or a slight weakness, can go unseen.")
_STOPPED = Message("The search stopped at {n:,} slices, and there may be more.")

# For a paper, in the past tense and its plain style.
_SAY_SEARCH = Message(
    "Slices of the data were defined by one condition or two on {columns}, with numbers and dates "
    "cut at quantiles and a missing value as a condition of its own."
)
_SAY_TEST = Message(
    "Each slice was tested, one-sided, against the AUC that its own scores would have under the "
    "pooled calibration, given its number of positives, by a likelihood ratio on bands of scores; "
    "that test is rocwise's own construction."
)
_SAY_ROBUST = Message("A slice had also to pass a score test with a robust variance.")
_SAY_ADJUSTED = Message(
    "A weighted Bonferroni adjustment over {n:,} possible {n:test|tests} held the chance of any "
    "false finding to {alpha}, and a slice was kept only if it remained weak without the rows of "
    "those found before it."
)
_SAY_WORST = Message(
    "The search found {count:,} weak {count:slice|slices} for {score}; the lowest AUC, where "
    "{slice} (n = {n:,}), was {auc}, against an expected {expected} ({p})."
)
_SAY_NONE = Message("No weak slice of {columns} was found for {scores}.")
_SAY_NOTHING_TO_TRY = Message(
    "No slice could be tried: no condition on {columns} has 10 rows on each side of it."
)
_LEGEND = Message(
    "Lines are {level} confidence intervals, which do not allow for the search. Rings mark the AUC "
    "that each slice's scores would have under the pooled calibration."
)


def check_alongside(option: str, plan: Plan) -> None:
    refuse_other_designs(option, plan, *_ALONGSIDE)
    no_resampling(option, plan)


def _check_columns(option: str, plan: Plan) -> None:
    from rocwise.tables.spelling import name_key, quoted

    check_alongside(option, plan)
    each_once(option, plan)
    if name_key(plan.truth or "") in map(name_key, plan.slices):
        raise InputError(
            "{@slices} names {name}, which is the truth, so no slice of it has an AUC. Name other "
            "columns.",
            name=quoted(plan.truth),
        )
    if len(plan.scores) > _MOST_SCORES:
        raise InputError(
            "There are {n:,} scores, and the limit with {@slices} is {most:,}. Name fewer.",
            n=len(plan.scores), most=_MOST_SCORES,
        )  # fmt: skip


class Slices(Part):
    asked_by = ("slices",)
    plot_kinds = ("slices",)
    options = (
        Option("slices", DESIGN, "COL", Message("search it for slices where the score is weak; "
               "repeat for more"), repeats=True, agrees=_check_columns, role="attributes"),
    )  # fmt: skip
    found: dict[str, Findings]

    def run(self, work: Work) -> None:
        from rocwise.engine.inputs.sample import check_sample
        from rocwise.stats.slices import weak

        plan, table = work.plan, work.table
        # A reversed score is wrong everywhere.
        names = [score.name for score in work.scores if not score.is_reversed]
        weak.check_count(len(table.attributes))
        self.found = {}
        if not names:
            return
        sample = check_sample(table.is_positive, {n: table.scores[n] for n in names}, **work.design)
        columns = {
            name: _column(own, plan.order_of(name)) for name, own in table.attributes.items()
        }
        cuts = weak.cut_all(columns, sample)
        for at, name in enumerate(names):
            how = plan.direction(name), plan.confidence_level, plan.auc_method
            self.found[name] = weak.find_slices(sample, at, cuts, *how)

    @property
    def _weak(self) -> list[str]:
        return [name for name, own in self.found.items() if len(own.table)]

    @property
    def _n_possible(self) -> int:
        return sum(own.n_possible for own in self.found.values())

    def _sentences(self, analysis: Analysis, lang: Lang, *phrases: Message) -> Iterator[str]:
        """The worst slices of the best scores, and the scores that have none."""
        worst, none, nothing_to_try = phrases
        columns, level = _columns(analysis.plan, lang), analysis.plan.confidence_level
        for name in sorted(self._weak, key=lambda own: -analysis[own].auc.value)[:_MOST_TOLD]:
            table = self.found[name].table
            yield worst(
                lang, score=name, slice=self.found[name].texts(lang)[0], n=int(table.n[0]),
                auc=formats.estimate(_aucs(table)[0], lang, at=level), count=len(table),
                expected=formats.decimal(table.expected[0]), p=adjusted_p(table.pvalue[0], lang),
            )  # fmt: skip
            if worst is _WORST and len(table) > 1:
                yield _OTHERS(lang, n=len(table) - 1)
        if sound := [name for name in self.found if name not in self._weak]:
            said = none if self._n_possible else nothing_to_try
            yield said(lang, columns=columns, scores=shared.some(sound, lang))

    def remarks(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        return self._sentences(analysis, lang, _WORST, _NONE, _NOTHING_TO_TRY)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        return self._sentences(analysis, lang, _SAY_WORST, _SAY_NONE, _SAY_NOTHING_TO_TRY)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        plan = analysis.plan
        for name, found in self.found.items() if self._n_possible else ():
            title = _TITLE(lang, score=name)
            tried = _TRIED(lang, n=found.n_possible, alpha=_alpha(plan))
            if name in self._weak:
                blocks = [*_blocks(found, tried, plan, lang)]
                blocks.append(chart(analysis, title, lang=lang, kind="slices", score=name))
            else:
                said = [say(lang, "None was found."), tried, _UNPROVEN(lang)]
                blocks = [Paragraph(sentences(said, lang))]
            yield Section("slices", title, blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if self._n_possible:
            plan = analysis.plan
            yield _SAY_SEARCH(lang, columns=_columns(plan, lang))
            yield _SAY_TEST(lang)
            if plan.cluster is not None or plan.weight_kind == "sampling":
                yield _SAY_ROBUST(lang)
            yield _SAY_ADJUSTED(lang, n=self._n_possible, alpha=_alpha(plan))

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        title = _TITLE(lang, score=shared.some(self._weak, lang))
        legend = _LEGEND(lang, level=formats.share(analysis.plan.confidence_level))
        own = Exhibit("slices", title, [legend], scores=tuple(self._weak))
        return [*exhibits, own] if self._weak else exhibits

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        if (found := self.found.get(score.name)) is None:
            return {"slices": None, "possible_slices": 0}
        columns = found.table.to_dict()
        lines = [
            {name: own[at] for name, own in columns.items()}
            | {"conditions": [each.record() for each in conditions]}
            for at, conditions in enumerate(found.conditions)
        ]
        return {"slices": lines, "possible_slices": found.n_possible}

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.output.figures.drawings.forest import OVERALL, Row, row_of
        from rocwise.output.figures.drawings.shortfalls import draw_shortfalls
        from rocwise.study.figures.plots import Plot

        lang, level = planner.lang, planner.analysis.plan.confidence_level

        def plot(score: ScoreResult) -> Plot:
            table, texts = (found := self.found[score.name]).table, found.texts(lang)
            sizes = zip(
                table.n_positive.tolist(), (table.n - table.n_positive).tolist(), strict=True
            )
            lines = zip(texts, _aucs(table), sizes, strict=True)
            rows = [Row(text, *auc, own, level) for text, auc, own in lines]
            rows.append(row_of(OVERALL(lang), score.auc, score.curve, is_summary=True))
            title = _TITLE if texts else Message("No weak slice of {score} was found")
            draw = partial(draw_shortfalls, rows=rows, expected=table.expected)
            return Plot(draw, [score], title(lang, score=score.name))

        if kind != "slices":
            return plots
        return [plot(score) for score in planner.scores if score.name in self.found]


def _column(values: Any, grades: tuple[str, ...]) -> Column:
    """A table's column as the engine holds one."""
    import numpy as np

    from rocwise.engine.inputs.values import Column, from_array
    from rocwise.tables import Key

    if not isinstance(values, Key):
        return from_array(values, "slices")
    names = np.array([*map(str, values.names)], object)
    return Column(values.codes, (names == "").take(values.codes), names, ordered=bool(grades))


def _blocks(found: Findings, tried: str, plan: Plan, lang: Lang) -> Iterator[Block]:
    from rocwise.stats.slices.weak import MOST_SLICES

    table, texts, aucs = found.table, found.texts(lang), _aucs(found.table)
    header = [
        say(lang, "Slice"), terms.ROWS(lang), terms.POSITIVE(lang), terms.AUC(lang),
        formats.level(plan.confidence_level, lang), say(lang, "Expected AUC"),
        say(lang, "Adjusted p"),
    ]  # fmt: skip
    rows = [
        [text, formats.count(table.n[at]), formats.count(table.n_positive[at]), formats.value(auc),
         formats.span(auc, lang), formats.decimal(table.expected[at]),
         formats.pvalue(table.pvalue[at])]
        for at, (text, auc) in enumerate(zip(texts, aucs, strict=True))
    ]  # fmt: skip
    yield Table(header, rows, aucs=aucs)
    stopped = _STOPPED(lang, n=len(rows)) if len(rows) == MOST_SLICES else ""
    yield Paragraph(sentences([tried, stopped, _MEANING(lang)], lang), "aside")
    yield from shared.why_undefined(zip(texts, table.reason, strict=True), lang)


def _aucs(table: Any) -> list[shared.Limits]:
    return list(map(shared.Limits, table.auc.tolist(), table.low.tolist(), table.high.tolist()))


def _columns(plan: Plan, lang: Lang) -> str:
    return shared.some([*plan.slices], lang)


def _alpha(plan: Plan) -> str:
    return formats.share(round(1 - plan.confidence_level, 12))
