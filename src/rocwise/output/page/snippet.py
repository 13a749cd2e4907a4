"""A live figure as one line of HTML that a Markdown converter leaves alone.

Converters turn indented lines into listings, put `<br>` into scripts and read `*`, `_` and
brackets as markup. So the figure travels in an iframe's `srcdoc`, with every such character as a
numeric entity. A still image lies under the iframe, for hosts that remove iframes.
"""

import base64
import re
import zlib
from typing import NamedTuple

from markupsafe import Markup

# Under 60 kB, with room for a line break or a wrapper.
SNIPPET_BYTES = 59_900

_FRAGILE = re.compile(r"[^A-Za-z0-9 .,;=+/%-]")
_TEXT_BETWEEN_TAGS = re.compile(r"(?<=>)[^<]+")
_ENTITY_OR_FRAGILE = re.compile(rf"&#?\w+;|{_FRAGILE.pattern}")


class Frame(NamedTuple):
    """A figure's size in pixels. Under 600 pixels of width, its parts stack and it is taller."""

    width: int
    height: int
    stacked_height: int


def snippet(page: str, poster: str, title: str, frame: Frame) -> str:
    """A positioned div that holds the `poster`, an SVG image, and over it the `page`."""
    box = f"position:relative;width:{frame.width}px;max-width:100%;container-type:inline-size"
    # A host that drops the second height keeps the first, and the figure then scrolls on a phone.
    size = (
        f"display:block;width:100%;margin:0;object-fit:contain;height:{frame.height}px;"
        f"height:clamp({frame.height}px,(600px - 100cqw)*99999,{frame.stacked_height}px)"
    )
    cover = "position:absolute;top:0;left:0;width:100%;height:100%;border:0"
    return (
        f'<div style="{box}">'
        f'<img alt="{entities(title)}" style="{entities(size)}" src="{data_uri(poster)}">'
        f'<iframe sandbox="allow-scripts" title="{entities(title)}" style="{cover}" '
        f'srcdoc="{entities(page)}"></iframe></div>'
    )


def deflated(body: Markup) -> Markup:
    """A page's body as `inflate.js` reads it, in about a third of the room."""
    packed = base64.b64encode(zlib.compress(body.encode(errors="replace"), 9)).decode()
    return Markup('<template data-packed="{}"></template>').format(packed)


def entities(text: str) -> str:
    """Text in which nothing is left that HTML, Markdown or a site generator could act on.

    >>> entities("<b>*x*</b> ≥ 1")
    '&#60;b&#62;&#42;x&#42;&#60;/b&#62; &#8805; 1'
    """
    return _FRAGILE.sub(_entity, text)


def with_inert_text(html: str) -> str:
    """Escaped HTML whose text, like that of `entities`, cannot be read as Markdown.

    >>> with_inert_text("<td>*a* &amp; b</td>")
    '<td>&#42;a&#42; &amp; b</td>'
    """
    return _TEXT_BETWEEN_TAGS.sub(lambda text: _ENTITY_OR_FRAGILE.sub(_entity, text[0]), html)


def data_uri(svg: str) -> str:
    """An SVG image as the `src` of an `img`."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _entity(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) > 1 else f"&#{ord(match[0])};"
