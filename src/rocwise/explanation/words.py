"""What an explanation says. The player shows some of it, where no semicolon may stand."""

from rocwise.output.wording import Phrase

TITLE = Phrase("How the ROC curve is built", "ROC曲線のできかた")
TITLE_OF = Phrase("How the ROC curve of {name} is built", "{name} のROC曲線のできかた")
LEAD = Phrase(
    "The positive outranks the negative in {won} of {total:,} {total:pair|pairs}{ties}, so the "
    "AUC is {auc}.",
    "陽性と陰性の {total:,} 組のうち {won} 組で陽性が上位{ties}なので、AUCは {auc} です。",
)
LEAD_TIES = Phrase(" (a tie counts one half)", "（同点は0.5組）")
OMITTED = Phrase(
    "{n:,} incomplete {n:row was|rows were} left out.", "欠測などのある {n:,} 行は除外しました。"
)
TITLED = Phrase("{title} – {text}", "【{title}】{text}")
LABELLED = Phrase("{kind} ({label})", "{kind}（{label}）")

SORT = Phrase("1. Sort the rows", "1. 行を並べ替える")
SORTED = Phrase(
    "The data hold {m:,} {m:positive|positives} and {n:,} {n:negative|negatives}. Put the {first} "
    "score first. From here on only the order matters, not the size of the scores.",
    "陽性が {m:,} 件、陰性が {n:,} 件あります。スコアの{first}順に並べます。"
    "この先で使うのは順序だけで、スコアの大きさは関係しません。",
)
FIRST = {"higher": Phrase("highest", "高い"), "lower": Phrase("lowest", "低い")}
RANK = Phrase("Rank", "順位")
ROWS_LEFT_OUT = Phrase("The {n:,} rows in the middle are not shown.", "途中の {n:,} 行は省略。")

SWEEP = Phrase("2. Move the threshold", "2. 閾値を動かす")
RATES = Phrase(
    "Call a row positive if its score is {rule}. Start with no row called, and relax the "
    "threshold step by step. Each step is one point of the curve. Its height is the true positive "
    "rate, TPR = TP / all actual positives ({m:,}). Its distance across is the false positive "
    "rate, FPR = FP / all actual negatives ({n:,}).",
    "スコアが{rule}の行を陽性と判定します。陽性と判定する行がない状態から始めて、閾値を少しずつ"
    "緩めます。各ステップが曲線上の1点です。縦軸は真陽性率 TPR = 真陽性 ÷ 実際の陽性の総数"
    "（{m:,}）、横軸は偽陽性率 FPR = 偽陽性 ÷ 実際の陰性の総数（{n:,}）です。",
)
RULES = {
    ("higher", True): Phrase("at or above the threshold", "閾値以上"),
    ("higher", False): Phrase("above the threshold", "閾値より大きい値"),
    ("lower", True): Phrase("at or below the threshold", "閾値以下"),
    ("lower", False): Phrase("below the threshold", "閾値未満"),
}
MOVE = Phrase("Move", "動き")
NO_ROW = Phrase("no row", "なし")
EVERY_ROW = Phrase("every row", "すべて")
STEP_TITLE = Phrase("Step {number:,}: score {rule}", "ステップ {number:,}：スコア {rule}")
START_TITLE = Phrase("Step 0: no row is called", "ステップ 0：陽性と判定する行なし")
END_TITLE = Phrase("Step {number:,}: every row is called", "ステップ {number:,}：すべて陽性と判定")
STEPS_LEFT_OUT = Phrase(
    "Shown: {shown:,} of {total:,} steps. After a gap in the numbers, the move is the sum of the "
    "steps in between.",
    "全 {total:,} ステップのうち {shown:,} を表示。番号が飛ぶ箇所の動きは、その間の合計です。",
)
MOVES = {
    "start": Phrase("start", "開始"),
    "up": Phrase("up {up:,}", "上へ {up:,}"),
    "right": Phrase("right {right:,}", "右へ {right:,}"),
    "tie": Phrase(
        "diagonal (tie): up {up:,}, right {right:,}", "斜め（同点）：上 {up:,}、右 {right:,}"
    ),
    "across": Phrase("up {up:,}, right {right:,}", "上 {up:,}、右 {right:,}"),
    "stay": Phrase("stay", "動かない"),
}
STORIES = {
    "start": Phrase(
        "The threshold is beyond every score, so the curve starts at the origin.",
        "閾値がどのスコアよりも厳しいので、曲線は原点から始まります。",
    ),
    "up": Phrase(
        "{up:,} more {up:positive is|positives are} caught, so the curve goes up.",
        "陽性を新たに {up:,} 件拾ったので、曲線は上へ進みます。",
    ),
    "right": Phrase(
        "{right:,} more {right:negative is|negatives are} wrongly called, so the curve goes right.",
        "陰性を新たに {right:,} 件、誤って陽性と判定したので、曲線は右へ進みます。",
    ),
    "tie": Phrase(
        "{up:,} {up:positive|positives} and {right:,} {right:negative|negatives} share this "
        "score. No threshold can part them, so the curve goes diagonally.",
        "陽性 {up:,} 件と陰性 {right:,} 件が同点です。閾値では分けられないので、斜めに進みます。",
    ),
    "across": Phrase(
        "This passes several scores at once: {up:,} {up:positive|positives} and {right:,} "
        "{right:negative|negatives}. The curve goes up and right.",
        "複数のスコアを一度に越えて、陽性 {up:,} 件と陰性 {right:,} 件が加わり、右上へ進みます。",
    ),
    "stay": Phrase(
        "No more rows pass the threshold, so the point stays where it is.",
        "新たに閾値を越える行がないので、点は動きません。",
    ),
}
SKIPPED = Phrase("({n:,} {n:step is|steps are} skipped.)", "（{n:,} ステップを省略）")
MATRICES = Phrase("The confusion matrix at each step", "各ステップの混同行列")

