"""Small examples that need no file, each with one point to make."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rocwise.engine.arrays import Direction
from rocwise.output import formats, terms
from rocwise.output.document import Table
from rocwise.output.wording import Lang, Phrase
from rocwise.stats.curve import RocCurve, roc

_SCORES = (0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1)
_ONE_SWAP = "1110100"


class Case(NamedTuple):
    """Rows in falling order of score, each repeated `copies` times. A lesson may compare two."""

    labels: str
    scores: Sequence[float] = _SCORES
    direction: Direction = "higher"
    copies: int = 1
    title: Phrase = Phrase("", "")

    def curve(self) -> RocCurve:
        labels = [label == "1" for label in self.labels] * self.copies
        return roc(labels, list(self.scores) * self.copies, direction=self.direction)


class Lesson(NamedTuple):
    """What to walk through, and what to learn from it. `evidence` is a table for the moral."""

    title: Phrase
    moral: Phrase
    cases: Sequence[Case]
    evidence: Callable[[Sequence[RocCurve], Lang], Table] | None = None


_DIVISORS = (
    Phrase("TP / actual positives (TPR)", "真陽性 ÷ 実際の陽性（TPR）"),
    Phrase("TP / called positive (precision)", "真陽性 ÷ 陽性と判定（適合率）"),
    Phrase("TP / all rows", "真陽性 ÷ 全行数"),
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
    return Table([terms.ROWS(lang), terms.AUC(lang), formats.level(0.95, lang)], rows, aucs=aucs)


LESSONS = {
    "perfect": Lesson(
        Phrase("A perfect score", "完全に分かれるスコア"),
        Phrase(
            "Every positive comes before every negative, so the curve goes all the way up before "
            "it goes right. It passes through the top left corner, and the AUC is 1.",
            "すべての陽性がすべての陰性より先に来るので、曲線は上まで進みきってから右へ進みます。"
            "左上の角を通り、AUCは 1 になります。",
        ),
        [Case("1111000")],
    ),
    "one-swap": Lesson(
        Phrase("One pair in the wrong order", "1組だけ順序が逆のスコア"),
        Phrase(
            "The negative at 0.7 outranks the positive at 0.3. That one pair takes one cell out "
            "of the corner, so the AUC is 11/12. Each pair in the wrong order costs the same.",
            "0.7 の陰性が 0.3 の陽性より上位です。この1組のために角の1マスが欠け、AUCは 11/12 に"
            "なります。順序が逆の組が1つ増えるごとに、同じだけ下がります。",
        ),
        [Case(_ONE_SWAP)],
    ),
    "random": Lesson(
        Phrase("A score that knows nothing", "でたらめなスコア"),
        Phrase(
            "Positives and negatives take turns, so the curve climbs along the diagonal and half "
            "of the pairs are in the right order. An AUC of 0.5, not 0, is what guessing gets.",
            "陽性と陰性が交互に並ぶので、曲線は対角線に沿って進み、正しい順序の組はちょうど半分です。"
            "当てずっぽうのAUCは 0 ではなく 0.5 です。",
        ),
        [Case("0101010")],
    ),
    "high-negative": Lesson(
        Phrase("An AUC of 1 with a negative at 0.7", "陰性のスコアが 0.7 でもAUCは 1"),
        Phrase(
            "A threshold of 0.5 would call the negative at 0.7 positive, yet the AUC is 1: every "
            "positive still outranks it. The AUC judges the order alone. It does not say that the "
            "scores are good probabilities, or that 0.5 is a good threshold.",
            "閾値を 0.5 にすると 0.7 の陰性を誤って陽性と判定しますが、"
            "陽性はすべてそれより上位なのでAUCは 1 です。AUCが測るのは順序だけです。"
            "スコアが確率として正しいことも、0.5 が良い閾値であることも意味しません。",
        ),
        [Case("1110000")],
    ),
    "ties": Lesson(
        Phrase("Tied scores", "同点のスコア"),
        Phrase(
            "Rows with the same score pass the threshold together, so the curve takes one "
            "diagonal step for them all. Going up first would flatter the score, and going right "
            "first would wrong it. The diagonal counts each tied pair as one half.",
            "同じスコアの行は同時に閾値を越えるので、曲線はまとめて斜めに進みます。先に上へ進むと"
            "過大評価、先に右へ進むと過小評価になります。斜めの線は、同点の組を 0.5 組と数えます。",
        ),
        [Case("1110100", (0.9, 0.7, 0.7, 0.7, 0.4, 0.4, 0.1))],
    ),
    "reversed": Lesson(
        Phrase("A score that points the other way", "向きが逆のスコア"),
        Phrase(
            "An AUC far below 0.5 means that low scores mark the positives. Read that way, the "
            "same rows give 1 − 1/12 = 11/12. State the direction beforehand, from what the score "
            "means: choosing it after seeing the data makes even noise look better than 0.5.",
            "AUCが 0.5 を大きく下回るのは、低いスコアが陽性を示しているからです。向きを逆に読めば、"
            "同じデータで 1 − 1/12 = 11/12 になります。向きはスコアの意味から事前に決めてください。"
            "データを見てから選ぶと、ただのノイズでも 0.5 より良く見えます。",
        ),
        [
            Case("0001011", title=Phrase("High means positive", "高いほど陽性")),
            Case("0001011", direction="lower", title=Phrase("Low means positive", "低いほど陽性")),
        ],
    ),
    "denominator": Lesson(
        Phrase("What to divide by", "何で割るのか"),
        Phrase(
            "TPR divides by all actual positives, and FPR by all actual negatives. Neither "
            "denominator ever changes, which is why the curve only climbs and ends at (1, 1). "
            "Dividing by the rows called positive gives precision, which can fall. Dividing by "
            "all rows gives a number that never reaches 1.",
            "TPRは実際の陽性の総数で、FPRは実際の陰性の総数で割ります。分母が変わらないので、曲線は"
            "下がらず、必ず (1, 1) で終わります。陽性と判定した数で割ると適合率になり、途中で下がる"
            "ことがあります。全行数で割ると 1 に届きません。",
        ),
        [Case(_ONE_SWAP)],
        _three_divisors,
    ),
    "sample-size": Lesson(
        Phrase("The same AUC from 7 rows and from 700", "7行でも700行でもAUCは同じ"),
        Phrase(
            "With a hundred rows for each of the seven, the curve and the AUC are the same. What "
            "differs is how sure they are: seven rows fit almost any true AUC. So always give an "
            "AUC with its interval.",
            "7行のそれぞれが100行ずつあっても、曲線とAUCは変わりません。違うのは確かさです。7行では、"
            "真のAUCをほとんど絞り込めません。AUCには必ず信頼区間を添えてください。",
        ),
        [
            Case(_ONE_SWAP, title=Phrase("7 rows", "7行")),
            Case(_ONE_SWAP, copies=100, title=Phrase("700 rows", "700行")),
        ],
        _intervals,
    ),
}
