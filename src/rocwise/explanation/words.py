"""What an explanation says. The player shows some of it, where no semicolon may stand."""

from rocwise.message import Message

TITLE = Message("How the ROC curve is built")
TITLE_OF = Message("How the ROC curve of {name} is built")
INTRO = Message(
    "Each row is one case: a positive, the kind that we want to find, or a negative. Its score is "
    "what a test or a model says of it, and a threshold is the score from which we call a row "
    "positive. The ROC (receiver operating characteristic) curve shows the hits against the false "
    "alarms at every threshold. The AUC is the area under that curve: 1 for a perfect score, and "
    "0.5 for guessing, whose curve is the diagonal."
)
LEAD = Message(
    "The positive outranks the negative in {won} of {total:,} {total:pair|pairs}{ties}, so the "
    "AUC is {auc}."
)
LEAD_TIES = Message(" (a tie counts one half)")
OMITTED = Message("{n:,} incomplete {n:row was|rows were} left out.")
OTHERS = Message("{n:,} {n:row|rows} of neither class {n:was|were} left out.")
REVERSED = {
    "higher": Message(
        "That is under 0.5, so the score may run the other way. If low scores mark the positives, "
        'the AUC is {auc}: say so with direction="lower" in Python, or --lower on the command.'
    ),
    "lower": Message(
        "That is under 0.5, so the score may run the other way. If high scores mark the positives, "
        'the AUC is {auc}: leave out direction="lower" in Python, or --lower on the command.'
    ),
}
TITLED = Message("{title} – {text}")
LABELLED = Message("{kind} ({label})")

SORT = Message("1. Sort the rows")
SORTED = Message(
    "The data hold {m:,} {m:positive|positives} and {n:,} {n:negative|negatives}. Put the {first} "
    "score first. From here on only the order matters, not the size of the scores."
)
FIRST = {"higher": Message("highest"), "lower": Message("lowest")}
RANK = Message("Rank")
ROWS_LEFT_OUT = Message("The {n:,} rows in the middle are not shown.")

SWEEP = Message("2. Move the threshold")
CALLING = Message(
    "Call a row positive if its score is {rule}, and negative otherwise. Every row is then one of "
    "four kinds, and the 2×2 table of their counts is the confusion matrix."
)
KINDS = {
    "tp": Message("True positive (TP)"),
    "fn": Message("False negative (FN)"),
    "fp": Message("False positive (FP)"),
    "tn": Message("True negative (TN)"),
}
MEANINGS = {
    "tp": Message("A positive that is called positive: a hit."),
    "fn": Message("A positive that is called negative: a miss."),
    "fp": Message("A negative that is called positive: a false alarm."),
    "tn": Message("A negative that is called negative: a correct all-clear."),
}
RATES = Message(
    "Start with no row called positive, and relax the "
    "threshold step by step. Each step is one point of the curve. Its height is the true positive "
    "rate, TPR = TP / all actual positives ({m:,}). Its distance across is the false positive "
    "rate, FPR = FP / all actual negatives ({n:,})."
)
RULES = {
    ("higher", True): Message("at or above the threshold"),
    ("higher", False): Message("above the threshold"),
    ("lower", True): Message("at or below the threshold"),
    ("lower", False): Message("below the threshold"),
}
MOVE = Message("Move")
NO_ROW = Message("no row")
EVERY_ROW = Message("every row")
STEP_TITLE = Message("Step {number:,}: score {rule}")
START_TITLE = Message("Step 0: no row is called")
END_TITLE = Message("Step {number:,}: every row is called")
STEPS_LEFT_OUT = Message(
    "Shown: {shown:,} of {total:,} steps. After a gap in the numbers, the move is the sum of the "
    "steps in between."
)
MOVES = {
    "start": Message("start"),
    "up": Message("up {up:,}"),
    "right": Message("right {right:,}"),
    "tie": Message("diagonal (tie): up {up:,}, right {right:,}"),
    "across": Message("up {up:,}, right {right:,}"),
    "stay": Message("stay"),
}
STORIES = {
    "start": Message("No row is called positive yet, so the curve starts at the bottom left."),
    "up": Message("{up:,} more {up:positive is|positives are} caught, so the curve goes up."),
    "right": Message(
        "{right:,} more {right:negative is|negatives are} wrongly called, so the curve goes right."
    ),
    "tie": Message(
        "{up:,} {up:positive|positives} and {right:,} {right:negative|negatives} share the "
        "score {score}. No threshold can part them, so the curve goes diagonally."
    ),
    "across": Message(
        "This passes several scores at once: {up:,} {up:positive|positives} and {right:,} "
        "{right:negative|negatives}. The curve goes up and right."
    ),
    "stay": Message("No more rows pass the threshold, so the point stays where it is."),
}
SKIPPED = Message("({n:,} {n:step is|steps are} skipped.)")
MATRICES = Message("The confusion matrix at each step")

COUNT = Message("3. Count the pairs")
PAIRS = Message(
    "Pair every positive with every negative: {m:,} × {n:,} = {total:,} {total:pair|pairs}. Each "
    "is one cell of the plot. A cell lies under the curve if its positive outranks its negative."
)
PAIRS_TIED = Message(
    "{tied:,} {tied:pair ties|pairs tie}. The curve cuts each block of tied cells in half, so a "
    "tied pair counts one half."
)
CORNER = Message("Positive \\ negative")
AREA = Message(
    "The area under the curve is {won} of {total:,} {total:cell|cells}: AUC = {fraction} = "
    "{auc}. It is the chance that a random positive outranks a random negative."
)
GRID_MISSES = Message(
    "None of these thresholds parts the rows, so the steps stop only at the curve's two ends. "
    "Choose thresholds among the scores, which run from {first} to {last}."
)
GRID_AREA = Message(
    "Joining only these thresholds' points gives an area of {area}, because the lines cut the "
    "curve's corners. The AUC takes every score as a threshold."
)
SO_FAR = Message("Area so far: {won} of {total:,} {total:pair|pairs}")
OUT_OF = Message("{won} of {total:,} {total:pair|pairs}")
WHOLE_AREA = Message("AUC = {pairs} = {auc}")
ACROSS = Message("False positive rate (FPR)")
UP = Message("True positive rate (TPR)")
NEGATIVE_SCORES = Message("Negatives' scores")
POSITIVE_SCORES = Message("Positives' scores")
DIAGONAL = Message("The dashed diagonal is guessing.")
CELL_KEY = Message("A cell is a pair: 1 if its positive comes first, ½ if they tie.")
RINGS = Message("Dots mark the chosen thresholds.")
MAY_BE_REVERSED = Message("A curve under it suggests that the score runs the other way.")

MOVE_HINT = Message(
    "Change the data: drag a positive (+) or a negative (−) past its neighbour, or select it and "
    "press ← or →. The two trade scores."
)
MOVED = Message("The row now has the score {score}.")
NO_CHANGE = Message("No pair changes: it passed its own class, or an equal score.")
RESTORED = Message("The rows are back as they were.")
STALE = Message("The text on this page describes the rows as they were before you moved them.")
MORAL = Message("What to remember")
