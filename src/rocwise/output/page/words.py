"""What the figures and the report say."""

from rocwise.output.wording import Phrase

HINT = Phrase(
    "Drag on any plot, use the arrow keys, or type a threshold.",
    "グラフ上のドラッグ、矢印キー、数値の入力で閾値を動かせます。",
)
RULE = Phrase("Call positive if", "陽性と判定：")
NONE = Phrase("none", "なし")
RESET = Phrase("Reset", "元に戻す")
RESET_HELP = Phrase("Go back to the reported cut-off", "報告したカットオフ値に戻す")
NOT = Phrase("not {label}", "{label} 以外")
THINNED = Phrase(
    "The figure holds {n:,} of the thresholds, each with its exact counts.",
    "閾値のうち {n:,} 個を収録しています。各閾値での件数は正確な値です。",
)
SCORES = Phrase("Scores in each class", "クラスごとのスコア分布")
LOG_AXIS = Phrase("log scale", "対数目盛")
RATES = Phrase("Share of each class called positive", "各クラスで陽性と判定される割合")
PRECISION_RECALL = Phrase("Precision and recall", "適合率と再現率")
AVERAGE_PRECISION = Phrase("AP", "平均適合率")
PPV = Phrase("PPV", "陽性的中率")
NPV = Phrase("NPV", "陰性的中率")
AT_THRESHOLD = Phrase("At this threshold", "この閾値での成績")
OWN_PREVALENCE = Phrase(
    "PPV and NPV are at the sample's own prevalence.", "的中率はこの標本の有病率での値です。"
)
WILSON = Phrase("Ranges are {level} Wilson intervals.", "範囲はWilson法の{level}信頼区間。")
POOLED = Phrase(
    "The plots pool the folds' rows. AUC and AP are means over the folds.",
    "グラフは全分割の行をまとめたもの、AUCと平均適合率は分割ごとの値の平均です。",
)
WEIGHTED = Phrase("The table adds up weights.", "表の値は重みの合計です。")

COSTS = Phrase("Choose by cost", "コストから選ぶ")
PREVALENCE = Phrase("Prevalence (%)", "有病率（%）")
MISS_COST = Phrase("Cost of a miss", "見逃しのコスト")
ALARM_COST = Phrase("Cost of a false alarm", "偽陽性のコスト")
LEAST_COST = Phrase("Least-cost cut-off", "コスト最小の閾値")
REVERSED = Phrase("None: reversed", "なし（向きが逆）")
CHECK_INPUTS = Phrase("Out of range", "範囲外の値")
COSTS_HELP = Phrase(
    "It is where a line of equal cost touches the curve. Being chosen on these data,"
    " it tends to do worse on new data.",
    "等コスト線が曲線に接する点です。このデータで選ぶため、新しいデータでは成績が下がりがちです。",
)
ROUGH_HULL = Phrase(
    "It is the best of the thresholds that the figure holds.", "収録した閾値の中での最適値です。"
)

BACK = Phrase("Back", "戻る")
NEXT = Phrase("Next", "次へ")
PLAY = Phrase("Play", "再生")
PAUSE = Phrase("Pause", "一時停止")

COPY = Phrase("Copy", "コピー")
COPIED = Phrase("Copied", "コピーしました")
MORE_ROWS = Phrase(
    "{n:,} more {n:row is|rows are} left out of this page. The JSON output has every one.",
    "残り {n:,} 行は省略しました。JSON出力にはすべて含まれます。",
)
MORE_PARTS = Phrase(
    "{n:,} more {n:part is|parts are} left out of this page. The JSON output has every one.",
    "残り {n:,} 項目は省略しました。JSON出力にはすべて含まれます。",
)
SUMMARY = Phrase("Summary", "要約")
REPEAT = Phrase("To repeat this analysis", "この解析を再現するには")
MADE_WITH = Phrase("Made with rocwise {version}", "rocwise {version} で作成")
