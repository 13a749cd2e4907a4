"""Three or more classes, with one score for each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import rocwise as rw
from rocwise.bibliography import FAWCETT_2006, HAND_2001, Cited
from rocwise.errors import InputError
from rocwise.message import Lang, Message, say
from rocwise.output import formats, terms
from rocwise.output.document import Section, Table
from rocwise.study.options import DESIGN, Option, no_resampling
from rocwise.study.part import Part, Record
from rocwise.study.parts.comparisons import PAIR
from rocwise.study.present.shared import MOST_ROWS, abridged, estimate_record, fields, rows_of

if TYPE_CHECKING:
    from rocwise.stats.columns import Columns
    from rocwise.study.part import Analysis, Plan, Plot, StudyPlots, Work


_MULTICLASS = Message(
    "Over {n:,} classes, the {scheme} AUC ({average}) is {auc}. Each class against the rest:"
)
SCHEMES = {"ovo": Message("one-vs-one"), "ovr": Message("one-vs-rest")}
AVERAGES = {
    "macro": Message("unweighted mean"),
    "weighted": Message("mean weighted by class size"),
}
_EACH_CLASS = Message("Each class against the rest")
_ALL_CLASSES = {
    "ovo": Message("One-vs-one AUC"),
    "ovr": Message("One-vs-rest AUC"),
}

# For the methods paragraph, in the past tense and the plain style of papers.
_FOUND = Message("Over all classes, the {scheme} AUC ({average}) was {auc}.")
_SAY_MULTICLASS = Message(
    "The overall AUC was {scheme} ({average}); each class's curve and cut-off set it against the "
    "rest."
)


def _check_plan(option: str, plan: Plan) -> None:
    no_resampling(option, plan)
    if 0 < len(plan.lower) < len(plan.scores):
        raise InputError("With {@multiclass}, {@lower} must name every score, or none.")


class ManyClasses(Part):
    asked_by = ("multiclass",)
    options = (
        Option("multiclass", DESIGN, "[SCHEME]",
               Message("one score for each class: ovo (default) or ovr"), bare="ovo",
               choices=("ovo", "ovr"), agrees=_check_plan, excludes=(
                   "positive", "negative", "by", "fold", "partial_fpr", "partial_tpr", "prevalence",
               )),
        Option("average", DESIGN, "KIND", Message("over the classes: macro (default) or weighted"),
               choices=("macro", "weighted"), needs="multiclass"),
        Option("classes", DESIGN, "VALUE", Message("each score's class, unless its name says"),
               repeats=True, needs="multiclass", own_flag="--class"),
    )  # fmt: skip

    def start(self, work: Work) -> None:
        import numpy as np

        from rocwise import tables

        plan = work.plan
        table = work.table = work.read(tables.read_multiclass)
        codes = _classes_of_scores(names := table.classes.names, plan)
        found = rw.roc_auc_multiclass(
            # Numbered in the order of the scores, the classes line up with the columns.
            np.argsort(codes)[table.classes.codes],
            dict(enumerate(table.scores.values())),
            labels=range(len(codes)),
            scheme=plan.multiclass,
            average=plan.average or "macro",
            direction=plan.direction(plan.scores[0]),
            **work.design,
        )
        overall = found.auc_ci(plan.confidence_level, method=plan.auc_method)
        work.found |= {"multiclass": found, "multiclass_auc": overall}
        work.curves = [(found.curves[place], names[code], None) for place, code in enumerate(codes)]

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        auc = formats.quoted(analysis.multiclass_auc, lang)
        return _MULTICLASS(lang, n=len(analysis.scores), auc=auc, **_scheme(analysis.plan))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        if (pairs := _pairs(analysis)) is not None:
            columns = (pairs[name][:MOST_ROWS].tolist() for name in ("first", "second", "auc"))
            rows = [
                [f"{a} – {b}", formats.decimal(auc)] for a, b, auc in zip(*columns, strict=True)
            ]
            table = Table([PAIR(lang), terms.AUC(lang)], rows)
            more = abridged(len(pairs) - len(rows), "--json", lang)
            yield Section("multiclass", say(lang, "Pairs of classes"), [table, *more])

    def methods(self, analysis: Analysis, lang: Lang) -> list[str]:
        cited = HAND_2001 if analysis.plan.multiclass == "ovo" else FAWCETT_2006
        return [Cited(_SAY_MULTICLASS(lang, **_scheme(analysis.plan)), cited)]

    def results(self, analysis: Analysis, lang: Lang) -> list[str]:
        auc = formats.quoted(analysis.multiclass_auc, lang)
        return [_FOUND(lang, auc=auc, **_scheme(analysis.plan))]

    def record(self, analysis: Analysis) -> Record:
        found = {
            "auc": estimate_record(analysis.multiclass_auc),
            "pairs": rows_of(_pairs(analysis)),
        }
        return {"multiclass": fields(analysis.multiclass, "scheme", "average") | found}

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.output.figures.drawings.forest import row_of
        from rocwise.output.figures.traces import area_text

        auc, lang = planner.analysis.multiclass_auc, planner.lang
        name = _ALL_CLASSES[planner.analysis.plan.multiclass](lang)
        if kind == "forest" and auc is not None:
            return [planner.forest(row_of(name, auc, is_summary=True))]
        title = f"{area_text(name, auc, lang)}\n{_EACH_CLASS(lang)}"
        return [each._replace(title=title) if each.is_roc else each for each in plots]


def _scheme(plan: Plan) -> dict[str, Message]:
    return {"scheme": SCHEMES[plan.multiclass], "average": AVERAGES[plan.average or "macro"]}


def _pairs(analysis: Analysis) -> Columns | None:
    """One against one: the pairs, under the classes' labels."""
    import numpy as np

    if analysis.multiclass is None or analysis.multiclass.scheme != "ovo":
        return None
    pairs = analysis.multiclass.pairs
    labels = np.array([score.positive for score in analysis.scores], object)
    ends = {end: labels[pairs[end].tolist()] for end in ("first", "second")}
    return rw.Columns({name: pairs[name] for name in pairs.names} | ends)


