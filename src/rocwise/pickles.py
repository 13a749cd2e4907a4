"""Open pickled results: the one place that knows what they hold, and how that has changed."""

import contextlib
import dataclasses
import enum
import functools
import importlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any
from zoneinfo import ZoneInfo

import numpy as np

import rocwise as rw
from rocwise.engine.arrays import StaysReadOnly
from rocwise.errors import InputError
from rocwise.message import Note
from rocwise.stats.compare import comparison
from rocwise.stats.distributions import critical_value
from rocwise.tables.formats.paths import expanded

State = dict[str, Any]

# The classes that results hold and rocwise does not export, by module. A second module is where
# 0.1.0 had them.
_OURS = {
    "errors": "_Shown",
    "message": "Argument Listed",
    "pickles": "Comparison",
    "sklearn.inputs": "ParameterError",
    "engine.tally": "Rows Tally Weighting",
    "engine.design": "Variance",
    "engine.inputs.classes engine.classes": "ClassRows",
    "engine.inputs.sample engine.sample": "Roster Sample",
    "engine.sort.ranking engine.ranking": "Ranking",
    "engine.condense.merge engine.merge": "Census",
    "engine.condense.bounded engine.sketch": "Sketch",
    "stats.estimate": "VarianceReason",
    "stats.bands.order_limits stats.order_limits": "Ellipse",
    "stats.bands.smooth stats.smooth": "SmoothReason",
    "stats.bootstrap.intervals stats.bootstrap": "BootstrapReason",
    "stats.compare.calls": "CallsReason",
    "stats.compare.contrasts stats.contrasts": "Contrasts IndependentContrasts ResampledContrasts",
    "stats.compare.difference stats.difference": "ComparisonReason",
    "stats.compare.venkatraman stats.venkatraman": "Pairing",
    "stats.cutoffs.fourfold stats.fourfold": "PointReason",
    "stats.cutoffs.optimism stats.optimism": "Choice _Rechosen",
    "stats.designs.groups stats.groups": "GroupReason",
    "stats.designs.grouped": "GroupedReason",
    "engine.inputs.label_sets": "LabelRows",
    "stats.slices.cuts": "Condition",
    "stats.slices.weak": "Findings",
    "stats.survival.cohort": "Cohort",
    "stats.survival.curve": "CensoredTally KnownRows",
    "stats.survival.horizons": "Ranked",
    "stats.panels.refits": "Model",
    "stats.panels.terms": "Term",
    "stats.readers.study": "ReaderReason",
    "stats.views.calibration": "CalibrationReason",
    "distributed.curve": "DistributedCurve",
    "distributed.results.comparison": "DistributedComparison",
    "distributed.thinned": "Thinned",
    "tables.spelling": "Shown",
    "tables.results": "Censored LeftOut Origin RowAccount",
    "study.gating.result": "Entry Point",
    "study.gating.rules": "Check Segment",
    "study.parts.models.calibration": "Checked",
    "study.parts.models.frozen": "Call Validation",
    "study.plan analysis.plan": "Plan",
    "output.document render.document": "Paragraph Table",
    "output.formats": "Estimated Number Span",
    "explanation.walk render.explain.walk": "Row Step Walk",
}
# Arrays, and what scores, labels and group keys can be. Some libraries have had several paths.
_THEIRS = {
    "builtins": "bytes complex frozenset object set slice",
    "copyreg": "_reconstructor",
    "datetime": "date datetime time timedelta timezone tzinfo",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "uuid": "SafeUUID UUID",
    "zoneinfo": "ZoneInfo",
    "numpy": "dtype ndarray",
    "numpy._core._internal": "_convert_to_stringdtype_kwargs",
    "numpy._core.multiarray": "_reconstruct scalar",
    "numpy._core.numeric": "_frombuffer",
    "pytz": "FixedOffset _UTC _p",
    "dateutil.tz.tz": "_ttinfo tzfile tzlocal tzoffset tzutc",
    "dateutil.tz._tzfile": "_unpickle tzfile",
    "pandas": "Interval Period",
    "pandas._libs.interval": "Interval",
    "pandas._libs.tslibs.period": "Period",
    "pandas._libs.tslibs.timedeltas": "_timedelta_unpickle",
    "pandas._libs.tslibs.timestamps": "_unpickle_timestamp",
    "pandas._libs.tslibs.offsets": "YearEnd QuarterEnd MonthEnd Week BusinessDay Day Hour Minute "
    "Second Milli Micro Nano",
}
_HOMES = {f"{home}.{name}": home for home, names in _THEIRS.items() for name in names.split()} | {
    f"rocwise.{module}.{name}": f"rocwise.{modules.split()[0]}"
    for modules, names in _OURS.items()
    for module in modules.split()
    for name in names.split()
}
_HOMES["rocwise.analysis.notes.StudyNote"] = "rocwise.message"
# Caches, which are worked out again, and the tracebacks that Dask has pickled with every error.
_DROPPED = {"Fourfold", "Counted", "Weighted", "Reweighted", "Clustered", "MoverContrasts"}
# The fields of a plan in 0.1.0.
_PLAN = """truth positive negative scores lower weight weight_kind cluster by fold multiclass
average classes partial_fpr partial_tpr interval confidence_level resamples seed cutoff sensitivity
specificity fpr precision guarantee miss_cost false_alarm_cost prevalence thresholds strict sheet
encoding decimal engine scheduler lang"""
_STUDY_NOTES = (
    "rocwise.study.parts",
    "rocwise.study.parts.groups.notes",
    "rocwise.study.thresholds",
)
_ALIASES = {"__builtin__": "builtins", "copy_reg": "copyreg", "pathlib._local": "pathlib"}


