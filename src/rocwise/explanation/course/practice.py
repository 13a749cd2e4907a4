"""The course's last chapters: one test in a whole town, where positives are rare or few."""

import random
from collections.abc import Sequence

from rocwise.explanation import words
from rocwise.explanation.course.chapter import Chapter, Dial, Plot, Setting
from rocwise.message import Lang, say
from rocwise.output import formats, terms
from rocwise.output.page.curve.drawing import precision_line, roc_line
from rocwise.output.page.curve.paths import line
from rocwise.stats.curve import RocCurve, roc
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.estimate import Estimate

# Of a hundred positives, and of a hundred negatives, how many get each score.
SCORES = (10, 9, 8, 7, 6, 5, 4, 3, 2, 1)
POSITIVES = (14, 18, 18, 15, 12, 9, 6, 4, 3, 1)
NEGATIVES = (1, 3, 4, 6, 9, 12, 15, 17, 18, 15)

_THRESHOLD, _NEGATIVES_A_POSITIVE = 7, (1, 4, 9, 19, 99)
_NEGATIVES_AT_CUTOFF, _MISS_COSTS = 9, (1, 3, 5, 10, 20, 50)
_STUDIES, _STUDY_SIZES, _PIXELS = 20, (10, 20, 50, 200, 1000), 300
_GUESS = line([0, 1], [0, 1])


def _town(negatives_a_positive: int) -> RocCurve:
    weights = [*POSITIVES, *(count * negatives_a_positive for count in NEGATIVES)]
    labels = [True] * len(SCORES) + [False] * len(SCORES)
    return roc(labels, SCORES * 2, sample_weight=weights, weight_kind="frequency")


def draw_studies(size: int) -> list[tuple[list[bool], list[int]]]:
    """The labels and scores of studies of the town, half of them positive. Always the same."""
    draw, half = random.Random(size).choices, size // 2
    labels = [True] * half + [False] * half
    return [
        (labels, draw(SCORES, POSITIVES, k=half) + draw(SCORES, NEGATIVES, k=half))
        for _ in range(_STUDIES)
    ]


def _dot(x: float, y: float) -> str:
    return line([x], [y]) + "h0"


def _roc_plot(curve: RocCurve, lang: Lang, **paths: str) -> Plot:
    drawn = {"guess": _GUESS, "faint": "", "curve": roc_line(curve.tally, _PIXELS)}
    return Plot(words.ACROSS(lang), words.UP(lang), drawn | paths)


def _counts(point: OperatingPoint, lang: Lang) -> dict[str, str]:
    """The 2x2 table's text, and what a sentence may quote of it."""
    return {cell: formats.count(getattr(point, cell)) for cell in terms.CELLS} | {
        "positive": terms.POSITIVE(lang),
        "negative": terms.NEGATIVE(lang),
        "threshold": formats.threshold(point.threshold),
        "called": formats.count(point.tp + point.fp),
        "tpr": formats.share(point.sensitivity.value),
        "fpr": formats.share(point.fp / (point.fp + point.tn)),
        "precision": formats.percent(point.ppv.value),
    }


def _at_prevalence(town: RocCurve, lang: Lang) -> Setting:
    point = town.at(threshold=_THRESHOLD)
    counts, tpr = _counts(point, lang), point.sensitivity.value
    precision = {
        "guess": line([0, 1], [town.prevalence] * 2),
        "curve": precision_line(town.tally, _PIXELS),
        "mark": _dot(tpr, point.ppv.value),
    }
    return Setting(
        say(lang, "Prevalence {share}", share=formats.share(town.prevalence)),
        say(
            lang,
            "Of the {called} people who are called positive, {tp} are ill: a precision of "
            "{precision}. The AUC is {auc}.",
            auc=formats.decimal(town.auc),
            **counts,
        ),
        [
            _roc_plot(town, lang, mark=_dot(point.fp / town.n_negative, tpr)),
            Plot(terms.RECALL(lang), terms.PRECISION(lang), precision),
        ],
        counts,
    )


def rare_positives(lang: Lang) -> Chapter:
    towns = [_town(each) for each in _NEGATIVES_A_POSITIVE]
    common, rare = (_counts(towns[at].at(threshold=_THRESHOLD), lang) for at in (0, -1))
    prevalence = towns[-1].prevalence
    blocks = (
        say(
            lang,
            "Now take a whole town, and a test that scores from {low} to {high}. At a threshold "
            "of {threshold}, its TPR is {tpr} and its FPR is {fpr}. But someone who is called "
            "positive asks another question: how likely am I to be ill?",
            low=min(SCORES),
            high=max(SCORES),
            **common,
        ),
        say(
            lang,
            "The answer is the *precision*, or *positive predictive value*: the share of those "
            "called positive who really are. It depends on the *prevalence*, the share of "
            "positives among everyone. The *precision-recall curve* draws it at every threshold "
            "against the *recall*, which is one more name for the TPR.",
        ),
        Dial(
            say(lang, "Make the illness rarer"),
            say(
                lang,
                "The ROC curve, then the precision-recall curve. The dot is the threshold of "
                "{threshold}, and the dashed line is guessing.",
                **common,
            ),
            [_at_prevalence(town, lang) for town in towns],
        ),
        say(
            lang,
            "The ROC curve does not move, because each of its rates stays within one class. Yet "
            "precision falls from {before} to {precision}: at a prevalence of {share}, {fp} false "
            "alarms swamp the {tp} hits. When positives are rare, look at precision too.",
            before=common["precision"],
            share=formats.share(prevalence),
            **rare,
        ),
    )
    return Chapter(
        "rare",
        say(lang, "When positives are rare"),
        blocks,
        say(
            lang,
            "At a prevalence of {share}, how often is a test right if it calls everyone negative?",
            share=formats.share(prevalence),
        ),
        say(
            lang,
            "It is right {share} of the time, and finds nobody. The share of right calls, the "
            "*accuracy*, misleads when positives are rare.",
            share=formats.share(1 - prevalence),
        ),
    )


