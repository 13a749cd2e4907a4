"""Small examples that need no file, each with one point to make."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rocwise.engine.arrays import Direction
from rocwise.message import Lang, Message
from rocwise.output import formats, terms
from rocwise.output.document import Table
from rocwise.stats.curve import RocCurve, roc

_SCORES = (0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1)
_ONE_SWAP = "1110100"


class Case(NamedTuple):
    """Rows in falling order of score, each repeated `copies` times. A lesson may compare two."""

    labels: str
    scores: Sequence[float] = _SCORES
    direction: Direction = "higher"
    copies: int = 1
    title: Message | None = None

    def curve(self) -> RocCurve:
        labels = [label == "1" for label in self.labels] * self.copies
        return roc(labels, list(self.scores) * self.copies, direction=self.direction)


class Lesson(NamedTuple):
    """What to walk through, and what to learn from it. `evidence` is a table for the moral."""

    title: Message
    moral: Message
    cases: Sequence[Case]
    evidence: Callable[[Sequence[RocCurve], Lang], Table] | None = None


_DIVISORS = (
    Message("TP / actual positives (TPR)"),
    Message("TP / called positive (precision)"),
    Message("TP / all rows"),
)


def _three_divisors(curves: Sequence[RocCurve], lang: Lang) -> Table:
    sweep, rows = curves[0].sweep(), []
    for score, tp, fn, fp, tn in zip(
        *(sweep[c] for c in ["threshold", "tp", "fn", "fp", "tn"]), strict=True
    ):
        shares = (f"{tp}/{whole}" for whole in (tp + fn, tp + fp, tp + fn + fp + tn))
        rows.append([formats.rule(score, "higher", lang), *shares])
    return Table([terms.CALLED_POSITIVE(lang), *(title(lang) for title in _DIVISORS)], rows)


def _intervals(curves: Sequence[RocCurve], lang: Lang) -> Table:
    aucs = [curve.auc_ci() for curve in curves]
    rows = [
        [formats.count(sum(curve.tally.class_sizes)), formats.value(auc), formats.span(auc, lang)]
        for curve, auc in zip(curves, aucs, strict=True)
    ]
    size = Message.within("in a lesson", "Rows")
    return Table([size(lang), terms.AUC(lang), formats.level(0.95, lang)], rows, aucs=aucs)


LESSONS = {
    "perfect": Lesson(
        Message("A perfect score"),
        Message(
            "Every positive comes before every negative, so the curve goes all the way up before "
            "it goes right. It passes through the top left corner, and the AUC is 1."
        ),
        [Case("1111000")],
    ),
    "one-swap": Lesson(
        Message("One pair in the wrong order"),
        Message(
            "The negative at 0.7 outranks the positive at 0.3. That one pair takes one cell out "
            "of the corner, so the AUC is 11/12. Each pair in the wrong order costs the same."
        ),
        [Case(_ONE_SWAP)],
    ),
    "random": Lesson(
        Message("A score that knows nothing"),
        Message(
            "Positives and negatives take turns, so the curve climbs along the diagonal and half "
            "of the pairs are in the right order. An AUC of 0.5, not 0, is what guessing gets."
        ),
        [Case("0101010")],
    ),
    "high-negative": Lesson(
        Message("An AUC of 1 with a negative at 0.7"),
        Message(
            "A threshold of 0.5 would call the negative at 0.7 positive, yet the AUC is 1: every "
            "positive still outranks it. The AUC judges the order alone. It does not say that the "
            "scores are good probabilities, or that 0.5 is a good threshold."
        ),
        [Case("1110000")],
    ),
    "ties": Lesson(
        Message("Tied scores"),
        Message(
            "Rows with the same score pass the threshold together, so the curve takes one "
            "diagonal step for them all. Going up first would flatter the score, and going right "
            "first would wrong it. The diagonal counts each tied pair as one half."
        ),
        [Case("1110100", (0.9, 0.7, 0.7, 0.7, 0.4, 0.4, 0.1))],
    ),
    "reversed": Lesson(
        Message("A score that points the other way"),
        Message(
            "An AUC far below 0.5 means that low scores mark the positives. Read that way, the "
            "same rows give 1 − 1/12 = 11/12. State the direction beforehand, from what the score "
            "means: choosing it after seeing the data makes even noise look better than 0.5."
        ),
        [
            Case("0001011", title=Message("High means positive")),
            Case("0001011", direction="lower", title=Message("Low means positive")),
        ],
    ),
    "denominator": Lesson(
        Message("What to divide by"),
        Message(
            "TPR divides by all actual positives, and FPR by all actual negatives. Neither "
            "denominator ever changes, which is why the curve only climbs and ends at (1, 1). "
            "Dividing by the rows called positive gives precision, which can fall. Dividing by "
            "all rows gives a number that never reaches 1."
        ),
        [Case(_ONE_SWAP)],
        _three_divisors,
    ),
    "sample-size": Lesson(
        Message("The same AUC from 7 rows and from 700"),
        Message(
            "With a hundred rows for each of the seven, the curve and the AUC are the same. What "
            "differs is how sure they are. The confidence interval (CI) is the range of true AUCs "
            "that the rows fit, and seven rows fit almost any. So always give an AUC with its "
            "interval."
        ),
        [
            Case(_ONE_SWAP, title=Message("7 rows")),
            Case(_ONE_SWAP, copies=100, title=Message("700 rows")),
        ],
        _intervals,
    ),
}
