"""Fast, exact ROC analysis.

>>> import rocwise as rw
>>> rw.roc_auc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
0.75
"""

import importlib
from typing import TYPE_CHECKING, Any

from rocwise.engine import forks  # noqa: F401  # It must see every fork from now on.

__version__ = "0.3.0"

# Names load on first use, so a program pays only for the parts that it calls.
_NAMES_BY_MODULE = {
    "errors": "InputError",
    "explanation": "Explanation explain",
    "message": "Message Note",
    "pickles": "load",
    "stats.auc.interval": "AucEstimate",
    "stats.auc.pairs": "Pairs",
    "stats.auc.significance": "AucTest",
    "stats.bands.band": "Band",
    "stats.bands.smooth": "SmoothCurve",
    "stats.bootstrap.intervals": "Bootstrap",
    "stats.columns": "Columns",
    "stats.compare.calls": "PairedTests compare_tests",
    "stats.compare.comparison": "Comparison",
    "stats.compare.difference": "Difference OverallTest",
    "stats.compare.means": "MeanComparison",
    "stats.compare.scores": "compare compare_independent",
    "stats.compare.venkatraman": "CurveTest",
    "stats.curve": "RocCurve roc",
    "stats.cutoffs.cutoff": "Cutoff",
    "stats.cutoffs.optimism": "Corrected Stability",
    "stats.cutoffs.point": "OperatingPoint",
    "stats.cutoffs.rule": "Rule",
    "stats.cutoffs.zones": "Zone Zones",
    "stats.designs.folds": "CrossValidatedAuc roc_auc_cv",
    "stats.designs.grouped": "GroupedAuc compare_grouped grouped_auc",
    "stats.designs.groups": "roc_auc_by",
    "stats.designs.rates": "operating_point_by",
    "stats.designs.multiclass": "MulticlassAuc roc_auc_multiclass",
    "stats.designs.multilabel": "MultilabelAuc compare_multilabel roc_auc_multilabel",
    "stats.estimate": "Estimate Reason",
    "stats.metrics": "average_precision roc_auc",
    "stats.panels.accuracy": "PanelAccuracy",
    "stats.panels.added_value": "AddedValue",
    "stats.panels.adjusted": "AdjustedCurve roc_adjusted",
    "stats.panels.panel": "Panel combine",
    "stats.planning.power": "SampleSize detectable_auc power sample_size",
    "stats.planning.precision": "RateSampleSize rate_sample_size",
    "stats.readers.analysis": "reader_study",
    "stats.readers.study": "ReaderStudy",
    "stats.slices.weak": "weak_slices",
    "stats.stream.accumulator": "Accumulator",
    "stats.stream.one_pass": "brier_score operating_point",
    "stats.survival.concordance": "concordance",
    "stats.survival.curve": "SurvivalCurve",
    "stats.survival.horizons": "SurvivalRoc survival_roc",
    "stats.views.calibration": "Calibration",
    "study.gate": "gate",
    "study.gating.result": "Gate",
    "study.run": "analyze",
    "study.results": "Analysis Clusters Reversal ScoreResult",
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

if TYPE_CHECKING:
    # isort: off
    from rocwise import distributed as distributed, plot as plot
    from rocwise.errors import InputError as InputError
    from rocwise.explanation import Explanation as Explanation, explain as explain
    from rocwise.message import Message as Message, Note as Note
    from rocwise.pickles import load as load
    from rocwise.stats.auc.interval import AucEstimate as AucEstimate
    from rocwise.stats.auc.pairs import Pairs as Pairs
    from rocwise.stats.auc.significance import AucTest as AucTest
    from rocwise.stats.bands.band import Band as Band
    from rocwise.stats.bands.smooth import SmoothCurve as SmoothCurve
    from rocwise.stats.bootstrap.intervals import Bootstrap as Bootstrap
    from rocwise.stats.columns import Columns as Columns
    from rocwise.stats.compare.calls import PairedTests as PairedTests
    from rocwise.stats.compare.calls import compare_tests as compare_tests
    from rocwise.stats.compare.comparison import Comparison as Comparison
    from rocwise.stats.compare.difference import Difference as Difference
    from rocwise.stats.compare.difference import OverallTest as OverallTest
    from rocwise.stats.compare.means import MeanComparison as MeanComparison
    from rocwise.stats.compare.scores import compare as compare
    from rocwise.stats.compare.scores import compare_independent as compare_independent
    from rocwise.stats.compare.venkatraman import CurveTest as CurveTest
    from rocwise.stats.curve import RocCurve as RocCurve, roc as roc
    from rocwise.stats.cutoffs.cutoff import Cutoff as Cutoff
    from rocwise.stats.cutoffs.optimism import Corrected as Corrected, Stability as Stability
    from rocwise.stats.cutoffs.point import OperatingPoint as OperatingPoint
    from rocwise.stats.cutoffs.rule import Rule as Rule
    from rocwise.stats.cutoffs.zones import Zone as Zone, Zones as Zones
    from rocwise.stats.designs.folds import CrossValidatedAuc as CrossValidatedAuc
    from rocwise.stats.designs.folds import roc_auc_cv as roc_auc_cv
    from rocwise.stats.designs.grouped import GroupedAuc as GroupedAuc
    from rocwise.stats.designs.grouped import compare_grouped as compare_grouped
    from rocwise.stats.designs.grouped import grouped_auc as grouped_auc
    from rocwise.stats.designs.groups import roc_auc_by as roc_auc_by
    from rocwise.stats.designs.rates import operating_point_by as operating_point_by
    from rocwise.stats.designs.multiclass import MulticlassAuc as MulticlassAuc
    from rocwise.stats.designs.multiclass import roc_auc_multiclass as roc_auc_multiclass
    from rocwise.stats.designs.multilabel import MultilabelAuc as MultilabelAuc
    from rocwise.stats.designs.multilabel import compare_multilabel as compare_multilabel
    from rocwise.stats.designs.multilabel import roc_auc_multilabel as roc_auc_multilabel
    from rocwise.stats.estimate import Estimate as Estimate, Reason as Reason
    from rocwise.stats.metrics import average_precision as average_precision, roc_auc as roc_auc
    from rocwise.stats.panels.accuracy import PanelAccuracy as PanelAccuracy
    from rocwise.stats.panels.added_value import AddedValue as AddedValue
    from rocwise.stats.panels.adjusted import AdjustedCurve as AdjustedCurve
    from rocwise.stats.panels.adjusted import roc_adjusted as roc_adjusted
    from rocwise.stats.panels.panel import Panel as Panel, combine as combine
    from rocwise.stats.planning.power import SampleSize as SampleSize, power as power
    from rocwise.stats.planning.power import sample_size as sample_size
    from rocwise.stats.planning.power import detectable_auc as detectable_auc
    from rocwise.stats.planning.precision import RateSampleSize as RateSampleSize
    from rocwise.stats.planning.precision import rate_sample_size as rate_sample_size
    from rocwise.stats.readers.analysis import reader_study as reader_study
    from rocwise.stats.readers.study import ReaderStudy as ReaderStudy
    from rocwise.stats.slices.weak import weak_slices as weak_slices
    from rocwise.stats.stream.accumulator import Accumulator as Accumulator
    from rocwise.stats.stream.one_pass import brier_score as brier_score
    from rocwise.stats.stream.one_pass import operating_point as operating_point
    from rocwise.stats.survival.concordance import concordance as concordance
    from rocwise.stats.survival.curve import SurvivalCurve as SurvivalCurve
    from rocwise.stats.survival.horizons import SurvivalRoc as SurvivalRoc
    from rocwise.stats.survival.horizons import survival_roc as survival_roc
    from rocwise.stats.views.calibration import Calibration as Calibration
    from rocwise.study.gate import gate as gate
    from rocwise.study.gating.result import Gate as Gate
    from rocwise.study.run import analyze as analyze
    from rocwise.study.results import Analysis as Analysis, Clusters as Clusters
    from rocwise.study.results import Reversal as Reversal, ScoreResult as ScoreResult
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
