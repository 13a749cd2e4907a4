"""The course's first chapters: seven patients, from the 2x2 table to a reversed score."""

from dataclasses import replace

from rocwise.explanation import story
from rocwise.explanation.course.chapter import Chapter
from rocwise.explanation.lessons import LESSONS
from rocwise.explanation.player import Player
from rocwise.explanation.walk import Step, Walk
from rocwise.message import Lang, say
from rocwise.output import terms
from rocwise.output.document import Table

# The step at which the patients are first met.
_FIRST_CALL = 4


def _walk(lesson: str) -> Walk:
    return Walk(curve=LESSONS[lesson].cases[0].curve())


def _finished(walk: Walk, lang: Lang) -> Player:
    return Player(walk, lang, start=len(walk.steps) - 1)


def _values(walk: Walk, step: Step) -> dict[str, object]:
    """What a sentence may quote of a step."""
    (m, n), (tpr, fpr) = walk.tally.class_sizes, story.fractions(step)
    return step._asdict() | {"m": m, "n": n, "rows": m + n, "tpr": tpr, "fpr": fpr}


def _patients(walk: Walk, step: Step, lang: Lang) -> Table:
    names, cells = story.class_names(walk, lang), (("tn", "fp"), ("fn", "tp"))
    rows = []
    for row in filter(None, walk.rows(len(walk.steps))):
        is_called = row.point <= step.point
        kind = cells[row.is_positive][is_called].upper()
        rows.append([str(row.rank), names[not row.is_positive], names[not is_called], kind])
    header = [say(lang, "Patient"), terms.ACTUAL(lang), say(lang, "Called"), say(lang, "Outcome")]
    return Table(header, rows)


def table(lang: Lang) -> Chapter:
    walk = _walk("one-swap")
    step, (positive, negative) = walk.steps[_FIRST_CALL], story.class_names(walk, lang)
    values = _values(walk, step)
    header = [terms.ACTUAL(lang), terms.CALLED_POSITIVE(lang), terms.CALLED_NEGATIVE(lang)]
    cells = [
        [positive, f"TP {step.tp}", f"FN {step.fn}"],
        [negative, f"FP {step.fp}", f"TN {step.tn}"],
    ]
    blocks = (
        say(
            lang,
            "A clinic tries a new test on {rows} patients, and later learns the truth. The {m} "
            "who were ill are the *positives*: the kind that we want to find. The {n} who were "
            "well are the *negatives*. These are the two *classes*, and each patient is one *row* "
            "of the data.",
            **values,
        ),
        say(
            lang,
            "The test does not know the truth. It *calls* each patient positive or negative, "
            "rightly or wrongly, so there are four outcomes.",
        ),
        story.kinds(lang),
        _patients(walk, step, lang),
        say(lang, "Count each outcome, and you have the *2×2 table*, or *confusion matrix*."),
        Table(header, cells),
        say(
            lang,
            "Two fractions sum it up. The *true positive rate (TPR)*, or *sensitivity*, is the "
            "share of the positives that are caught: {tpr}. The *false positive rate (FPR)* is "
            "the share of the negatives that raise a false alarm: {fpr}. The rest of the "
            "negatives, {tn}/{n}, is the *specificity*. A good test has a high TPR and a low FPR.",
            **values,
        ),
    )
    return Chapter(
        "table",
        say(lang, "The 2×2 table"),
        blocks,
        say(lang, "A lazy test calls everyone positive. What are its TPR and FPR?"),
        say(
            lang,
            "Its TPR is a perfect {tpr}, but its FPR is {fpr} too. One rate means nothing without "
            "the other.",
            **_values(walk, walk.steps[-1]),
        ),
    )


def threshold(lang: Lang) -> Chapter:
    walk = _walk("one-swap")
    catches_all = next(step for step in walk.steps if not step.fn)
    blocks = (
        say(
            lang,
            "The test really gives a number, its *score*, which tends to be higher in the ill. To "
            "get a yes or a no, we pick a *threshold*, and call a row positive if its score is at "
            "or above it. The table above used a threshold of {threshold}.",
            **_values(walk, walk.steps[_FIRST_CALL]),
        ),
        say(
            lang,
            "Here are the rows, highest score first, with + for a positive and − for a negative. "
            "Those that are called positive are filled in. Press Back and Next to move the "
            "threshold.",
        ),
        Player(walk, lang, "table", _FIRST_CALL),
        say(
            lang,
            "A lower threshold calls more rows positive. It misses fewer, but raises more false "
            "alarms. So a test has no single TPR and FPR: it has one of each at every threshold.",
        ),
    )
    return Chapter(
        "threshold",
        say(lang, "The threshold"),
        blocks,
        say(lang, "Which is the highest threshold that misses nobody, and what does it cost?"),
        say(
            lang,
            "It is {threshold}. The TPR is then {tpr}, at an FPR of {fpr}.",
            **_values(walk, catches_all),
        ),
    )


