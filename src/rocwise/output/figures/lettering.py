"""Fonts that cover Japanese and Greek, and users' text made safe to draw."""

import importlib.util
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.font_manager import fontManager

from rocwise.output import cells

_LONGEST_NAME_LINES = 3


def text_style(size: float) -> dict[str, Any]:
    """Text properties: the user's fonts, then those that fill the gaps in them."""
    _add_japanese_font()
    families = dict.fromkeys([*rcParams["font.family"], "DejaVu Sans", "IPAexGothic"])
    return {"family": list(families), "size": size, "parse_math": True, "usetex": False}


@cache
def _add_japanese_font() -> None:
    # Importing the package would change the font of all the user's other figures.
    spec = importlib.util.find_spec("matplotlib_fontja")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("Figures need a font: pip install matplotlib-fontja")
    fontManager.addfont(Path(spec.origin).parent / "fonts" / "ipaexg.ttf")


def literal(name: object, width: int = 40) -> str:
    r"""A user's text, to be drawn as it is, in lines of at most `width` Latin letters.

    A very long name loses its middle, since similar names differ at one end.

    >>> print(literal("cost in $ per $100 spent", 16))
    cost in \$ per
    \$100 spent
    """
    text = unicodedata.normalize("NFC", cells.printable(str(name)))
    lines = cells.wrap(text, width)
    if len(lines) > _LONGEST_NAME_LINES:
        ending = cells.wrap(text[: -width - 1 : -1], width - 1)[0][::-1]
        lines[_LONGEST_NAME_LINES - 1 :] = ["…" + ending]
    text = "\n".join(lines).replace("$", r"\$")
    # Legends pass over a label that starts with an underscore.
    return "\N{ZERO WIDTH SPACE}" + text if text.startswith("_") else text
