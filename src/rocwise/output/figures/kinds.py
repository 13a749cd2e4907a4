"""Which figures a study can be saved as. No Matplotlib here, so a command can refuse early."""

from pathlib import Path
from typing import Literal, get_args

from rocwise.checks import check_choice
from rocwise.errors import InputError
from rocwise.output.files import PathLike

Kind = Literal[
    "roc",
    "histogram",
    "rates",
    "confusion",
    "precision-recall",
    "det",
    "calibration",
    "decision",
    "forest",
    "overview",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
SUFFIXES = (".png", ".svg", ".pdf", ".tiff", ".tif")


def check_figure(path: PathLike, kind: str | None = None) -> str:
    """The format that the file's name asks for.

    >>> check_figure("Figure 1.TIF", "forest")
    'tif'
    """
    if kind is not None:
        check_choice("kind", kind, KINDS)
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            "Cannot tell the figure's format from the name {path}. "
            "End it in .png, .svg, .pdf or .tiff.",
            path=path,
        )
    return suffix[1:]