def curve(lang: Lang) -> Chapter:
    walk = _walk("one-swap")
    blocks = (
        say(
            lang,
            "Draw each threshold as a point, with its FPR across and its TPR up, and join the "
            "points. That is the *ROC curve*. The letters stand for receiver operating "
            "characteristic, a name from the days of radar.",
        ),
        say(
            lang,
            "The top left corner is perfection: every positive caught, and no false alarm. A test "
            "that only guesses calls the same share of both classes, so its curve follows the "
            "dashed *diagonal*. The further a curve bows towards the corner, the better the score.",
        ),
        say(
            lang,
            "Start with a threshold above every score, and lower it. Each positive that it passes "
            "moves the point up by 1/{m}, and each negative moves it right by 1/{n}. Press Play.",
            **_values(walk, walk.steps[0]),
        ),
        Player(walk, lang, "curve"),
    )
    return Chapter(
        "curve",
        say(lang, "The curve"),
        blocks,
        say(lang, "If every score were doubled, how would the curve change?"),
        say(lang, "Not at all. The rows keep their order, and only the order draws the curve."),
    )


def area(lang: Lang) -> Chapter:
    walk = _walk("one-swap")
    (m, n), values = walk.tally.class_sizes, story.area(walk)
    blocks = (
        say(
            lang,
            "One number sums up the curve: the *area under the curve (AUC)*, as a share of the "
            "whole square. A perfect score has an AUC of 1, and guessing has 0.5.",
        ),
        say(
            lang,
            "You can count it. Take one positive and one negative as a *pair*: there are {m} × "
            "{n} = {total} pairs, and each is one cell of the square. A cell is under the curve "
            "if its positive has the higher score. Here that holds for {won} pairs, so the "
            "AUC is {won}/{total} = {auc}.",
            m=m,
            n=n,
            **values,
        ),
        _finished(walk, lang),
        say(
            lang,
            "So the AUC is the chance that a random positive outscores a random negative. It is "
            "not the share of patients who are called rightly, and it names no threshold.",
        ),
    )
    return Chapter(
        "area",
        say(lang, "The area"),
        blocks,
        say(lang, "Move one row to make the AUC 1. How much is each cell worth?"),
        say(
            lang,
            "Move the negative at {score} one place to the right. That flips one cell, and each "
            "cell is worth 1/{total}.",
            score=story.class_scores(walk)[1][0],
            **values,
        ),
    )


def ties(lang: Lang) -> Chapter:
    walk = _walk("ties")
    tie = next(step for step in walk.steps if step.move == "tie")
    blocks = (
        say(
            lang,
            "Rows with the same score are a *tie*. In these new data, {up} {up:positive|positives} "
            "and {right} {right:negative|negatives} share the score {threshold}. No threshold can "
            "part them, so they pass it together, and the curve takes one slanting step.",
            **_values(walk, tie),
        ),
        _finished(walk, lang),
        say(
            lang,
            "The slant cuts a block of cells in half, so a tied pair counts one half. The "
            "positive wins {wins} pairs and ties {tied}, which makes {won} of {total}: an AUC of "
            "{auc}.",
            wins=walk.pairs.won,
            tied=walk.pairs.tied,
            **story.area(walk),
        ),
    )
    return Chapter(
        "ties",
        say(lang, "Ties"),
        blocks,
        say(lang, "What is the AUC if every row has the same score?"),
        say(lang, "Every pair ties, so it is 0.5. The curve is the diagonal."),
    )


def reversal(lang: Lang) -> Chapter:
    walk = _walk("reversed")
    turned = replace(walk, curve=LESSONS["reversed"].cases[1].curve())
    blocks = (
        say(
            lang,
            "Some scores fall with illness, as haemoglobin does with anaemia. Read as if high "
            "meant ill, such a score is *reversed*, and its curve sags under the diagonal. Here "
            "the positive wins only {won} of {total} pairs: an AUC of {auc}.",
            **story.area(walk),
        ),
        _finished(walk, lang),
        say(
            lang,
            "That score is not useless. Call a row positive when its score is at or below the "
            "threshold, and every pair turns over: the same rows win {won} of {total}, an AUC of "
            "{auc}.",
            **story.area(turned),
        ),
        _finished(turned, lang),
    )
    return Chapter(
        "reversal",
        say(lang, "A score that runs the other way"),
        blocks,
        say(lang, "Why not try both directions, and keep the better one?"),
        say(
            lang,
            "The better one is never under 0.5, so even a useless score would look useful. Choose "
            "the direction beforehand, from what the score means.",
        ),
    )