def load(
    file: str | os.PathLike[str] | IO[bytes], *, allow: Iterable[Callable[..., Any]] = ()
) -> Any:
    """Open a result, or a list or dict of results, that any release of rocwise pickled.

    It keeps the numbers that it was stored with. Whatever was not yet worked out then is worked
    out by this release. A file that names anything but the types that results hold is refused.
    That stops the usual attacks through pickles, but is no sandbox: open files that you trust.

    Args:
        file: A path, or a file that is open for reading bytes.
        allow: Further classes and functions that the file may name, such as the `Enum` of your
            labels or your own criterion for a cut-off.

    >>> import io, pickle
    >>> import rocwise as rw
    >>> load(io.BytesIO(pickle.dumps(rw.roc([1, 1, 0, 0], [4, 2, 3, 1])))).auc
    0.75
    """
    try:
        with contextlib.ExitStack() as stack:
            if isinstance(file, str | os.PathLike):
                file = stack.enter_context(expanded(file).open("rb"))
            return _Unpickler(file, allow).load()
    except InputError:
        raise
    except ModuleNotFoundError as error:
        raise InputError("The file needs {name}. Install it.", name=error.name) from error
    except Exception as error:  # A damaged pickle can raise anything.
        raise InputError(
            "Cannot open {@file}: {text}. Pass the path of a whole file that pickle.dump wrote, "
            'or that file opened with "rb".',
            text=str(error),
        ) from error


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], allow: Iterable[Any]) -> None:
        super().__init__(file)
        self._allowed: State = _STAND_INS | _by_path(allow)

    def find_class(self, module: str, name: str) -> Any:
        path = f"{_ALIASES.get(module, module)}.{name}"
        if module.startswith("rocwise.study.parts."):
            from rocwise.study.parts import PARTS

            self._allowed |= _by_path(PARTS)
        if path in self._allowed:
            return self._allowed[path]
        if module.startswith("tblib") or (module.startswith("rocwise.") and name in _DROPPED):
            return _Dropped
        is_exported = module.startswith("rocwise.") and name in vars(rw)["__all__"]
        if path not in _HOMES and not (is_exported and inspect.isclass(getattr(rw, name))):
            raise _refusal(path)
        home = importlib.import_module(_HOMES.get(path, "rocwise"))
        found = getattr(home, name.replace("StudyNote", "Note"))
        upgrade = _UPGRADES.get(path.removeprefix("rocwise."))
        may_differ = upgrade or dataclasses.is_dataclass(found)
        return _upgrading(found, upgrade or dict) if may_differ else found


def _by_path(named: Iterable[Any]) -> State:
    return {f"{each.__module__}.{each.__qualname__}": each for each in named}


def _refusal(name: str) -> InputError:
    return InputError(
        "The file names {name}, which is no part of a rocwise result. If it is a class or "
        "function that you trust, pass it in {@allow:=}.",
        name=name,
    )


class _Dropped:
    def __init__(self, *_: Any) -> None: ...


def _member(owner: Any, name: str) -> Any:
    """The two things that pickles need `getattr` for."""
    if isinstance(owner, enum.EnumType) and name in owner.__members__:
        return owner.__members__[name]
    if owner is ZoneInfo and name == "_unpickle":
        return getattr(owner, name)
    raise _refusal(f"getattr({getattr(owner, '__name__', '...')}, {name!r})")


_STAND_INS = {
    "builtins.getattr": _member,
    "_codecs.encode": str.encode,
    # An analysis opens on a system that cannot make the other's paths.
    "pathlib.PosixPath": Path,
    "pathlib.WindowsPath": Path,
    "tblib.pickling_support.unpickle_exception": lambda kind, args, *_: kind(*args),
    "tblib.pickling_support.unpickle_exception_with_attrs": lambda kind, attrs, *_: kind(
        *attrs["args"]
    ),
}


