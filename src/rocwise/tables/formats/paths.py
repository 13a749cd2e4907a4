"""The files that a path, a folder or a glob stands for."""

import glob
import os
from pathlib import Path

from rocwise.errors import InputError

_SUFFIXES = (".parquet", ".parq", ".pq")


def expanded(source: str | os.PathLike[str]) -> Path:
    """The path with `~` as the home folder, unless it is a file's own name, as `~$book.xlsx` is."""
    # Path.expanduser raises an error for a name that is no user's.
    path = Path(source if os.path.lexists(source) else os.path.expanduser(source))  # noqa: PTH111
    # Polars would expand what is left.
    return path.absolute() if str(path).startswith("~") else path


def parquet_files(source: str | os.PathLike[str]) -> list[Path]:
    """The Parquet files of a folder (at any depth) or a glob, in order; a file stands for itself.

    Names that start with "_" or "." are passed over unless spelt out: Spark and Hive keep their
    bookkeeping and unfinished output there.
    """
    path = expanded(source)
    if path.is_dir():
        if files := _in_folder(path):
            return files
        raise InputError(
            "The folder {path} holds no .parquet file. Name the file to read.", path=source
        )
    if path.exists():
        return [path]
    matches = map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
    found = (file for each in matches for file in (_in_folder(each) if each.is_dir() else [each]))
    if files := list(dict.fromkeys(file for file in found if not _is_hidden(file, path))):
        return files
    raise InputError("There is no file {path}. Check its name and folder.", path=source)


def _in_folder(folder: Path) -> list[Path]:
    named = (file for file in folder.rglob("*") if file.suffix.lower() in _SUFFIXES)
    return sorted(file for file in named if file.is_file() and not _is_hidden(file, folder))


def _is_hidden(file: Path, named: Path) -> bool:
    return any(part[0] in "_." and part not in named.parts for part in file.parts)
