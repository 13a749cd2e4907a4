"""Write a file whole or not at all, and never over an input."""

import contextlib
import io
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from rocwise.errors import InputError

PathLike = str | os.PathLike[str]


class Buffer:
    """In place of a path: what would be written to a file of this name goes to `file`."""

    def __init__(self, name: str) -> None:
        # A writer gets only this. ZipFile, for one, opens whatever has a path on the disk.
        self.name, self.file = name, io.BytesIO()

    def __fspath__(self) -> str:
        return self.name


def check_output(path: PathLike, inputs: Iterable[Path] = ()) -> Path:
    """Refuse what can be seen to fail before any work is done. Returns the path to write to."""
    # As in a shell, `~` stays unless it names a home folder. `Path.expanduser` would raise.
    target = Path(os.path.expanduser(path))  # noqa: PTH111
    with _explained(path):
        if target.is_dir():
            raise InputError("Cannot write {path}: it is a folder. Add a file name.", path=path)
        if not target.parent.is_dir():
            raise InputError(
                "Cannot write {path}: there is no folder {folder}. Make it.",
                path=path,
                folder=target.parent,
            )
        if not target.exists():
            return target
        if any(each.exists() and target.samefile(each) for each in inputs):
            raise InputError(
                "Cannot write {path}: it is the input. Choose another name.", path=path
            )
        if not os.access(target, os.W_OK):
            raise InputError(
                "Cannot write {path}: it is read-only. Choose another name.", path=path
            )
    return target


@contextlib.contextmanager
def replacing(path: PathLike, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once the block has ended well."""
    if isinstance(path, Buffer):
        yield path.file
        return
    target = check_output(path, inputs)
    with _explained(path):
        if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
            with target.open("wb") as file:
                yield file
            return
        target = target.resolve()
        draft = target.with_name(f".rocwise-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: PathLike, text: str, inputs: Iterable[Path] = ()) -> None:
    """Write UTF-8 text through `replacing`."""
    with replacing(path, inputs) as file:
        file.write(text.encode(errors="replace"))


@contextlib.contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            "Cannot write {path}: {text}. Close any program that has it open, or choose another "
            "place.",
            path=path,
            text=error.strerror or error,
        ) from error
