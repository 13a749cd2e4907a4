"""Firefox as Debian ships it, behind the few methods of a Playwright page that tests share.

Playwright drives only its own build of Firefox, and Debian has no geckodriver. So this speaks
WebDriver BiDi, the W3C protocol that is built into the browser.
"""

import base64
import itertools
import json
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import websocket

PREFERENCES = {
    "app.update.disabledForTesting": True,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
    "widget.gtk.overlay-scrollbars.enabled": False,
}
KEYS = {
    "Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "End": "\ue010", "Home": "\ue011",
    "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}  # fmt: skip


@contextmanager
def launch(path, profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [path, "--headless", "--offline", "--no-remote", "--profile", profile]
    with (profile / "log").open("w") as log:
        process = subprocess.Popen([*command, "--remote-debugging-port=0"], stdout=log, stderr=log)
    try:
        found = _wait(lambda: next(profile.glob("WebDriverBiDiServer.json"), None))
        address = "ws://{ws_host}:{ws_port}/session".format_map(json.loads(_wait(found.read_text)))
        with closing(websocket.create_connection(address, 60, suppress_origin=True)) as socket:
            yield Browser(socket)
    finally:
        process.terminate()
        process.wait()


def _wait(probe):
    for _ in range(1200):
        if found := probe():
            return found
        time.sleep(0.05)
    raise TimeoutError("Firefox did not get there in a minute.")


class Browser:
    def __init__(self, socket):
        self._socket, self._ids, self.complaints = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send(
            "session.subscribe", events=["log.entryAdded", "browsingContext.userPromptOpened"]
        )

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv()))["type"] == "event":
            self.complaints.append(reply["params"].get("text", "a dialog"))
        assert reply["type"] == "success", reply["message"]
        return reply["result"]

    def open(self, url, viewport):
        page = View(self, self.send("browsingContext.create", type="tab")["context"])
        page.set_viewport_size(viewport)
        page.send("browsingContext.navigate", url=url, wait="complete")
        return page


class View:
    """A page or one of its frames. Selectors are plain CSS."""

    def __init__(self, browser, context):
        self._browser, self._context = browser, context

    def send(self, method, **params):
        return self._browser.send(method, context=self._context, **params)

    def close(self):
        self.send("browsingContext.close")

    def set_viewport_size(self, viewport):
        self.send("browsingContext.setViewport", viewport=viewport)

    @property
    def frames(self):
        """The page itself, then its iframes."""
        (tree,) = self._browser.send("browsingContext.getTree", root=self._context)["contexts"]
        return [self, *(View(self._browser, child["context"]) for child in tree["children"])]

    def evaluate(self, expression, argument=None):
        """The value of an expression or, if that is a function, of a call to it."""
        call = f"""(async found => JSON.stringify(
          (await (typeof found === "function" ? found({json.dumps(argument)}) : found)) ?? null
        ))({expression})"""
        target = {"context": self._context}
        reply = self._browser.send(
            "script.evaluate", expression=call, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def _ask(self, selector, question):
        return self.evaluate(f"it => (it = document.querySelector(it), {question})", selector)

    def text_content(self, selector):
        return self._ask(selector, "it.textContent")

    def inner_text(self, selector):
        return self._ask(selector, "it.innerText")

    def input_value(self, selector):
        return self._ask(selector, "it.value")

    def is_visible(self, selector):
        return bool(self._ask(selector, "it?.checkVisibility({ visibilityProperty: true })"))

    def is_disabled(self, selector):
        return self._ask(selector, "it.disabled")

    def drag(self, *points):
        """Press the mouse at the first point, move it through the others, and let go."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [first, down, *rest, up])

    def click(self, selector):
        self._ask(selector, "it.scrollIntoView({ block: 'center' })")
        box = self._ask(selector, "it.getBoundingClientRect()")
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def fill(self, selector, text):
        self._ask(selector, "it.focus(), it.select()")
        self._type([*text] or ["Backspace"])

    def press(self, selector, key):
        self._ask(selector, "it.focus()")
        self._type([key])

    def screenshot(self, path, full_page=False):
        origin = "document" if full_page else "viewport"
        image = self.send("browsingContext.captureScreenshot", origin=origin)
        Path(path).write_bytes(base64.b64decode(image["data"]))

    def _type(self, keys):
        strokes = itertools.product(keys, ("keyDown", "keyUp"))
        self._perform("key", [{"type": kind, "value": KEYS.get(k, k)} for k, kind in strokes])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", actions=[source])
