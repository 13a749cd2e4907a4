"""`rocwise app`: the whole of rocwise on a page in the browser."""

from rocwise.checks import refusal
from rocwise.cli.parsing import Command, Options
from rocwise.message import Message
from rocwise.study.options import OUTPUT, Option
from rocwise.study.parts import OPTIONS

_LAST_PORT = 65_535

COMMAND = Command(
    "rocwise app",
    Message("usage: rocwise app [--port N] [--no-browser]"),
    Message(
        "Open a page in the browser that takes a table to a report and a paper. It is served from "
        "this computer, which the data never leave. The first line printed is its address."
    ),
    [
        Option("port", OUTPUT, "N", Message("the port to listen on (default: a free one)"), int),
        Option("no_browser", OUTPUT, "", Message("only print the address")),
        OPTIONS["lang"],
    ],
    ["rocwise app", "rocwise app --port 8765 --no-browser"],
)


def run(options: Options) -> int:
    from rocwise.app.server import serve

    port = options.get("port", 0)
    if not 0 <= port <= _LAST_PORT:
        raise refusal("port", port, Message("Give a number from 1 to 65535, or leave it out."))
    serve(port, opens_browser=not options.get("no_browser"), lang=options["lang"])
    return 0
