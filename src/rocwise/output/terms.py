"""The terms that more than one renderer uses."""

from rocwise.message import Lang, Message, Note, say, sentences

ROC_CURVE = Message("ROC curve")
AUC = Message("AUC")
PARTIAL_AUC = Message("Partial AUC")
AVERAGE_PRECISION = Message("Average precision")
# Medical writing has one word for a marker and another for its value. English says "score".
SCORE, SCORE_VALUE = Message("Score"), Message.within("a value, or a model's output", "Score")
CLASS = Message("Class")
ROWS = Message("Rows")
TOTAL = Message("Total")
POSITIVE = Message("Positive")
NEGATIVE = Message("Negative")
THRESHOLD = Message("Threshold")
CUTOFF = Message("Cut-off")
DIFFERENCE = Message("Difference")
RATE = Message("Rate")
STEP = Message("Step")
OTHER_CLASSES = Message("Other classes")
CLASS_SIZE = Message("{label} (n = {n:,})")
SCORE_BY = Message("{score} by {column}")
BAND = Message("{level} simultaneous band")
CURVES_SHOWN = Message("Drawn: the {n} highest AUCs of {total:,}.")
BEST_SHOWN = Message("The {n} scores with the highest AUC are shown.")
AUCS_IN_KEY = Message("The key gives each AUC with its {level} CI.")

CONFUSION_MATRIX = Message("Confusion matrix")
CALLED_POSITIVE = Message("Called positive")
CALLED_NEGATIVE = Message("Called negative")
ACTUAL = Message("Actual")
TP = Message("TP")
FP = Message("FP")
FN = Message("FN")
TN = Message("TN")
CELLS = {"tp": TP, "fn": FN, "fp": FP, "tn": TN}

SENSITIVITY = Message("Sensitivity")
SPECIFICITY = Message("Specificity")
TPR = Message("True positive rate")
FPR = Message("False positive rate")
TPR_AXIS = Message("Sensitivity (true positive rate)")
FPR_AXIS = Message("1 − specificity (false positive rate)")
PPV = Message("Positive predictive value")
NPV = Message("Negative predictive value")
LR_POSITIVE = Message("Positive likelihood ratio")
LR_NEGATIVE = Message("Negative likelihood ratio")
ODDS_RATIO = Message("Diagnostic odds ratio")
ACCURACY = Message("Accuracy")
PRECISION = Message("Precision")
RECALL = Message("Recall")
RATES = {"sensitivity": SENSITIVITY, "specificity": SPECIFICITY, "fpr": FPR, "precision": PPV}


def note_text(note: Note, lang: Lang) -> str:
    """A note as the command prints it."""
    if note.code == "reversed" and note.values["opposite"] == "lower":
        return sentences([note(lang), say(lang, "If so, name the score with --lower.")], lang)
    return note(lang)
