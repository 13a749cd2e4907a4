"""Who may ask, and what a page may do. Every request and every response passes through here."""

import re
import secrets
from html import unescape

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rocwise.message import LANGUAGES, say

_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'"
_OWN_PAGES = (
    f"{_NOTHING_ELSE}; frame-ancestors 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; frame-src 'self'"
)
_HEADERS = {
    "Content-Security-Policy": _OWN_PAGES,
    "Cache-Control": "no-store",  # A browser's cache is on disk.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Lets through only what carries the token, and comes from no other site's page."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        # A browser leaves out the port that is HTTP's own.
        ends = (f":{port}", "") if port == 80 else (f":{port}",)
        self._hosts = {name + end for name in ("127.0.0.1", "localhost") for end in ends}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app if self._admits(scope) else _refusal()
        await app(scope, receive, guarded)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host, token = headers.get("host", ""), [*scope["raw_path"].split(b"/"), b""][1]
        return (
            host in self._hosts
            and all(origin == f"http://{host}" for origin in headers.getlist("origin"))
            and secrets.compare_digest(token, self._token)
        )


def _refusal() -> PlainTextResponse:
    lines = (
        say(lang, "This is not the address that rocwise opened. Use that one, or start it again.")
        for lang in LANGUAGES
    )
    return PlainTextResponse("\n".join(lines), 403)


def policy_of(page: str) -> dict[str, str]:
    """The header for a report or the course: it runs its own script, and can reach nothing.

    Such a page is one file, so its styles are inline. A snippet's page is its frame's `srcdoc`.
    """
    head = page if page.startswith("<!doctype") else unescape(page.partition(' srcdoc="')[2])
    found = re.search(r"script-src ('sha256-[\w+/=]+')", head)
    assert found
    return {
        "Content-Security-Policy": f"{_NOTHING_ELSE}; frame-ancestors 'self'; img-src data:; "
        f"style-src 'unsafe-inline'; script-src {found[1]}"
    }
