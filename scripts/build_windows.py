# /// script
# requires-python = "==3.11.*"
# dependencies = ["distlib==0.4.5", "pefile==2024.8.26"]
# ///
"""Build the Windows folder on Linux, with uv and micromamba.

Usage: uv run scripts/build_windows.py [OUTPUT.zip]

The Python that runs this compiles the bytecode, so its version is the folder's.
"""

import compileall
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path
from py_compile import PycInvalidationMode
from urllib.parse import urlsplit

import pefile

ROOT = Path(__file__).resolve().parent.parent
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
SITE = "python/Lib/site-packages"
LARGEST_ZIP = 200_000_000
# A path on Windows holds 259 characters. This leaves half for where the user unzips.
LONGEST_PATH = 129

UNUSED_IN_PYTHON = (
    "__pycache__ test tests site-packages distutils ensurepip idlelib lib2to3 msilib pydoc_data "
    "tkinter turtledemo venv _tkinter.pyd _msi.pyd _test*.pyd _ctypes_test.pyd xxlimited*.pyd *.ico"
)
# The scripts in bin and the last two would record where the wheels were on this machine.
UNUSED_IN_WHEELS = (
    "bin share .lock *.whl **/tests **/*.pyi **/*.a **/*.lib */RECORD */uv_cache.json "
    "*/direct_url.json"
)
# What every Windows 10 has. The Visual C++ runtime is not among them, though Wine supplies one.
WINDOWS_DLLS = re.compile(
    r"(api-ms-win-(core|crt)-[\w-]+|advapi32|bcrypt|bcryptprimitives|comctl32|crypt32|gdi32"
    r"|iphlpapi|kernel32|ntdll|ole32|oleaut32|pdh|powrprof|psapi|rpcrt4|shell32|shlwapi|user32"
    r"|userenv|version|winmm|ws2_32)\.dll"
)
IMPORT_TABLES = ("IMPORT", "DELAY_IMPORT")


def build(output: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="rocwise-") as temporary:
        scratch = Path(temporary)
        conda, folder = scratch / "conda", scratch / "rocwise"
        records = fetch_python(conda)
        add_python(conda, folder / "python")
        add_wheels(scratch, folder / SITE)
        add_launchers(folder)
        add_dlls(conda, folder)
        add_licences(records, folder)
        shutil.copytree(
            ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("*.py", "__*")
        )
        add_bytecode(folder)
        check_path_lengths(folder)
        hosts = {urlsplit(record["url"]).netloc for record in records}
        check_absent(folder, {str(scratch), *hosts})
        shutil.move(zipped(folder), output)
    print(f"Wrote {output}: {output.stat().st_size / 1e6:.0f} MB")