def _at_cost(town: RocCurve, cost: int, lang: Lang) -> Setting:
    point = town.best("cost", miss_cost=cost)
    counts = _counts(point, lang)
    return Setting(
        say(lang, "A miss costs {cost}, a false alarm 1", cost=cost),
        say(
            lang,
            "The best cut-off is {threshold}. Misses and false alarms then cost {fn} × {cost} + "
            "{fp} = {total}.",
            cost=cost,
            total=formats.count(point.fn * cost + point.fp),
            **counts,
        ),
        [_roc_plot(town, lang, mark=_dot(point.fp / town.n_negative, point.sensitivity.value))],
        counts,
    )


def cutoff(lang: Lang) -> Chapter:
    town = _town(_NEGATIVES_AT_CUTOFF)
    blocks = (
        say(
            lang,
            "In the end you must use one threshold, the *cut-off*. The curve cannot choose it, "
            "because it does not know what mistakes cost. A missed cancer is far worse than a "
            "second test, while a lost letter is worse than one more spam.",
        ),
        say(
            lang,
            "So give each mistake a *cost*, add them up at every threshold, and take the "
            "cheapest. Here the same test meets {m:,} positives and {n:,} negatives.",
            m=town.n_positive,
            n=town.n_negative,
        ),
        Dial(
            say(lang, "Make a miss cost more"),
            say(lang, "The dot is the cut-off that costs least."),
            [_at_cost(town, cost, lang) for cost in _MISS_COSTS],
        ),
        say(
            lang,
            "The more a miss costs, the lower the cut-off. Without costs, a common choice is the "
            "point highest above the diagonal, where TPR − FPR, or *Youden's index*, is largest. "
            "Here that is a cut-off of {threshold}, with a TPR of {tpr} and an FPR of {fpr}. It "
            "hides a cost all the same: it counts a miss as {ratio} false alarms, the number of "
            "negatives for each positive.",
            ratio=town.n_negative // town.n_positive,
            **_counts(town.best(), lang),
        ),
    )
    return Chapter(
        "cutoff",
        say(lang, "Choosing a cut-off"),
        blocks,
        say(lang, "Will the best cut-off in your data do as well on new patients?"),
        say(
            lang,
            "Usually not quite. It was chosen partly for its luck in these rows, so check it on "
            "rows that had no part in choosing it.",
        ),
    )


def _intervals_plot(aucs: Sequence[Estimate], truth: float, lang: Lang) -> Plot:
    paths = {"guess": line([truth] * 2, [0, 1]), "range": "", "missed": "", "found": ""}
    for at, auc in enumerate(aucs):
        y = (at + 0.5) / len(aucs)
        paths["range" if auc.low <= truth <= auc.high else "missed"] += line(
            [auc.low, auc.high], [y, y]
        )
        paths["found"] += _dot(auc.value, y)
    return Plot(terms.AUC(lang), "", paths)


def _at_size(town: RocCurve, size: int, lang: Lang) -> Setting:
    curves = [roc(*study) for study in draw_studies(size)]
    aucs, values = [curve.auc_ci() for curve in curves], [curve.auc for curve in curves]
    return Setting(
        say(lang, "{size:,} people in each study", size=size),
        say(
            lang,
            "The studies' AUCs run from {low} to {high}. Of their {studies} intervals, {held} "
            "hold the true AUC.",
            low=formats.decimal(min(values)),
            high=formats.decimal(max(values)),
            studies=len(aucs),
            held=sum(auc.low <= town.auc <= auc.high for auc in aucs),
        ),
        [
            _roc_plot(town, lang, faint="".join(roc_line(each.tally, _PIXELS) for each in curves)),
            _intervals_plot(aucs, town.auc, lang),
        ],
    )


def small_samples(lang: Lang) -> Chapter:
    town = _town(1)
    few, many = (roc(*draw_studies(_STUDY_SIZES[at])[0]).auc_ci() for at in (0, -1))
    blocks = (
        say(
            lang,
            "Over the whole town, this test's AUC is {auc}: call that the *true AUC*. A study "
            "sees only a *sample*, some people drawn by chance, so its AUC is off by luck. Here "
            "are {studies} studies of the same test, each with as many positives as negatives.",
            auc=formats.decimal(town.auc),
            studies=_STUDIES,
        ),
        say(
            lang,
            "A study can say how far off it may be. Its *95% confidence interval* is a range "
            "around its AUC, made so that about 95 studies in 100 hold the true AUC in theirs.",
        ),
        Dial(
            say(lang, "Make the studies larger"),
            say(
                lang,
                "First the studies' curves, around the town's in bold. Then each study's AUC and "
                "interval. One that misses the true AUC, the dashed line, is thick and orange.",
            ),
            [_at_size(town, size, lang) for size in _STUDY_SIZES],
        ),
        say(
            lang,
            "One study of {few:,} people gets the interval {wide}, and one of {many:,} gets "
            "{narrow}. An AUC alone does not show which kind it is, so always give its interval.",
            few=_STUDY_SIZES[0],
            wide=formats.span(few, lang),
            many=_STUDY_SIZES[-1],
            narrow=formats.span(many, lang),
        ),
    )
    return Chapter(
        "sample",
        say(lang, "How sure is a small sample?"),
        blocks,
        say(lang, "A small study finds an AUC of 1. Is the test perfect?"),
        say(
            lang,
            "It need not be. With few pairs, a middling test can win them all by luck. Look at "
            "the lower end of the interval.",
        ),
    )
