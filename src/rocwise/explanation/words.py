"""What an explanation says. The player shows some of it, where no semicolon may stand."""

from rocwise.message import Message

TITLE = Message("How the ROC curve is built")
TITLE_OF = Message("How the ROC curve of {name} is built")
LEAD = Message(
    "The positive outranks the negative in {won} of {total:,} {total:pair|pairs}{ties}, so the "
    "AUC is {auc}."
)
LEAD_TIES = Message(" (a tie counts one half)")
OMITTED = Message("{n:,} incomplete {n:row was|rows were} left out.")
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
RATES = Message(
    "Call a row positive if its score is {rule}. Start with no row called, and relax the "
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
    "start": Message("The threshold is beyond every score, so the curve starts at the origin."),
    "up": Message("{up:,} more {up:positive is|positives are} caught, so the curve goes up."),
    "right": Message(
        "{right:,} more {right:negative is|negatives are} wrongly called, so the curve goes right."
    ),
    "tie": Message(
        "{up:,} {up:positive|positives} and {right:,} {right:negative|negatives} share this "
        "score. No threshold can part them, so the curve goes diagonally."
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
    "is one cell of the plot. A cell lies under the curve just when its positive comes before its "
    "negative in the sorted rows."
)
PAIRS_TIED = Message(
    "{tied:,} {tied:pair ties|pairs tie}. The diagonal leaves half of those cells' area under the "
    "curve, so each counts one half."
)
CORNER = Message("Positive \\ negative")
AREA = Message(
    "The area under the curve is {won} of {total:,} {total:cell|cells}: AUC = {won}/{total:,} = "
    "{auc}. It is the chance that a random positive outranks a random negative."
)
GRID_AREA = Message(
    "Joining only these thresholds' points gives an area of {area}, because the lines cut the "
    "curve's corners. The AUC takes every score as a threshold."
)
SO_FAR = Message("Area so far: {won} of {total:,} {total:pair|pairs}")
OUT_OF = Message("{won} of {total:,} {total:pair|pairs}")
WHOLE_AREA = Message("AUC = {pairs} = {auc}")
ACROSS = Message("Negatives, in order (FPR)")
UP = Message("Positives, in order (TPR)")
MORAL = Message("What to remember")
