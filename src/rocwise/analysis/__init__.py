"""One whole study: what to compute, what it found, and the gate."""

from rocwise.analysis.plan import Plan
from rocwise.analysis.results import Analysis, ScoreResult
from rocwise.analysis.study import analyze

__all__ = ["Analysis", "Plan", "ScoreResult", "analyze"]
