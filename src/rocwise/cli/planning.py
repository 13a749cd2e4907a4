"""A sample size, with the assumptions behind it."""

from typing import Any

from rocwise.output import formats
from rocwise.output.document import Document, Facts, Paragraph, Section
from rocwise.output.strict_json import versioned
from rocwise.output.wording import Lang, Phrase
from rocwise.stats.planning.power import SampleSize
from rocwise.study.present.records import fields

_TITLE = Phrase("Sample size", "必要症例数")
_ANSWER = Phrase(
    "The study needs {m:,} positives and {n:,} negatives, {total:,} in all.",
    "陽性 {m:,} 例、陰性 {n:,} 例、合計 {total:,} 例が必要です。",
)
_AIM = Phrase("Aim", "目的")
_AIMS = {
    "one": Phrase(
        "to tell an AUC of {auc:g} from {null_auc:g}", "AUC {auc:g} と {null_auc:g} の差を検出する"
    ),
    "paired": Phrase(
        "to tell an AUC of {auc:g} from another score's {null_auc:g} on the same cases",
        "同じ症例で、AUC {auc:g} と別のスコアの {null_auc:g} の差を検出する",
    ),
    "margin": Phrase(
        "to show that an AUC of {auc:g} is no more than {margin:g} below another score's "
        "{null_auc:g} on the same cases",
        "同じ症例で、AUC {auc:g} が別のスコアの {null_auc:g} に対して非劣性（マージン {margin:g}）"
        "であることを示す",
    ),
    "width": Phrase(
        "to give an AUC of {auc:g} a {level} of width {width:g}",
        "AUC {auc:g} の{level}の幅を {width:g} にする",
    ),
}
_POWER = Phrase("Power", "検出力")
_ALPHA = Phrase("Significance", "有意水準")
_SIDES = {
    "two-sided": Phrase("{alpha}, two-sided", "両側 {alpha}"),
    "one-sided": Phrase("{alpha}, one-sided", "片側 {alpha}"),
}
_CORRELATION = Phrase("Correlation", "スコア間の相関")
_VARIANCE = Phrase("Variance", "分散")
_MODELS = {
    "obuchowski": Phrase("Obuchowski's formula", "Obuchowskiの式"),
    "binormal": Phrase("binormal, with equal spreads", "等分散の双正規モデル"),
}


def plan_document(size: SampleSize, lang: Lang) -> Document:
    aim = _AIMS["margin" if size.margin else size.design]
    facts = [(_AIM, aim(lang, level=formats.level(1 - size.alpha, lang), **fields(size)))]
    if size.power is not None:
        facts.append((_POWER, formats.share(size.power)))
        facts.append((_ALPHA, _SIDES[size.alternative](lang, alpha=formats.share(size.alpha))))
    if size.correlation is not None:
        facts.append((_CORRELATION, f"{size.correlation:g}"))
    facts.append((_VARIANCE, _MODELS[size.method](lang)))
    blocks = (
        Paragraph(_ANSWER(lang, m=size.n_positive, n=size.n_negative, total=size.n_total), "lead"),
        Facts([(term(lang), text) for term, text in facts]),
    )
    return Document(_TITLE(lang), [Section("answer", "", blocks)])


def plan_record(size: SampleSize) -> dict[str, Any]:
    return versioned(fields(size, "n_positive", "n_negative", "n_total") | fields(size))
