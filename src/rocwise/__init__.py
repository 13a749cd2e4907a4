"""Fast, exact ROC analysis.

>>> import rocwise as rw
>>> rw.roc_auc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
0.75
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use, so a program pays only for the parts that it calls.
_NAMES_BY_MODULE = {
    "errors": ("InputError",),
    "stats.columns": ("Columns",),
    "stats.curve": ("RocCurve", "roc"),
    "stats.estimate": ("Estimate",),
    "stats.metrics": ("average_precision", "roc_auc"),
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if TYPE_CHECKING:
    from rocwise.errors import InputError as InputError
    from rocwise.stats.columns import Columns as Columns
    from rocwise.stats.curve import RocCurve as RocCurve
    from rocwise.stats.curve import roc as roc
    from rocwise.stats.estimate import Estimate as Estimate
    from rocwise.stats.metrics import average_precision as average_precision
    from rocwise.stats.metrics import roc_auc as roc_auc
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'rocwise' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"rocwise.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
