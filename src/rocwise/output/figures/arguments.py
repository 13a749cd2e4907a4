"""Check what the caller passed to `rocwise.plot`, and find its curves and cut-offs."""

from collections.abc import Mapping
from typing import Any

from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.output.curve_arguments import allows_interval, check_class_names, marked_point
from rocwise.output.figures.traces import Trace
from rocwise.stats.curve import RocCurve


def quoted_auc(result: Any, confidence_level: float | None, method: Any) -> Any:
    """The AUC with its interval, or alone where the weights' kind is not known."""
    curves = getattr(result, "curves", {None: getattr(result, "thinned", result)}).values()
    if confidence_level is None or not all(map(allows_interval, curves)):
        return result.auc
    return result.auc_ci(confidence_level, **({} if method is None else {"method": method}))


def check_named(
    given: Any, argument: str, kinds: tuple[type, ...] = (RocCurve,)
) -> Mapping[Any, Any]:
    """A dict of names to curves, or the one that a result holds."""
    found = getattr(given, "curves", given)
    values = list(found.values()) if isinstance(found, Mapping) else []
    if values and all(isinstance(value, kinds) for value in values):
        return dict(found)
    odd = next((value for value in values if not isinstance(value, kinds)), None)
    what = Message("{name} holds a {kind}") if values else Message("{name} is a {kind}")
    if isinstance(found, Mapping) and not values:
        what = Message("{name} is empty")
    raise InputError(
        '{what}. Make curves with rocwise.roc, and name several as in {{"old": old_curve, "new": '
        "new_curve}}.",
        what=what.of(name=Argument(argument), kind=type(odd if values else given).__name__),
    )


def traces_of(curves: Any, name: str | None, cutoff: Any = None) -> list[Trace]:
    """Each curve with its name and its cut-off."""
    named = {name: curves} if isinstance(curves, RocCurve) else check_named(curves, "curves")
    if name is not None and not isinstance(curves, RocCurve):
        raise InputError("{@name} is for a single curve, and several have their own. Leave it out.")
    cutoffs = cutoff if isinstance(cutoff, Mapping) else dict.fromkeys(named, cutoff)
    for key in cutoffs.keys() - named.keys():
        raise InputError(
            "{@cutoff} names {key!r}, which is not among the curves. Use their names.", key=key
        )
    return [single_trace(curve, key, cutoffs.get(key)) for key, curve in named.items()]


def single_trace(curve: Any, name: str | None, cutoff: Any, classes: Any = None) -> Trace:
    """The one curve of a figure that cannot hold several."""
    if not isinstance(curve, RocCurve):
        raise InputError(
            "{@curve} is a {kind}. Pass one curve from rocwise.roc.", kind=type(curve).__name__
        )
    point, names = marked_point(curve, cutoff), check_class_names("classes", classes)
    return Trace(curve=curve, name=name, cutoff=point, classes=names)
