"""Fast, exact ROC analysis.

>>> import rocwise as rw
>>> rw.roc_auc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
0.75
"""

import importlib
from typing import TYPE_CHECKING, Any

from rocwise.engine import forks  # noqa: F401  # It must see every fork from now on.

__version__ = "0.2.0"

# Names load on first use, so a program pays only for the parts that it calls.
_NAMES_BY_MODULE = {
    "analysis": ("Analysis", "analyze"),
    "errors": ("InputError",),
    "render.explain": ("explain",),
    "stats.band": ("Band",),
    "stats.bootstrap": ("Bootstrap",),
    "stats.columns": ("Columns",),
    "stats.compare": ("compare", "compare_independent"),
    "stats.comparison": ("Comparison",),
    "stats.curve": ("RocCurve", "roc"),
    "stats.difference": ("Difference",),
    "stats.estimate": ("Estimate",),
    "stats.folds": ("roc_auc_cv",),
    "stats.groups": ("roc_auc_by",),
    "stats.metrics": ("average_precision", "roc_auc"),
    "stats.multiclass": ("roc_auc_multiclass",),
    "stats.notes": ("Note",),
    "stats.point": ("OperatingPoint",),
    "stats.power": ("SampleSize", "power", "sample_size"),
    "stats.smooth": ("SmoothCurve",),
    "stats.stream": ("Accumulator",),
    "stats.unsorted": ("brier_score", "operating_point"),
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if TYPE_CHECKING:
    from rocwise import distributed as distributed
    from rocwise import plot as plot
    from rocwise.analysis import Analysis as Analysis
    from rocwise.analysis import analyze as analyze
    from rocwise.errors import InputError as InputError
    from rocwise.render.explain import explain as explain
    from rocwise.stats.band import Band as Band
    from rocwise.stats.bootstrap import Bootstrap as Bootstrap
    from rocwise.stats.columns import Columns as Columns
    from rocwise.stats.compare import compare as compare
    from rocwise.stats.compare import compare_independent as compare_independent
    from rocwise.stats.comparison import Comparison as Comparison
    from rocwise.stats.curve import RocCurve as RocCurve
    from rocwise.stats.curve import roc as roc
    from rocwise.stats.difference import Difference as Difference
    from rocwise.stats.estimate import Estimate as Estimate
    from rocwise.stats.folds import roc_auc_cv as roc_auc_cv
    from rocwise.stats.groups import roc_auc_by as roc_auc_by
    from rocwise.stats.metrics import average_precision as average_precision
    from rocwise.stats.metrics import roc_auc as roc_auc
    from rocwise.stats.multiclass import roc_auc_multiclass as roc_auc_multiclass
    from rocwise.stats.notes import Note as Note
    from rocwise.stats.point import OperatingPoint as OperatingPoint
    from rocwise.stats.power import SampleSize as SampleSize
    from rocwise.stats.power import power as power
    from rocwise.stats.power import sample_size as sample_size
    from rocwise.stats.smooth import SmoothCurve as SmoothCurve
    from rocwise.stats.stream import Accumulator as Accumulator
    from rocwise.stats.unsorted import brier_score as brier_score
    from rocwise.stats.unsorted import operating_point as operating_point
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name in ("distributed", "plot"):
            return importlib.import_module(f"rocwise.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'rocwise' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"rocwise.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
