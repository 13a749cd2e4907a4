"""The sentences of the methods paragraph, in the past tense and the plain style of papers."""

from rocwise.render.wording import Phrase

# A Japanese paper counts patients in 例. Where a row is not one patient, it is a 件.
CASE, RECORD = Phrase("row", "例"), Phrase("row", "件")
ALL_USED = Phrase("All {n:,} {unit}s were analysed.", "全 {n:,} {unit}を解析対象とした。")
EXCLUDED = Phrase(
    "Of {read:,} {unit}s, {n:,} {n:was|were} excluded ({causes}) and {used:,} were analysed.",
    "{read:,} {unit}のうち {n:,} {unit}を除外し（{causes}）、{used:,} {unit}を解析対象とした。",
)
CAUSES = {
    "missing": Phrase(
        "{n:,} {unit}{n:|s} with no value of {column}", "{column} の欠測 {n:,} {unit}"
    ),
    "other_label": Phrase(
        "{n:,} {unit}{n:|s} whose {column} was neither class", "{column} が対象外の {n:,} {unit}"
    ),
    "zero_weight": Phrase(
        "{n:,} {unit}{n:|s} whose {column} was zero", "{column} が 0 の {n:,} {unit}"
    ),
}
OVERLAP = Phrase("; some for several reasons", "、重複あり")
SAME_ROWS = Phrase("Every score was evaluated on the same rows.", "各指標は同一の対象で評価した。")
WEIGHTS = {
    "frequency": Phrase(
        "Each row counted as often as {column} says.", "各行は {column} を度数として数えた。"
    ),
    "sampling": Phrase(
        "Rows were weighted by {column} as sampling weights, in estimates and variances alike.",
        "推定値と分散の算出には {column} を抽出ウェイトとして用いた。",
    ),
}
CLASSES = Phrase(
    "The positive class was {truth} = {positive} (n = {m:,}) and the negative class {truth} = "
    "{negative} (n = {n:,}).",
    "{truth} が {positive} のもの（n = {m:,}）を陽性、{negative} のもの（n = {n:,}）を陰性とした。",
)
CLUSTERS = Phrase(
    "The rows formed {n:,} clusters by {column}; variances allowed for them by Obuchowski's "
    "method with Student's t, and any resampling drew whole clusters.",
    "{column} による {n:,} 個のクラスターを考慮し、分散はObuchowski法とt分布で評価し、"
    "再標本化はクラスター単位とした。",
)
OWN_CLASS = Phrase("their own class", "各クラス")
DIRECTIONS = {
    "higher": Phrase(
        "Higher values of {names} were taken to indicate {target}.",
        "{names} は高値ほど {target} を示すものとした。",
    ),
    "lower": Phrase(
        "Lower values of {names} were taken to indicate {target}.",
        "{names} は低値ほど {target} を示すものとした。",
    ),
}
CENSORED_VALUE = Phrase("{score} {text} in {n:,} {unit}{n:|s}", "{score} の {text} が {n:,} {unit}")
CENSORED = Phrase(
    "Values outside the measuring range ({values}) were kept, and ranked beyond every measured "
    "value.",
    "測定範囲外の値（{values}）は除外せず、下限未満は最下位、上限超は最上位の同順位として扱った。",
)
AUC = Phrase(
    "The area under the empirical ROC curve (AUC) was computed with ties counted as one half.",
    "経験的ROC曲線の曲線下面積（AUC）は、同順位を 1/2 として算出した。",
)
MULTICLASS = Phrase(
    "The overall AUC was {scheme} ({average}); each class's curve and cut-off set it against the "
    "rest.",
    "全体のAUCは{scheme}方式（{average}）で求め、各クラスの曲線とカットオフ値は、"
    "そのクラス対その他として求めた。",
)
FOLDS = Phrase(
    "The AUC was averaged over the {n:,} cross-validation folds of {column}, with the variance of "
    "LeDell and colleagues.",
    "AUCは {column} による交差検証の {n:,} 分割で平均し、分散はLeDellらの方法で求めた。",
)
INTERVAL = Phrase(
    "Its {level} confidence interval used {method}.", "AUCの{level}信頼区間には{method}を用いた。"
)
INTERVAL_FOR = Phrase(
    "For {names}, its {level} confidence interval used {method}.",
    "{names} のAUCの{level}信頼区間には{method}を用いた。",
)
NO_INTERVAL = Phrase(
    "For {names}, the data allowed no confidence interval.",
    "{names} の信頼区間は算出できなかった。",
)
PARTIAL = Phrase(
    "The partial AUC was taken over {span}, raw and with McClish's standardization; its interval "
    "used {method}.",
    "{span} の部分AUCとそのMcClish法による標準化値を求め、信頼区間には{method}を用いた。",
)
COMPARED = Phrase(
    "The scores' AUCs were compared by {method}.", "指標間のAUCは{method}で比較した。"
)
PARTIAL_COMPARED = Phrase(
    "Partial AUCs were compared by {method}.", "部分AUCは{method}で比較した。"
)
GROUPS = Phrase(
    "The AUC was also computed within each group of {column}.",
    "{column} の群ごとにもAUCを算出した。",
)
GROUPS_COMPARED = Phrase("The groups were compared by {method}.", "群間は{method}で比較した。")
HOLM = Phrase(
    "With three or more to compare, a Wald test with a small-sample correction covered them all, "
    "and the pairs' p-values were adjusted by Holm's method.",
    "3つ以上の比較では全体を小標本補正付きのWald検定で評価し、対比較のp値はHolm法で調整した。",
)
TWO_SIDED = Phrase("All tests were two-sided.", "検定はすべて両側とした。")
FIXED = Phrase(
    "The {n:cut-off|cut-offs} ({values}) {n:was|were} fixed beforehand.",
    "カットオフ値（{values}）は事前に定めた。",
)
CHOSEN = Phrase(
    "The {n:cut-off|cut-offs} ({values}) {n:was|were} not fixed beforehand, but chosen on these "
    "data for {rule}.",
    "カットオフ値（{values}）は事前には定めず、本データで{rule}閾値とした。",
)
GUARANTEED = Phrase(
    "The guarantee was a distribution-free tolerance limit, from the order statistics.",
    "この保証には、順序統計量に基づく分布によらない許容限界を用いた。",
)
OWN_PREVALENCE = Phrase(
    "Costs were weighed at the sample's own prevalence.", "期待コストは本データの有病率で算出した。"
)
TIES = Phrase(
    "Among equally good cut-offs the most sensitive was taken.",
    "同等の閾値が複数ある場合は、感度が最も高いものを採用した。",
)
POOLED = Phrase(
    "Cut-offs were evaluated on the out-of-fold scores taken together.",
    "カットオフ値は、全分割の予測スコアをまとめて評価した。",
)
CORRECTED = Phrase(
    "The optimism of that choice was estimated by repeating it in {n:,} bootstrap resamples "
    "(seed {seed}), and corrected values are given beside the apparent ones.",
    "この選択に伴う楽観度（optimism）は、{n:,} 回のブートストラップ再標本（シード {seed}）で"
    "選択を繰り返して推定し、補正値を併記した。",
)
NOT_CORRECTED = Phrase(
    "Accuracy was not corrected for the optimism of that choice.",
    "この選択に伴う楽観度（optimism）は補正していない。",
)
PROPORTIONS = Phrase(
    "Intervals were Wilson's for proportions, and by the log method for likelihood and odds "
    "ratios.",
    "割合の信頼区間にはWilson法を、尤度比とオッズ比の信頼区間には対数法を用いた。",
)
EFFECTIVE_SIZES = Phrase(
    "Both used the design's effective sample sizes.",
    "いずれも研究デザインに基づく有効標本サイズによる。",
)
AT_TARGET = Phrase(
    "The interval of a rate at another's target also allowed for the estimated threshold.",
    "目標値に対応する感度・特異度の信頼区間には、閾値の推定誤差も含めた。",
)
PREVALENCE = Phrase(
    "Predictive values and accuracy were computed for a prevalence of {share}, with intervals "
    "from those of the likelihood ratios and of sensitivity and specificity.",
    "的中率と正診率は有病率を {share} として算出し、信頼区間はそれぞれ尤度比、"
    "および感度と特異度の信頼区間から求めた。",
)
SOFTWARE = Phrase("The analysis used rocwise {version}.", "解析には rocwise {version} を用いた。")

