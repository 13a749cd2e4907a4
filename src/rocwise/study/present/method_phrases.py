"""The sentences of the methods paragraph, in the past tense and the plain style of papers."""

from rocwise.output.wording import Phrase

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
    "The rows formed {n:,} clusters by {column}.",
    "対象は {column} による {n:,} 個のクラスターからなる。",
)
OBUCHOWSKI = Phrase(
    "DeLong's variance took Obuchowski's form for clusters, with Student's t.",
    "DeLongの分散にはクラスターを考慮したObuchowski法とt分布を用いた。",
)
WHOLE_CLUSTERS = Phrase("Resampling drew whole clusters.", "再標本化はクラスター単位とした。")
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
    "The AUC was averaged over the {n:,} cross-validation folds of {column}.",
    "AUCは {column} による交差検証の {n:,} 分割で平均した。",
)
FOLD_VARIANCE = Phrase(
    "Its variance was that of a mean of the folds' AUCs, each with DeLong's variance.",
    "その分散は、各分割のAUCのDeLongの分散から、平均の分散として求めた。",
)
REVERSED = Phrase(
    "No cut-off or comparison was reported for {names}, which ran against the stated direction.",
    "{names} は想定と逆の向きであったため、カットオフ値と比較は報告しなかった。",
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
AVERAGE_PRECISION = Phrase(
    "Average precision was the step-wise area under the precision-recall curve.",
    "平均適合率は、PR曲線の階段状の曲線下面積として求めた。",
)
PARTIAL = Phrase(
    "The partial AUC was taken over {span}, raw and with McClish's standardization.",
    "{span} の部分AUCとそのMcClish法による標準化値を求めた。",
)
PARTIAL_INTERVAL = Phrase("Its interval used {method}.", "その信頼区間には{method}を用いた。")
PARTIAL_GUARD = Phrase(
    "Its lower limit also allowed for a misranked row that the sample may have lacked.",
    "下限は、順位の誤った例が標本に含まれなかった可能性も考慮した。",
)
COMPARED = Phrase(
    "The scores' AUCs were compared, two-sided, by {method}.",
    "指標間のAUCは{method}で比較した（両側）。",
)
PARTIAL_COMPARED = Phrase(
    "Partial AUCs were compared, two-sided, by {method}.", "部分AUCは{method}で比較した（両側）。"
)
BESIDE = Phrase("The results of {method} are given beside it.", "{method}の結果も併記した。")
GROUPS = Phrase(
    "The AUC was also computed within each group of {column}.",
    "{column} の群ごとにもAUCを算出した。",
)
GROUPS_COMPARED = Phrase(
    "The groups were compared, two-sided, by {method}.", "群間は{method}で比較した（両側）。"
)
HOLM = Phrase(
    "The pairs' p-values were adjusted by Holm's method.", "対比較のp値はHolm法で調整した。"
)
OVERALL = {
    "wald": Phrase(
        "That all were equal was tested by Wald's statistic, referred to the {tail} distribution.",
        "全体の検定にはWald統計量と{tail}分布を用いた。",
    ),
    "welch": Phrase(
        "That all groups were equal was tested by a Welch-type {tail} test, with each variance "
        "taken at the common AUC.",
        "群全体の検定には、各分散を共通のAUCで評価したWelch型の{tail}検定を用いた。",
    ),
}
FORCED = Phrase(
    "A score with at most two values left no cut-off to choose ({values}).",
    "値が2種類以下の指標には、閾値の選択の余地はなかった（{values}）。",
)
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
ROUGHLY_GUARANTEED = Phrase(
    "The guarantee was approximate: a tolerance limit at the design's effective number of cases.",
    "この保証は、研究デザインに基づく有効症例数での許容限界による近似である。",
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
AT_CUTOFF = {
    "wilson": Phrase(
        "Intervals for proportions were Wilson's.", "割合の信頼区間にはWilson法を用いた。"
    ),
    "log": Phrase(
        "Those for likelihood and odds ratios were by the log method.",
        "尤度比とオッズ比の信頼区間には対数法を用いた。",
    ),
    "log-half": Phrase(
        "Where a cell of the table was empty, a ratio's limits were taken on the log scale after "
        "adding a half (0.5) to every cell.",
        "分割表に 0 のセルがある場合、比の信頼限界は各セルに 0.5 を加えて対数尺度で求めた。",
    ),
    "wilson-target": Phrase(
        "A further interval, rocwise's own construction, was for the rate where the target is "
        "truly met, and allowed for the estimated threshold.",
        "目標値を真に満たす閾値での感度・特異度については、閾値の推定誤差を含めた区間"
        "（rocwise独自の構成）を別に示した。",
    ),
}
EFFECTIVE_SIZES = Phrase(
    "These used the design's effective sample sizes.",
    "いずれも研究デザインに基づく有効標本サイズによる。",
)
PREVALENCE = Phrase(
    "Predictive values were computed for a prevalence of {share}.",
    "的中率は有病率を {share} として算出した。",
)
BY_BAYES = Phrase(
    "At that prevalence, their intervals came from those of the likelihood ratios, and accuracy's "
    "from those of sensitivity and specificity.",
    "この有病率での的中率の信頼区間は尤度比の、正診率の信頼区間は感度と特異度の信頼区間から求めた。",
)
SOFTWARE = Phrase("The analysis used {software}.", "解析には {software} を用いた。")
OWN_CONSTRUCTIONS = {
    "logit-wilson": Phrase(
        "That interval is rocwise's own construction.", "この区間はrocwise独自の構成である。"
    ),
    "tempered MOVER": Phrase(
        "That test is rocwise's own construction, and its p-value inverts its interval.",
        "この検定はrocwise独自の構成であり、p値は信頼区間を反転して求めた。",
    ),
    "widened percentile": Phrase(
        "The widening is rocwise's own construction.", "この区間の拡張はrocwise独自の構成である。"
    ),
}

_RESAMPLES = Phrase(" ({n:,} resamples, seed {seed})", "（再標本 {n:,} 回、シード {seed}）")
_BOOTSTRAPS = {
    "percentile bootstrap": Phrase("percentile bootstrap", "パーセンタイルブートストラップ法"),
    "expanded percentile bootstrap": Phrase(
        "percentile bootstrap with a small-sample expansion",
        "小標本補正付きパーセンタイルブートストラップ法",
    ),
    "widened percentile bootstrap": Phrase(
        "percentile bootstrap, widened to Student's t on its standard error",
        "t分布に基づく区間まで拡張したパーセンタイルブートストラップ法",
    ),
    "expanded widened percentile bootstrap": Phrase(
        "percentile bootstrap with a small-sample expansion, widened to Student's t on its "
        "standard error",
        "t分布に基づく区間まで拡張した小標本補正付きパーセンタイルブートストラップ法",
    ),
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
    "paired tempered MOVER": Phrase(
        "DeLong's paired interval, with a small-sample widening towards MOVER's that applies "
        "where few rows are misranked",
        "、対応のあるDeLong法の区間を小標本向けに補正し、誤順位の例が少ないほど"
        "MOVER法の区間に向けて広げる方法",
    ),
    "independent tempered MOVER": Phrase(
        "DeLong's interval for independent samples, with a small-sample widening towards MOVER's "
        "that applies where few rows are misranked",
        "、対応のないDeLong法の区間を誤順位の例の少なさに応じてMOVER法の区間へ広げる方法",
    ),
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
