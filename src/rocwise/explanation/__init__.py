"""How a ROC curve is built, step by step, on the user's own rows or in a built-in lesson."""

from rocwise.explanation.course import Course
from rocwise.explanation.explanation import Explanation, explain, explain_curve
from rocwise.explanation.lessons import LESSONS

__all__ = ["LESSONS", "Course", "Explanation", "explain", "explain_curve"]