def run(*words: str | Path) -> None:
    subprocess.run(words, check=True)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def remove(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        for path in sorted(folder.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def fetch_python(conda: Path) -> list[dict]:
    """Install conda-forge's Python for Windows, and return the record of each package."""
    # The wheel of array-api-compat lacks its licence, which this package has.
    run("micromamba", "create", "--yes", "--quiet", "--prefix", conda, "--platform", "win-64",
        "--override-channels", "--channel", "conda-forge",
        f"python={VERSION}", "array-api-compat")  # fmt: skip
    return [json.loads(path.read_bytes()) for path in sorted(conda.glob("conda-meta/*.json"))]


def add_python(conda: Path, python: Path) -> None:
    unused = shutil.ignore_patterns(*UNUSED_IN_PYTHON.split())
    for name in ("DLLs", "Lib"):
        shutil.copytree(conda / name, python / name, ignore=unused)
    # Windows uses its own ucrtbase.dll. Wine needs this one, as its own lacks what NumPy calls.
    for name in ("python.exe", "ucrtbase.dll"):
        shutil.copy(conda / name, python)
    # With this file, Python ignores PYTHONPATH, PYTHONHOME, the registry and the user's packages.
    search_path = python / f"python{VERSION.replace('.', '')}._pth"
    search_path.write_text("DLLs\nLib\nLib\\site-packages\n", newline="\r\n")


def add_wheels(scratch: Path, site: Path) -> None:
    run("uv", "build", "--quiet", "--wheel", "--out-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    run("uv", "pip", "install", "--quiet", "--target", site, "--only-binary", ":all:",
        "--python-platform", "x86_64-pc-windows-msvc", "--python-version", VERSION,
        "--link-mode", "copy", f"{wheel}[spss]", "polars[rtcompat]")  # fmt: skip
    # Polars' usual runtime needs AVX2, which many a Celeron and Pentium lacks.
    remove(site, f"*polars_runtime_32* {UNUSED_IN_WHEELS}")


def add_launchers(folder: Path) -> None:
    for source in (ROOT / "scripts/windows").iterdir():
        # Notepad needs the byte order mark to tell UTF-8, and cmd cannot read one.
        encoding = "utf-8-sig" if source.suffix == ".txt" else "utf-8"
        (folder / source.name).write_text(source.read_text("utf-8"), encoding, newline="\r\n")
    # The launcher that pip gives every command. Unlike a batch file, it takes "age>=18" whole
    # from PowerShell too.
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.write(folder / SITE / "rocwise/__main__.py", "__main__.py")
    (folder / "bin").mkdir()
    (folder / "bin/rocwise.exe").write_bytes(
        resources.files("distlib").joinpath("t64.exe").read_bytes()
        + b"#!<launcher_dir>\\..\\python\\python.exe -I\n"
        + script.getvalue()
    )


def imports_of(binary: Path) -> Iterator[str]:
    tables = [pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{each}"] for each in IMPORT_TABLES]
    with pefile.PE(binary, fast_load=True) as image:
        image.parse_data_directories(tables, import_dllnames_only=True)
        for table in IMPORT_TABLES:
            for entry in getattr(image, f"DIRECTORY_ENTRY_{table}", ()):
                yield entry.dll.decode().lower()


def add_dlls(conda: Path, folder: Path) -> None:
    """Put beside python.exe each DLL that any binary imports, and that Windows itself lacks."""
    stock = {dll.name.lower(): dll for dll in (*conda.glob("Library/bin/*"), *conda.glob("*.dll"))}
    pending = [path for path in files_in(folder) if path.suffix in (".exe", ".dll", ".pyd")]
    while pending:
        binary = pending.pop()
        places = [binary.parent, folder / "python"]
        if binary.is_relative_to(folder / SITE):  # As it loads, numpy adds numpy.libs to these.
            places.append(folder / SITE / f"{binary.relative_to(folder / SITE).parts[0]}.libs")
        found = {path.name.lower() for place in places for path in place.glob("*")}
        for name in set(imports_of(binary)) - found:
            if WINDOWS_DLLS.fullmatch(name):
                continue
            if name not in stock:
                sys.exit(f"{binary.relative_to(folder)} needs {name}, which the folder lacks.")
            pending.append(Path(shutil.copy(stock[name], folder / "python")))


def add_licences(records: list[dict], folder: Path) -> None:
    """Gather a folder of licences for each package that has a file here, and list them."""
    parts = {}
    for record in records:
        places = [folder / "python" / Path(file).name for file in record["files"]]
        is_used = any(place.suffix == ".dll" and place.exists() for place in places)
        if is_used or record["name"] == "array-api-compat":
            texts = Path(record["extracted_package_dir"], "info/licenses")
            parts[record["name"]] = record["version"]
            copy_licences(texts, files_in(texts), folder / "licenses" / record["name"])
    wheels = metadata.distributions(path=[str(folder / SITE)])
    for wheel in (*wheels, metadata.distribution("distlib")):
        name = re.sub(r"[_.]", "-", wheel.name.lower())
        (info,) = wheel.locate_file("").glob(f"{name.replace('-', '_')}-*.dist-info")
        parts[name] = wheel.version
        copy_licences(info, [*info.glob("LICEN*")], folder / "licenses" / name)
        copy_licences(info / "licenses", files_in(info / "licenses"), folder / "licenses" / name)
    remove(folder / SITE, "*.dist-info/licenses")
    # SQLite is in the public domain, and has no licence.
    if bare := parts.keys() - {"libsqlite", *(each.name for each in folder.glob("licenses/*"))}:
        sys.exit(f"No licence was found for {', '.join(bare)}.")
    lines = [f"{name} {version}\n" for name, version in sorted(parts.items())]
    (folder / "licenses/versions.txt").write_text("".join(lines), newline="\r\n")


def copy_licences(base: Path, texts: list[Path], target: Path) -> None:
    for text in texts:
        place = target / text.relative_to(base)
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(text, place)


def add_bytecode(folder: Path) -> None:
    """In a read-only folder, Python would otherwise compile every module at every start."""
    sys.pycache_prefix = None
    # A zip keeps no exact times, so bytecode that is checked by its source's time would be stale.
    if not compileall.compile_dir(
        folder / "python",
        stripdir=str(folder),
        quiet=1,
        optimize=0,
        invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    ):
        sys.exit("Some modules did not compile.")


def check_path_lengths(folder: Path) -> None:
    longest = max((str(path.relative_to(folder.parent)) for path in files_in(folder)), key=len)
    if len(longest) > LONGEST_PATH:
        sys.exit(f"{longest} is longer than {LONGEST_PATH} characters.")


def check_absent(folder: Path, places: set[str]) -> None:
    """No file may tell where the folder was built, or where its packages came from."""
    for path in files_in(folder):
        content = path.read_bytes()
        for place in places:
            if place.encode() in content:
                sys.exit(f"{path.relative_to(folder)} holds {place}")


def zipped(folder: Path) -> Path:
    path = folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in files_in(folder):
            archive.write(file, file.relative_to(folder.parent))
    if (size := path.stat().st_size) >= LARGEST_ZIP:
        sys.exit(f"The zip is {size / 1e6:.0f} MB, and must be under {LARGEST_ZIP / 1e6:.0f}.")
    return path


if __name__ == "__main__":
    build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "rocwise-windows.zip")
