"""Text on a grid of character cells, where Japanese takes two a character."""

import re

from rocwise.message import WIDE

# Patterns with wide ranges are slow to compile, so each waits for text that needs it.
# Control codes, line separators, lone surrogates, and the marks that reorder a line.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
# A line may break at a space or beside a Japanese character, but no line starts with closing
# punctuation or a small kana, and none ends with an opening bracket.
_UNBROKEN = f"[ァ-ヺー]{{1,12}}|[{WIDE}]|[^ {WIDE}]+(?:～[^ {WIDE}]+)?"
_WORD = f" *[（「]*(?:{_UNBROKEN})[、。）」：・っゃゅょ]*"

_STAND_INS = {
    "≥": ">=", "≤": "<=", "─": "-", "═": "=", "│": "|", "┤": "+", "└": "+", "┬": "+", "–": "-",
    "−": "-", "∞": "inf", "χ": "chi", "²": "2", "×": "x", "…": "...",
    **{chr(0x2800 + dots): "*" for dots in range(256)},
}  # fmt: skip


def printable(text: str) -> str:
    r"""Text that cannot move the cursor or restyle a terminal.

    >>> printable("a\x1b[31m\nb")
    'a\\x1b[31m b'
    """
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda m: " " if m[0] in "\t\n\r" else ascii(m[0])[1:-1], text)


def encodable(text: str, encoding: str) -> str:
    r"""Text with a stand-in for each character that the encoding lacks.

    >>> encodable("β ≥ 2", "ascii")
    '\\u03b2 >= 2'
    """
    lacking = (
        sign for sign in _STAND_INS.keys() & set(text) if not sign.encode(encoding, "ignore")
    )
    plain = text.translate({ord(sign): _STAND_INS[sign] for sign in lacking})
    return plain.encode(encoding, "backslashreplace").decode(encoding)


def width(text: str) -> int:
    """The cells that text takes.

    >>> width("感度 90%")
    8
    """
    # English output holds only our own narrow signs, and so starts without loading Rich.
    if text.isascii() or all(sign.isascii() or sign in _STAND_INS for sign in text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def pad(text: str, cells: int, *, right: bool = False) -> str:
    """Text filled out with spaces, and set to the left unless `right`."""
    spaces = " " * (cells - width(text))
    return spaces + text if right else text + spaces


def clipped(text: str, length: int) -> str:
    """Text of at most so many characters.

    >>> clipped("procalcitonin", 6)
    'proca…'
    """
    return text if len(text) <= length else text[: length - 1] + "…"


def wrap(text: str, cells: int) -> list[str]:
    """Lines of at most so many cells. A word longer than that is cut.

    >>> wrap("感度は高い。特異度は低い。", 10)
    ['感度は高', 'い。特異度', 'は低い。']
    """
    if width(text) <= cells:
        return [text]
    lines, used = [""], 0
    for word in re.findall(_WORD if width(text) > len(text) else " *[^ ]+", text):
        for piece in [word] if width(word.lstrip(" ")) <= cells else word:
            if used + width(piece) > cells and used:
                lines.append("")
                used = 0
            piece = piece if used else piece.lstrip(" ")
            lines[-1] += piece
            used += width(piece)
    return lines
