"""Listen on loopback, say where, and serve until the page's Quit or a signal."""

import gc
import secrets
import socket
import threading
import webbrowser

import uvicorn

from rocwise.cli import streams
from rocwise.errors import InputError
from rocwise.message import Lang, say

LOOPBACK = "127.0.0.1"


def serve(port: int, *, opens_browser: bool, lang: Lang) -> None:
    """Port 0 is any free one. With `lang` English, each browser gets the language it asks for."""
    with _listening(port) as listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        address = f"http://{LOOPBACK}:{port}/{token}/"
        streams.show(address)
        streams.tell(
            say(lang, "rocwise is at that address. To end it, use Quit on the page, or Ctrl+C.")
        )
        if opens_browser:
            # The browser starts while the libraries load. One in a terminal would not return.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        _run(listener, token, lang)


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            "Cannot listen on port {port}: another program has it, or it is reserved. Leave out "
            "{@port} to take a free one.",
            port=str(port),
        ) from error


def _run(listener: socket.socket, token: str, lang: Lang) -> None:
    from rocwise.app.guard import Guard
    from rocwise.app.routes import App

    def stop() -> None:
        server.should_exit = True

    app = App(token, lang, stop)
    config = uvicorn.Config(
        Guard(app.routed(), token, listener.getsockname()[1]),
        # A log of requests would hold the token and the names of files.
        log_config=None, log_level="error", access_log=False,
        loop="asyncio", http="h11", ws="none", lifespan="off", workers=1,
        proxy_headers=False, server_header=False, timeout_graceful_shutdown=1,
    )  # fmt: skip
    server = uvicorn.Server(config)
    app.warm_up()
    # The command collects next to no garbage, which suits only a short run.
    gc.set_threshold(10_000)
    server.run([listener])
