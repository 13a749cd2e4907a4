"""Standard output and standard error, whatever is at their other end."""

import codecs
import contextlib
import errno
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TextIO

from rocwise.errors import InputError
from rocwise.output.cells import encodable, printable

if TYPE_CHECKING:
    from rocwise.output.document import Document
    from rocwise.output.terminal import Screen

_WIDEST, _NARROWEST = 100, 40
_IS_WINDOWS = os.name == "nt"


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def encoding_of(stream: TextIO | None) -> str:
    return codecs.lookup(getattr(stream, "encoding", None) or "utf-8").name


def screen() -> "Screen":
    """What standard output can show. A file or a pipe gets 80 plain columns."""
    from rocwise.output.terminal import Screen

    if not is_terminal(sys.stdout):
        return Screen(encoding=encoding_of(sys.stdout))
    import shutil

    # The old Windows console shows ANSI codes as text; Windows Terminal names itself.
    takes_styles = not _IS_WINDOWS or "WT_SESSION" in os.environ
    return Screen(
        columns=max(min(shutil.get_terminal_size().columns, _WIDEST), _NARROWEST),
        color=takes_styles and not os.environ.get("NO_COLOR"),
        encoding=encoding_of(sys.stdout),
    )


def present(document: "Document", form: str | None) -> None:
    """Print a document for the terminal, or as Markdown."""
    from rocwise.output.markdown import markdown
    from rocwise.output.terminal import terminal

    if form == "markdown":
        send_text(markdown(document))
    else:
        show(terminal(document, screen()))


def show(text: str) -> None:
    """Print text for a person, in the encoding that the console has."""
    encoding = encoding_of(sys.stdout)
    with _writing() as out:
        out.write(encodable(text, encoding) + "\n")


def send(pieces: Iterable[bytes]) -> None:
    """Print a file's content, which is UTF-8 whatever the console's encoding."""
    with _writing() as out:
        for piece in pieces:
            if hasattr(out, "buffer"):
                out.buffer.write(piece)
            else:
                out.write(piece.decode())


def send_text(text: str) -> None:
    send([text.encode(errors="replace"), b"\n"])


def send_json(record: Mapping[str, Any]) -> None:
    """ASCII reads the same in any encoding, so it is used wherever that is not UTF-8."""
    from rocwise.output.strict_json import encoded

    send(encoded(record, ascii_only=encoding_of(sys.stdout) != "utf-8"))


@contextlib.contextmanager
def _writing() -> Iterator[TextIO]:
    """A reader that has gone, such as `head`, is no failure and changes no exit code."""
    if sys.stdout is None:
        raise InputError("Standard output is closed. Send it to a file or a pipe.")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if not _is_closed_pipe(error):
            raise InputError(
                "Cannot write to standard output: {cause}.", cause=error.strerror
            ) from error


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as EINVAL, which `subprocess` allows for too (bpo-19612)."""
    return isinstance(error, BrokenPipeError) or (_IS_WINDOWS and error.errno == errno.EINVAL)


def tell(text: str) -> None:
    """Print a remark on standard error, if that can be done at all."""
    if sys.stderr is None:
        return
    lines = "\n".join(map(printable, text.rstrip("\n").split("\n")))
    try:
        print(encodable(lines, encoding_of(sys.stderr)), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def complain(text: str) -> None:
    tell(f"rocwise: {text}")


def _discard(stream: TextIO) -> None:
    """Python flushes again as it exits, and would then fail aloud."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
