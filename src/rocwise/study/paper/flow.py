"""The flow of participants, as STARD draws it, from a study's account of its rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.message import Lang, Message, say
from rocwise.output import formats
from rocwise.study.paper.units import paper_language
from rocwise.study.part import Exhibit
from rocwise.study.present.shared import class_name, cutoff_rule, some

if TYPE_CHECKING:
    from rocwise.output.figures.drawings.flow import Box
    from rocwise.study.part import Analysis, Plot, ScoreResult

_MOST_TESTS, _MOST_CLASSES, _MOST_CAUSES = 4, 5, 8
_TEST_RESULTS = Message("{test}: {positive} positive, {negative} negative")
_ANALYSED = Message("Of the {n:,} rows analysed, {truth} was {classes}.")
_SAY_FLOW = Message("The flow of rows through the analysis was drawn as STARD 2015 recommends.")


def who_was_analysed(analysis: Analysis, lang: Lang) -> str:
    """The sentence that opens the results."""
    sizes, used = _class_sizes(analysis), analysis.rows.used
    if sum(sizes.values()) != used:
        return say(lang, "The analysis included {n:,} {n:row|rows}.", n=used)
    classes = [
        say(lang, "{label} in {n:,} ({share})", label=label, n=n, share=formats.percent(n / used))
        for label, n in sizes.items()
    ]
    return _ANALYSED(lang, n=used, truth=analysis.plan.truth, classes=some(classes, lang))


def _class_sizes(analysis: Analysis) -> Mapping[str, int]:
    """Empty for a design whose rows are no plain sample of the classes."""
    return {} if any(each.stands_alone for each in analysis.findings) else analysis.classes


def flow_exhibit(lang: Lang) -> Exhibit:
    legend = say(lang, "The diagram starts from the rows in the data set.")
    methods = Cited(_SAY_FLOW(lang), works.BOSSUYT_2015)
    return Exhibit("flow", say(lang, "Flow of rows through the analysis"), [legend], [methods])


def counted(text: str, n: float, below: Sequence[Box] = ()) -> Box:
    """A box of the diagram."""
    from rocwise.output.figures.drawings.flow import Box

    return Box([text, f"n = {formats.count(n)}"], below)


def flow_plot(analysis: Analysis, lang: Lang, below: Sequence[Box] | None = None) -> Plot:
    """Those who were read, left out and analysed. `below` is what became of the last."""
    from rocwise.output.figures.drawings.flow import draw_flow
    from rocwise.study.figures.plots import Plot
    from rocwise.study.parts.data import exclusion_causes

    lang, rows = paper_language(analysis, lang), analysis.rows
    below = _branches(analysis, lang) if below is None else below
    top = counted(say(lang, "Rows analysed"), rows.used, below)
    if analysis.plan.weight_kind == "frequency":
        top = top._replace(
            lines=[*top.lines, say(lang, "The counts below are sums of frequencies")]
        )
    if excluded := rows.read - rows.used:
        causes = exclusion_causes(analysis, lang)
        if len(causes) > _MOST_CAUSES + 1:
            causes[_MOST_CAUSES:] = [say(lang, "{n:,} more reasons", n=len(causes) - _MOST_CAUSES)]
        if sum(analysis.exclusions.values()) > excluded:
            causes.append(say(lang, "(some for several reasons)"))
        leaving = [say(lang, "Excluded (n = {n:,})", n=excluded), *causes]
        top = counted(say(lang, "Rows in the data set"), rows.read, [top])._replace(leaving=leaving)
    return Plot(partial(draw_flow, top=top), ())


def _branches(analysis: Analysis, lang: Lang) -> list[Box]:
    """One test splits the rows before their diagnoses do. Several are listed under those."""
    from rocwise.output.figures.drawings.flow import Box

    plan, scores = analysis.plan, analysis.scores
    sizes = {class_name(plan, label): n for label, n in _class_sizes(analysis).items()}
    if len(sizes) != 2 or scores[0].negative is None:
        return [counted(*each) for each in sizes.items()] if len(sizes) <= _MOST_CLASSES else []
    # With sampling weights the cells of a table are not counts of rows.
    is_counted = plan.weight_kind != "sampling" and len(scores) <= _MOST_TESTS
    tests = [score for score in scores if is_counted and not score.is_reversed]
    if len(tests) == len(scores) == 1:
        return _by_result(scores[0], [*sizes], lang)
    boxes = []
    for (name, size), cells in zip(sizes.items(), (("tp", "fn"), ("fp", "tn")), strict=True):
        lines = []
        for score in tests:
            yes, no = (formats.count(getattr(score.cutoff, cell)) for cell in cells)
            lines.append(_TEST_RESULTS(lang, test=_test(score, lang), positive=yes, negative=no))
        boxes.append(counted(name, size, [Box(lines)] if lines else []))
    return boxes


def _test(score: ScoreResult, lang: Lang) -> str:
    return f"{score.name} {cutoff_rule(score, lang)}"


def _by_result(score: ScoreResult, names: list[str], lang: Lang) -> list[Box]:
    point = score.cutoff
    results = {
        say(lang, "Test positive ({test})", test=_test(score, lang)): (point.tp, point.fp),
        say(lang, "Test negative"): (point.fn, point.tn),
    }
    return [
        counted(result, sum(counts), [*map(counted, names, counts)])
        for result, counts in results.items()
    ]
