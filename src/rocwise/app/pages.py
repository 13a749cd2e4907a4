"""Fill the app's templates. A message that is put in one is said in the page's language."""

from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from jinja2.runtime import Context

from rocwise import __version__
from rocwise.app import downloads, studies, words
from rocwise.app.form import previews, wording
from rocwise.message import FULL_STOP, LANGUAGES, Lang, Message
from rocwise.output.cells import printable
from rocwise.output.page import words as report_words
from rocwise.study.present.account import how_read, row_numbers
from rocwise.tables.spelling import typed

_REPORT, _OWN = "rocwise.output.page", "rocwise.app"
_STATIC = {
    "app.css": (
        "text/css",
        [(_REPORT, "style/base.css"), (_REPORT, "style/dark.css"), (_OWN, "static/app.css")],
    ),
    "icon.svg": ("image/svg+xml", [(_OWN, "static/icon.svg")]),
    **{
        f"{name}.js": ("text/javascript", [(_OWN, f"static/{name}.js")])
        for name in ("app", "morph", "report", "requests")
    },
}


def render(template: str, **values: Any) -> str:
    """Every value is escaped."""
    return _environment().get_template(template).render(**values)


def static(name: str) -> tuple[bytes, str] | None:
    """A style, script or picture and its type. The name is looked up, and is never a path."""
    if name not in _STATIC:
        return None
    kind, parts = _STATIC[name]
    return b"\n".join(files(package).joinpath(path).read_bytes() for package, path in parts), kind


def example(name: str) -> bytes:
    assert name in words.EXAMPLES
    return files(_OWN).joinpath(f"examples/{name}").read_bytes()


def _other_languages(lang: Lang) -> dict[str, str]:
    return {other: words.LANGUAGE(other) for other in LANGUAGES if other != lang}


@jinja2.pass_context
def _shown(context: Context, value: Any) -> Any:
    """Control codes in a user's text are spelled out, so that none can reorder a line."""
    text = value.said(context["lang"]) if isinstance(value, Message) else value
    return printable(text) if isinstance(text, str) and not hasattr(text, "__html__") else text


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(_OWN),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        words=words, wording=wording, report_words=report_words, downloads=downloads,
        previews=previews, limits=studies, how_read=how_read, row_numbers=row_numbers,
        other_languages=_other_languages, full_stop=FULL_STOP, version=__version__,
    )  # fmt: skip
    environment.filters["typed"] = typed
    return environment
