"""The library's notes, reasons and rules in either language. Their English is the library's."""

from rocwise.output import formats, terms
from rocwise.output.wording import Lang, Phrase, sentences
from rocwise.stats.cutoffs.rule import TARGETS, Rule
from rocwise.stats.estimate import Reason
from rocwise.stats.notes import Note

JAPANESE_NOTES = {
    "reversed": (
        "AUCが {auc:.3f} と 0.5 を下回っており、スコアの向きが逆の可能性があります。"
        "陽性とするクラスと、高値・低値のどちらが陽性を示すかを確認してください。"
    ),
    "near_perfect": (
        "AUCが {auc:.4f} と不自然なほど 1 に近い値です。正解がスコアの入力に含まれていないか、"
        "学習に使った行で評価していないか（リーク）を確認してください。"
    ),
    "constant": "すべての行が同じスコアのため、順位がつきません。スコアの列を確認してください。",
    "two_valued": (
        "スコアの値が2種類しかありません。予測クラスであれば、元の確率を使ってください。"
        "予測クラスでは通常、AUCが過小評価されます。"
    ),
    "few_cases": (
        "症例数がごく少数です（陽性 {n_positive:,} 例、陰性 {n_negative:,} 例）。"
        "数値はすべて目安とし、カットオフ値を決める前に症例を増やしてください。"
    ),
    "few_clusters": (
        "クラスターがごく少数です（陽性を含むもの {n_positive:,}、陰性を含むもの {n_negative:,}）。"
        "信頼区間は目安です。行数よりもクラスター数を増やすことが有効です。"
    ),
    "uneven_weights": (
        "重みが少数の行に偏っており、実質的には陽性 {n_positive:,.0f} 例、"
        "陰性 {n_negative:,.0f} 例に相当します。大きな重みを確認してください。"
    ),
    "miscalibrated": (
        "AUCは 1 ですが、カットオフ値を 0.5 とすると {share:.1%} の行を誤判定します。ROC解析が"
        "評価するのは順位であり、較正ではありません。カットオフ値を変えるか、再較正してください。"
    ),
    "not_corrected": (
        "データが大きく時間がかかるため、楽観度（optimism）の補正は行っていません。"
        "行うには --resamples 200 を指定してください。"
    ),
    "partial_not_compared": (
        "データが大きく再標本化に時間がかかるため、部分AUCの比較は行っていません。"
        "行うには --resamples 200 を指定してください。"
    ),
    "too_many_to_compare": (
        "スコアが {most:,} 個を超えるため、スコア間の比較は行っていません。"
        "比較するには、対象のスコアだけを指定してください。"
    ),
    "too_many_groups": "群が {most:,} を超えるため、群間の比較は行っていません。",
    "groups_share_clusters": (
        "複数の群にまたがるクラスターがあり、群が独立でないため、群間の比較は行っていません。"
    ),
    "groups_share_subjects": (
        "{column} の同じ値が複数の群にあり、別々の標本ではないため、群間の比較は行っていません。"
        "全体のAUCとカットオフ値も同じ対象を重複して数えており、信頼区間が狭すぎる恐れがあります。"
        "比較するには、{by} ごとのスコアを別々の列にして、それぞれ --score で指定してください。"
        "全体の信頼区間を正すには {option} を指定してください。"
    ),
    "reversed_in_group": (
        "{by} が {group} の群では、スコアの向きが逆です（AUC {auc:.3f}）。"
        "群間の差と解釈する前に、その群での記録方法を確認してください。"
    ),
    "folds_not_compared": (
        "対応のある検定はすべての行をまとめて扱いますが、分割（fold）ごとのスコアは尺度が"
        "揃うとは限らないため、スコア間の比較は行っていません。"
    ),
    "cutoff_beyond_scores": (
        "カットオフ値 {cutoff} は全スコア（{low}～{high}）の範囲外のため、すべての行が同じ判定に"
        "なります。単位を確認してください（60% は 0.6 です）。"
    ),
    "thresholds_beyond_scores": (
        "すべての閾値が全スコア（{low}～{high}）の範囲外です。"
        "単位を確認してください（60% は 0.6 です）。"
    ),
    "dask_only": "Daskでは、スコア間の比較、楽観度の補正、除外した行の番号の表示を行いません。",
    "undecided_thresholds": (
        "{text} が閾値の上下どちらにあるか定まらないため、閾値のうち {count:,} 個を省きました。"
    ),
}
# Reasons that share a code share a meaning.
JAPANESE_REASONS = {
    "one_row": "一方のクラスが1行しかなく、分散を推定できません",
    "one_cluster": "一方のクラスが1つのクラスターにしかなく、分散を推定できません",
    "nothing_to_resample": "一方のクラスが1行または1クラスターしかなく、再標本化できません",
    "resamples_all_alike": "すべての再標本で同じ値になり、誤差を評価できません",
    "statistic_undefined": "このデータでは統計量を定義できません",
    "resamples_undefined": "統計量を定義できない再標本が多すぎます",
    "same_ranking": "2つのスコアによる順位が完全に一致しています",
    "zero_variance": "差の分散の推定値が 0 のため、判断できません",
    "too_many_scores": "スコアの数に対して行またはクラスターが少なく、同時には検定できません",
    "no_weight_kind": "重み付きデータの信頼区間には、重みの種類の指定が必要です",
    "none_called_positive": "陽性と判定された行がありません",
    "none_called_negative": "陰性と判定された行がありません",
    "no_positives": "陽性の行がありません",
    "no_negatives": "陰性の行がありません",
    "no_rows": "すべての行が除外されました",
    "too_few_points": "曲線の内側の点が少なく、双正規モデルを当てはめられません",
    "no_convergence": "双正規モデルの推定が収束しませんでした",
    "no_likelihood": "最小二乗法には尤度がありません。ブートストラップ法を使ってください",
    "dependent_rows": "この重みやクラスターは尤度で扱えません。ブートストラップ法を使ってください",
}
# A rule reads on from "the threshold with" in English, and into "閾値" in Japanese.
RULES = {
    "fixed": Phrase("a value fixed beforehand", "事前に定めた"),
    "sensitivity": Phrase(
        "the highest specificity at a sensitivity of at least {target}",
        "感度 {target} 以上で特異度が最大となる",
    ),
    "specificity": Phrase(
        "the highest sensitivity at a specificity of at least {target}",
        "特異度 {target} 以上で感度が最大となる",
    ),
    "fpr": Phrase(
        "the highest sensitivity at a false positive rate of at most {target}",
        "偽陽性率 {target} 以下で感度が最大となる",
    ),
    "precision": Phrase(
        "the highest sensitivity at a positive predictive value of at least {target}",
        "陽性的中率 {target} 以上で感度が最大となる",
    ),
    "youden": Phrase("the highest Youden's index", "Youden指数が最大となる"),
    "corner": Phrase("the least distance to the top left corner", "左上隅からの距離が最小となる"),
    "fbeta": Phrase("the highest F{beta:g} score", "F{beta:g}スコアが最大となる"),
    "mcc": Phrase("the highest Matthews correlation", "Matthews相関係数が最大となる"),
    "cost": Phrase(
        "the least expected cost, a miss costing {miss_cost:g} and a false alarm "
        "{false_alarm_cost:g}",
        "期待コスト（偽陰性 {miss_cost:g}、偽陽性 {false_alarm_cost:g}）が最小となる",
    ),
    "custom": Phrase("the highest value of {name}", "{name} が最大となる"),
    "guaranteed_sensitivity": Phrase(
        "a true sensitivity of at least {target}, guaranteed with {confidence} confidence",
        "真の感度が {target} 以上であることを信頼水準 {confidence} で保証する",
    ),
    "guaranteed_specificity": Phrase(
        "a true specificity of at least {target}, guaranteed with {confidence} confidence",
        "真の特異度が {target} 以上であることを信頼水準 {confidence} で保証する",
    ),
}
RATES = {
    "sensitivity": terms.SENSITIVITY,
    "specificity": terms.SPECIFICITY,
    "fpr": terms.FPR,
    "precision": terms.PPV,
}
_AT_LEAST = Phrase("{rate} at least {bound}", "{rate} {bound} 以上")
_AT_MOST = Phrase("{rate} at most {bound}", "{rate} {bound} 以下")
_WITHIN = Phrase("{rule}, keeping {limits}", "{limits}の範囲で{rule}")
_AND = Phrase(" and ", "かつ")
_AT_PREVALENCE = Phrase("{rule}, at a prevalence of {share}", "有病率を {share} として{rule}")
_TRY_LOWER = Phrase(
    "If so, name the score with --lower.", "低値が陽性を示す場合は --lower で指定します。"
)


