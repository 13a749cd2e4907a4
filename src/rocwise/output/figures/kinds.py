"""Which figures a study can be saved as. No Matplotlib here, so a command can refuse early."""

import os
from typing import Literal, get_args

from rocwise.errors import InputError

Kind = Literal[
    "roc",
    "dots",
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


def check_figure(path: str | os.PathLike[str]) -> str:
    """The format that the file's name asks for.

    >>> check_figure("Figure 1.TIF")
    'tif'
    """
    suffix = os.path.splitext(path)[1].lower()  # noqa: PTH122 - pathlib would slow `--help`.
    if suffix not in SUFFIXES:
        raise InputError(
            "Cannot tell the figure's format from the name {path}. "
            "End it in .png, .svg, .pdf or .tiff.",
            path=path,
        )
    return suffix[1:]
