"""Bring each language's catalogue up to date with the source, and compile it.

Usage: python scripts/catalogues.py [NEW_LANGUAGE ...]
"""

import ast
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).parent.parent / "src" / "rocwise"
# What takes a template, and how many arguments come before it.
MARKERS = {"Message": 0, "InputError": 0, "Note": 1, "say": 1, "Message.within": 1}
# A date in the header would make every run a change.
_NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)


def templates() -> Iterator[tuple[str, str | None, ast.expr]]:
    """Each marker's file, its context if it has one, and the expression of its template."""
    for path in sorted(PACKAGE.rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        calls = (node for node in nodes if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            if (marker := ast.unparse(call.func)) in MARKERS:
                context = call.args[0].value if marker == "Message.within" else None
                yield path.relative_to(PACKAGE).as_posix(), context, call.args[MARKERS[marker]]


def po_file(lang: str) -> Path:
    return PACKAGE / "locale" / lang / "LC_MESSAGES" / "rocwise.po"


def updated(lang: str) -> Catalog:
    """The source's messages, with the translations that the language has for them."""
    known = read_po(BytesIO(po_file(lang).read_bytes() if po_file(lang).exists() else b""))
    catalogue = Catalog(
        lang, header_comment="# Templates are explained in message.py.", project="rocwise",
        version="-", msgid_bugs_address="-", last_translator="rocwise", language_team="rocwise",
        creation_date=_NO_DATE, revision_date=_NO_DATE, fuzzy=False,
    )  # fmt: skip
    for path, context, template in templates():
        if isinstance(template, ast.Constant):
            old = known.get(template.value, context)
            catalogue.add(template.value, old and old.string, [(path, None)], context=context)
    for message in catalogue:
        message.flags.clear()  # Babel would take the fields for those of % or of str.format.
    return catalogue


def compiled(catalogue: Catalog) -> bytes:
    write_mo(data := BytesIO(), catalogue)
    return data.getvalue()


def save(lang: str, catalogue: Catalog) -> None:
    path = po_file(lang)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))
    print(f"{lang}: {sum(not message.string for message in catalogue)} left to translate in {path}")


if __name__ == "__main__":
    for lang in sorted({*sys.argv[1:], *(each.name for each in PACKAGE.glob("locale/*/"))}):
        save(lang, updated(lang))
