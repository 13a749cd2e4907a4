"""The things that a study can do, one to a module. These load no NumPy, so `--help` is quick."""

from rocwise.study.options import HEADINGS
from rocwise.study.part import Part
from rocwise.study.parts.areas import Areas
from rocwise.study.parts.aucs import Aucs
from rocwise.study.parts.comparisons import Comparisons
from rocwise.study.parts.cutoffs import Cutoffs
from rocwise.study.parts.cutoffs.paired import YesOrNo
from rocwise.study.parts.cutoffs.zoning import Zoning
from rocwise.study.parts.data import Data
from rocwise.study.parts.folds import Folds
from rocwise.study.parts.follow_up import FollowUp
from rocwise.study.parts.groups import Groups
from rocwise.study.parts.groups.periods import Periods
from rocwise.study.parts.groups.slices import Slices
from rocwise.study.parts.groups.within import Within
from rocwise.study.parts.models.adjusted import Adjusted
from rocwise.study.parts.models.calibration import Calibrations
from rocwise.study.parts.models.panel import Combined
from rocwise.study.parts.multiclass import ManyClasses
from rocwise.study.parts.on_dask import OnDask
from rocwise.study.parts.readers import Readers
from rocwise.study.parts.rows.cohorts import Cohorts
from rocwise.study.parts.rows.naming import Naming
from rocwise.study.parts.rows.per_score import PerScore
from rocwise.study.parts.rows.splits import Splits
from rocwise.study.parts.rows.validation import Validation
from rocwise.study.parts.shapes import Shapes
from rocwise.study.parts.sweep import Sweep

PARTS: tuple[type[Part], ...] = (
    Shapes,
    Data,
    Naming,
    PerScore,
    Cohorts,
    Aucs,
    Combined,
    Adjusted,
    Comparisons,
    ManyClasses,
    Splits,
    Folds,
    Cutoffs,
    Groups,
    Periods,
    Within,
    Slices,
    Zoning,
    YesOrNo,
    Sweep,
    Areas,
    Calibrations,
    Validation,
    FollowUp,
    Readers,
    OnDask,
)

_LISTED = (option for part in PARTS for option in part.options)
OPTIONS = {each.name: each for each in sorted(_LISTED, key=lambda o: HEADINGS.index(o.heading))}