def note_text(note: Note, lang: Lang) -> str:
    """A note as whole sentences."""
    text = JAPANESE_NOTES[note.code].format_map(note.values) if lang == "ja" else note.text
    is_reversed = note.code == "reversed" and note.values["opposite"] == "lower"
    return sentences([text, _TRY_LOWER(lang) * is_reversed], lang)


def reason_text(reason: Reason, lang: Lang) -> str:
    """Why a value is undefined, as a clause."""
    return JAPANESE_REASONS[reason.code] if lang == "ja" else str(reason)


def rule_text(rule: Rule, lang: Lang) -> str:
    """What a cut-off was chosen for.

    >>> rule_text(Rule("youden", {"min_specificity": 0.9}), "en")
    "the highest Youden's index, keeping specificity at least 90%"
    """
    shares = {
        key: formats.share(rule.values[key]) for key in {"target", "confidence"} & {*rule.values}
    }
    text = RULES[rule.code](lang, **{**rule.values, **shares})
    if rule.code not in TARGETS and rule.limits:
        limits = [
            (_AT_MOST if rate == "fpr" else _AT_LEAST)(
                lang, rate=RATES[rate](lang).lower(), bound=formats.share(bound)
            )
            for rate, bound in rule.limits.items()
        ]
        text = _WITHIN(lang, rule=text, limits=_AND(lang).join(limits))
    if "prevalence" in rule.values:
        text = _AT_PREVALENCE(lang, rule=text, share=formats.share(rule.values["prevalence"]))
    return text