@functools.cache
def _upgrading(cls: Any, upgrade: Callable[[State], State]) -> type:
    """A class whose instances turn into `cls` once their state is up to date."""

    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    names = _PLAN.split() if upgrade is _plan else [each.name for each in fields]

    def set_state(self: Any, state: Any) -> None:
        if isinstance(state, list):  # A dataclass with slots, which may have gained last fields.
            state = dict(zip(names, state, strict=False))
        elif isinstance(state, tuple):  # The same, if it is not frozen: its dict, and its slots.
            state = (state[0] or {}) | state[1]
        state = upgrade({k: v for k, v in state.items() if not isinstance(v, _Dropped)})
        for each in (each for each in fields if each.name not in state):
            make: Any = each.default_factory
            state[each.name] = each.default if make is dataclasses.MISSING else make()
        for name, value in ({"__class__": cls} | state).items():
            object.__setattr__(self, name, value)
        if isinstance(self, StaysReadOnly):
            self.__setstate__(state)

    return type(cls.__name__, (cls,), {"__slots__": (), "__setstate__": set_state})


class Comparison(comparison.Comparison):
    """As 0.1.0 compared: non-inferiority by MOVER, and MOVER's p from its limit at one level."""

    def non_inferiority(self, first: str, second: str, **options: Any) -> Any:
        by_mover = dataclasses.replace(self, _method="MOVER")
        found = comparison.Comparison.non_inferiority(by_mover, first, second, **options)
        return dataclasses.replace(found, holm_pvalue=self.pair(first, second).holm_pvalue)

    @functools.cached_property
    def delong(self) -> comparison.Comparison:
        state = {each.name: getattr(self, each.name) for each in dataclasses.fields(self)}
        return dataclasses.replace(comparison.Comparison(**state), _method="DeLong")

    def _tests(self, method: Any, *given: Any) -> State:
        found, (alternative, null, level) = super()._tests(method, *given), given[1:]
        if method == "MOVER":
            at = found["se"] > 0
            value, low, high, df = (found[name][at] for name in ("value", "low", "high", "df"))
            reach = np.where(value > null, value - low, high - value)
            found["statistic"][at] = t = critical_value(level, df) * (value - null) / reach
            found["pvalue"][at] = comparison._pvalues(t, df, alternative)
        return found


def _comparison(state: State) -> State:
    if (pairs := state.get("pairs")) is not None:
        state["pairs"] = type(pairs)(pairs.to_dict() | {"pvalue_is_bound": pairs.pvalue < 0})
    if "overall" in state and state["overall"].pvalue in (0, 1):
        del state["overall"]  # Such a p-value does not tell which test it was.
    if state["_method"] in (None, "MOVER"):
        state |= {"__class__": Comparison, "_method": state["_method"] or "DeLong"}
    return state


def _overall_test(state: State) -> State:
    """Wald's and Welch's tests scale the statistic differently, and the p-value tells which."""
    from scipy.special import fdtrc

    df, rest = state["df"], state["denominator_df"]
    if not np.isfinite(rest):
        return state
    shares = {"wald": 1, "welch": 2 / 3}
    fs = {name: state["statistic"] / df / (1 + (df - 1) * k / rest) for name, k in shares.items()}
    method = min(fs, key=lambda name: abs(fdtrc(df, rest, fs[name]) - state["pvalue"]))
    return state | {"f": fs[method], "method": method}


def _point(state: State) -> State:
    for rate in ("sensitivity", "specificity"):
        if rate in state and state[rate].method == "wilson-target":
            state[f"{rate}_at_target"] = state.pop(rate)
    return state


def _note(homes: tuple[str, ...], state: State) -> State:
    """Notes had no template, so take it from the constant in `homes` that has the same code."""
    for home in homes:
        importlib.import_module(home)
    modules = (module for name, module in list(sys.modules.items()) if name.startswith(homes))
    notes = (each for module in modules for each in vars(module).values() if isinstance(each, Note))
    return vars(next(each for each in notes if each.code == state["code"]).of(**state["values"]))


def _plan(state: State) -> State:
    """It is not checked again: today's rules are for studies that are still to run."""
    from rocwise.study.parts import OPTIONS

    given = (name for name, each in OPTIONS.items() if state.get(name) not in (None, each.unset))
    return {"given": {name: state[name] for name in given}}


def _analysis(state: State) -> State:
    findings = tuple(part() for part in state["plan"].parts)
    return state | {"versions": {"rocwise": "0.1.0"}, "findings": findings}


# By the paths of 0.1.0.
_UPGRADES: dict[str, Callable[[State], State]] = {
    "stats.comparison.Comparison": _comparison,
    "stats.difference.OverallTest": _overall_test,
    "stats.point.OperatingPoint": _point,
    "stats.notes.Note": functools.partial(_note, ("rocwise.stats.notes",)),
    "analysis.notes.StudyNote": functools.partial(_note, _STUDY_NOTES),
    "analysis.plan.Plan": _plan,
    "analysis.results.Analysis": _analysis,
}
