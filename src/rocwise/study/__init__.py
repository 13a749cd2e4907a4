"""One whole study: what to compute, what it found, and the gate."""

from rocwise.study.plan import Plan
from rocwise.study.results import Analysis, ScoreResult
from rocwise.study.run import analyze

__all__ = ["Analysis", "Plan", "ScoreResult", "analyze"]
