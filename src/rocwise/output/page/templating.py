"""Fill the templates, and put a page's style and script inside it."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from rocwise import __version__
from rocwise.output import formats, terms
from rocwise.output.cells import printable
from rocwise.output.page import room, words
from rocwise.output.page.snippet import data_uri

_COMMENT_OR_IMPORT = re.compile(r"/\*.*?\*/|^ *//[^\n]*|^import [^\n]*", re.DOTALL | re.MULTILINE)


def render(template: str, **values: Any) -> Markup:
    """A template's HTML, on one line. Every value is escaped unless it is `Markup`."""
    return Markup(_environment().get_template(template).render(**values))


def page(body: Markup, *, title: str, lang: str, styles: str, scripts: str) -> str:
    """A whole document that can load nothing, and run nothing but its own script.

    `styles` and `scripts` name files, separated by spaces.
    """
    script = _joined("script", scripts, "js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    style = re.sub(r"(?<=[{};:,]) | (?=[{}])", "", _joined("style", styles, "css"))
    values = {"style": Markup(style), "script": Markup(script), "digest": digest}
    return str(render("page.html", body=body, title=title, lang=lang, **values))


@cache
def _joined(folder: str, names: str, suffix: str) -> str:
    """Files as one line without comments. Scripts become one module, so imports go too."""
    text = "\n".join(_read(f"{folder}/{name}.{suffix}") for name in names.split())
    return re.sub(r"\s*\n\s*", " ", _COMMENT_OR_IMPORT.sub("", text)).strip()


def _read(path: str) -> str:
    return files("rocwise.output.page").joinpath(path).read_text(encoding="utf-8")


def _template(name: str) -> str:
    """A template without its indentation. A line break between tags counts for nothing."""
    text = re.sub(r"(?<=[>}])\n\s*(?=[<{])", "", _read(f"templates/{name}").strip())
    return re.sub(r"\n\s*", " ", text)


def _shown(value: Any) -> Any:
    """Control codes in a user's text are spelled out, so that none can reorder a line."""
    return printable(value) if type(value) is str else value


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_template),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals.update(formats=formats, terms=terms, words=words, version=__version__)
    environment.filters["least_width"] = room.table_width
    environment.tests["wide"] = room.is_wide
    environment.filters["data_uri"] = data_uri
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment
