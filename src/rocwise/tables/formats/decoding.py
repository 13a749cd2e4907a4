"""From bytes to UTF-8, which is what Polars parses."""

import codecs
import io
import locale
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import filterfalse
from typing import BinaryIO

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.grid import Content, unreadable
from rocwise.tables.results import Origin
from rocwise.tables.spelling import called, quoted
from rocwise.tables.wanted import Options

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1252")
# Nearly any bytes are valid cp1252, and many are valid cp932. Most garbled words score under
# this, and a few real Japanese ones only just over it.
_LEAST_CONFIDENCE = 0.005
# How cp932 begins kana and everyday kanji. Other encodings keep their letters above these bytes.
_SHIFT_JIS = re.compile(rb"[\x81-\x9f]")
_BLOCK = 2**17
_HEAD = 2**22
_BINARY = Message(
    "it is binary, and no table that rocwise knows. Save it as CSV, Excel, Parquet, Arrow or JSON "
    "Lines; if it is text after all, give {@encoding:=}"
)


def stream(content: Content) -> BinaryIO:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def in_memory(content: Content) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def as_utf8(content: Content, name: str, options: Options) -> tuple[Content, str, bool]:
    """The content in UTF-8, the name of the encoding that it had, and whether that is in doubt."""
    if options.encoding:
        return *_converted(content, name, options.encoding), False
    encoding, is_doubtful = _detected(content, name)
    expects_japanese = options.lang == "ja" or _in_japanese_locale()
    if is_doubtful and expects_japanese and _SHIFT_JIS.search(in_memory(content)):
        with suppress(InputError):
            return *_converted(content, name, "cp932"), False
    return *_converted(content, name, encoding), is_doubtful


def check_readable(origin: Origin, holder: Message, texts: Iterable[str]) -> None:
    """Where the encoding is in doubt, refuse any text in use that depends on it."""
    if origin.is_encoding_doubtful and (text := next(filterfalse(str.isascii, texts), None)):
        raise InputError(
            "{holder} holds text in an encoding that cannot be told from so little of it: as "
            "{encoding} it reads {text}. Give {@encoding:=}, such as cp932 or euc-jp (Japanese), "
            "cp1252 (Western), cp949 (Korean), gbk (Chinese) or cp1251 (Russian).",
            holder=holder, encoding=origin.encoding, text=quoted(text),
        )  # fmt: skip


def _in_japanese_locale() -> bool:
    named = os.environ.get("LC_ALL") or os.environ.get("LANG")
    return (named or locale.setlocale(locale.LC_CTYPE)).lower().startswith("ja")


def _converted(content: Content, name: str, encoding: str) -> tuple[Content, str]:
    try:
        if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
            return content, "utf-8"
        return in_memory(content).decode(encoding).encode(), encoding
    except LookupError:
        raise InputError(
            "{@encoding} {text} is not an encoding. Try utf-8, utf-16, cp932 or cp1252.",
            text=quoted(encoding),
        ) from None
    except UnicodeError as error:
        raise undecodable(name, encoding, error) from error


def head(content: Content, name: str) -> str:
    """The first few megabytes of UTF-8 content, as whole lines where it has any."""
    with stream(content) as file:
        data = file.read(_HEAD)
    if len(data) == _HEAD:
        data = data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1] or data
    try:
        return codecs.getincrementaldecoder("utf-8-sig")().decode(data)
    except UnicodeError as error:
        raise undecodable(name, "utf-8", error) from error


def undecodable(name: str, encoding: str, error: UnicodeError) -> InputError:
    where: Message | str = ""
    if isinstance(error, UnicodeDecodeError):
        where = Message(" from line {line} on", line=error.object.count(b"\n", 0, error.start) + 1)
    return InputError(
        "Cannot read {source} as {encoding}{where}: it is in another encoding, or truncated. Give "
        "{@encoding:=}, such as cp932 or cp1252, or save it as UTF-8.",
        source=called(name), encoding=encoding, where=where,
    )  # fmt: skip


def _detected(content: Content, name: str) -> tuple[str, bool]:
    # ASCII says nothing about an encoding, so the sample starts where the ASCII ends. A file
    # that has nothing else is spared the fifth of a second that chardet would spend on it.
    with stream(content) as file:
        while (block := file.read(_BLOCK)).isascii() and b"\0" not in block:
            if not block:
                return "utf-8", False
        sample = block + file.read(_BLOCK // 2)

    import chardet

    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, no_match_encoding="cp932", compat_names=False
    )
    if (encoding := found["encoding"]) is None:
        raise unreadable(name, _BINARY)
    return encoding, found["confidence"] < _LEAST_CONFIDENCE