COUNT = Phrase("3. Count the pairs", "3. 組を数える")
PAIRS = Phrase(
    "Pair every positive with every negative: {m:,} × {n:,} = {total:,} {total:pair|pairs}. Each "
    "is one cell of the plot. A cell lies under the curve just when its positive comes before its "
    "negative in the sorted rows.",
    "陽性と陰性をすべて組み合わせると {m:,} × {n:,} = {total:,} 組になります。1組がグラフの"
    "1マスです。並べた順で陽性が陰性より先に来る組のマスだけが、曲線の下に入ります。",
)
PAIRS_TIED = Phrase(
    "{tied:,} {tied:pair ties|pairs tie}. The diagonal leaves half of those cells' area under the "
    "curve, so each counts one half.",
    "同点の組が {tied:,} 組あります。斜めの線がその面積を半分に分けるので、0.5組ずつ数えます。",
)
CORNER = Phrase("Positive \\ negative", "陽性＼陰性")
AREA = Phrase(
    "The area under the curve is {won} of {total:,} {total:cell|cells}: AUC = {won}/{total:,} = "
    "{auc}. It is the chance that a random positive outranks a random negative.",
    "曲線の下の面積は {total:,} マス中 {won} マスで、AUC = {won}/{total:,} = {auc} です。"
    "これは、無作為に選んだ陽性が、無作為に選んだ陰性より上位になる確率です。",
)
GRID_AREA = Phrase(
    "Joining only these thresholds' points gives an area of {area}, because the lines cut the "
    "curve's corners. The AUC takes every score as a threshold.",
    "指定した閾値の点だけを結ぶと、曲線の角を飛ばすため、面積は {area} になります。"
    "AUCはすべてのスコアを閾値にして求めます。",
)
SO_FAR = Phrase(
    "Area so far: {won} of {total:,} {total:pair|pairs}", "ここまでの面積：{total:,} 組中 {won} 組"
)
OUT_OF = Phrase("{won} of {total:,} {total:pair|pairs}", "{total:,} 組中 {won} 組")
WHOLE_AREA = Phrase("AUC = {pairs} = {auc}", "AUC = {pairs} = {auc}")
ACROSS = Phrase("Negatives, in order (FPR)", "陰性を順に並べる（FPR）")
UP = Phrase("Positives, in order (TPR)", "陽性を順に並べる（TPR）")
MORAL = Phrase("What to remember", "まとめ")
