"""scikit-learn's ranking metrics on a faster engine, with scorers and curves from estimators.

Its six metrics have scikit-learn's signatures, results and conventions, also where those differ
from the rest of rocwise. They load scikit-learn only to warn with its warning class.

>>> from rocwise.sklearn import roc_auc_score
>>> roc_auc_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
0.75
"""

from rocwise.sklearn.curves import det_curve, precision_recall_curve, roc_curve
from rocwise.sklearn.estimators import get_scorer, roc_from_cv_results, roc_from_estimator
from rocwise.sklearn.points import recall_at_precision, tpr_at_fpr
from rocwise.sklearn.scores import auc, average_precision_score, roc_auc_score

__all__ = [
    "auc",
    "average_precision_score",
    "det_curve",
    "get_scorer",
    "precision_recall_curve",
    "recall_at_precision",
    "roc_auc_score",
    "roc_curve",
    "roc_from_cv_results",
    "roc_from_estimator",
    "tpr_at_fpr",
]