def _classes_of_scores(names: tuple[str, ...], plan: Plan) -> list[int]:
    """Which class each score is for. The order of the columns is never taken to say."""
    from rocwise.tables.spelling import label_key, listed, quoted

    known = Message(
        "{truth} holds {labels}", truth=quoted(plan.truth), labels=listed([*map(quoted, names)])
    )
    if len(plan.scores) != len(names):
        raise InputError(
            "{@multiclass} needs one of {@scores} for each of the {classes:,} classes, and has "
            "{n:,}: {known}.",
            classes=len(names), n=len(plan.scores), known=known,
        )  # fmt: skip
    advice = Message("Give {@classes:=} once for each score, in their order")
    if plan.classes and len(plan.classes) != len(names):
        raise InputError("{advice}: {known}.", advice=advice, known=known)
    codes = {label_key(name): code for code, name in enumerate(names)}
    found = []
    for given in plan.classes or plan.scores:
        code = (
            codes.get(label_key(given)) if plan.classes else class_in_name(label_key(given), codes)
        )
        if code is None or code in found:
            raise InputError(
                "{name} names no class of its own: {known}. {advice}.",
                name=quoted(given), known=known, advice=advice,
            )  # fmt: skip
        found.append(code)
    return found


def class_in_name(column: str, codes: dict[str, int]) -> int | None:
    """The class that a name such as "cat", "p_cat" or "cat prob" ends or starts with.

    >>> class_in_name("p_very_low", {"low": 0, "very_low": 1})
    1
    """
    breaks = [at for at, character in enumerate(column) if character in " _.:("]
    ends = [column[at + 1 :].removesuffix(")") for at in breaks]
    starts = [column[:at] for at in reversed(breaks)]
    return next((codes[part] for part in (column, *ends, *starts) if part in codes), None)
