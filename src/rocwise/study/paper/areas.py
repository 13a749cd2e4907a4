"""The sentences of a paper's results on the areas under the curves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from rocwise.message import Lang, Message, listing, say
from rocwise.output import formats, terms
from rocwise.study.parts.cutoffs import leads_with_rates
from rocwise.study.present.shared import label, partial_range, some

if TYPE_CHECKING:
    from rocwise.stats.estimate import Estimate
    from rocwise.study.results import Analysis

_MOST_QUOTED = 6
_EACH = Message("The {area} was {values}.")
_RANGE = Message("Over the {n:,} scores, the {area} ranged from {lowest} to {highest}.")
_REVERSED = Message("{names} ran against the stated direction, with {n:an AUC|AUCs} under 0.5.")


def auc_results(analysis: Analysis, lang: Lang) -> Iterator[str]:
    if leads_with_rates(analysis):
        return
    is_of_classes = analysis.scores[0].negative is None
    area = say(lang, "AUC against the other classes") if is_of_classes else terms.AUC(lang)
    # Ordered classes give a result for each split, and those are no rivals.
    most = _MOST_QUOTED if len(analysis.classes) == 2 else len(analysis.scores)
    yield _quoted(area, {label(score): score.auc for score in analysis.scores}, lang, most)
    if names := [each.name for each in analysis.reversals]:
        yield _REVERSED(lang, names=some(names, lang), n=len(names))


def partial_results(analysis: Analysis, lang: Lang) -> Iterator[str]:
    if found := {each.name: each.partial_auc for each in analysis.scores if each.partial_auc}:
        area = say(lang, "partial AUC over {span}", span=partial_range(analysis.plan, lang))
        yield _quoted(area, found, lang)


def _quoted(area: str, found: Mapping[str, Estimate], lang: Lang, most: int = _MOST_QUOTED) -> str:
    """Every estimate, or of many the two extremes."""

    def quote(name: str) -> str:
        return say(lang, "{value} for {name}", value=formats.quoted(found[name], lang), name=name)

    if len(found) <= most:
        return _EACH(lang, area=area, values=listing(map(quote, found), lang))
    lowest, *_, highest = sorted(found, key=lambda name: found[name].value)
    return _RANGE(lang, n=len(found), area=area, lowest=quote(lowest), highest=quote(highest))