_RESAMPLES = Phrase(" ({n:,} resamples, seed {seed})", "（再標本 {n:,} 回、シード {seed}）")
_BOOTSTRAPS = {
    "percentile bootstrap": Phrase("percentile bootstrap", "パーセンタイルブートストラップ法"),
    "BCa bootstrap": Phrase("BCa bootstrap", "BCaブートストラップ法"),
    "expanded BCa bootstrap": Phrase(
        "BCa bootstrap with a small-sample expansion", "小標本補正付きBCaブートストラップ法"
    ),
}
_SAMPLES = {"": Phrase("the ", ""), "paired ": Phrase("the paired ", "対応のある")}
METHODS = {
    "logit-wilson": Phrase(
        "the outer limits of the logit-transformed DeLong interval and of a Wilson score interval "
        "based on DeLong's variance with a small-sample correction",
        "、ロジット変換したDeLong法の区間と、DeLongの分散に基づくWilsonスコア区間"
        "（小標本補正付き）の両方を含む最小の区間",
    ),
    "logit": Phrase("DeLong's variance on the logit scale", "ロジット変換したDeLong法"),
    "delong": Phrase("DeLong's method", "DeLong法"),
    "newcombe": Phrase(
        "Newcombe's score method, as DeLong's variance was zero",
        "、DeLongの分散が 0 であったためNewcombeのスコア法",
    ),
    "wilson": Phrase("Wilson's method", "Wilson法"),
    "wilson-target": Phrase(
        "Wilson's method, allowing for the estimated threshold", "閾値の推定誤差を含めたWilson法"
    ),
    "log": Phrase("the log method", "対数法"),
    "paired DeLong": Phrase("DeLong's paired test", "対応のあるDeLong検定"),
    "paired MOVER": Phrase(
        "paired MOVER (Zou and Donner), from each AUC's interval",
        "対応のあるMOVER法（Zou・Donner）",
    ),
    "independent DeLong": Phrase(
        "DeLong's test for independent samples, with Satterthwaite's degrees of freedom",
        "対応のないDeLong検定（自由度はSatterthwaite法）",
    ),
    **{
        samples + name: Phrase(*map("".join, zip(before, kind, _RESAMPLES, strict=True)))
        for samples, before in _SAMPLES.items()
        for name, kind in _BOOTSTRAPS.items()
    },
}
