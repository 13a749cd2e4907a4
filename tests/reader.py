"""What a reader of a live figure sees and does. `view` is a page or one of its frames."""

import base64
import json
import re
import zlib
from html import unescape
from pathlib import Path

CELLS = ("tp", "fn", "fp", "tn")
HOSTILE = "</script><img src=x onerror=alert(1)>*a*_b_ [c](d) `e` $f$ {{g}} \"'&amp;"
WIDTHS = (343, 375, 599, 600, 760, 1040, 1400)
# The ratio of WCAG 2 between each text and what lies behind it, where that is under 4.5.
FAINT_TEXT = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const light = colours => {
    for (pen.fillStyle of ["#fff", ...colours]) pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data]
      .map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = e => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
  return [...document.querySelectorAll("body *")]
    .filter(e => e.checkVisibility({ opacityProperty: true }))
    .filter(e => e.matches("input:not([type])") || [...e.childNodes].some(n => n.data?.trim()))
    .map(e => [e.outerHTML.slice(0, 80), light([getComputedStyle(e).color]) / light(behind(e))])
    .filter(([, ratio]) => Math.max(ratio, 1 / ratio) < 4.5);
}"""

_LAYOUT = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
_FRAME_SIZE = """number => {
  const { clientWidth, clientHeight } = document.querySelectorAll("iframe")[number];
  return [clientWidth, clientHeight];
}"""
_SETTLED = """async ([width, height]) => {
  const deadline = Date.now() + 50_000;
  const gap = () => Math.abs(innerWidth - width) + Math.abs(innerHeight - height);
  while (gap() >= 2 || document.querySelector("[data-packed]")) {
    if (Date.now() > deadline) throw new Error("The frame never inflated, or has another size.");
    await new Promise(resolve => setTimeout(resolve, 10));
  }
  // Its own resize event comes only with the next paint.
  dispatchEvent(new Event("resize"));
}"""
_EVERY_STOP = """names => {
  const slider = document.querySelector("[name=stop]");
  return Array.from({ length: Number(slider.max) + 1 }, (_, stop) => {
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    const texts = names.map(name => document.querySelector(`[data-text=${name}]`).textContent);
    return [document.querySelector("[name=threshold]")?.value, ...texts];
  });
}"""


def layout_faults(page, widths=WIDTHS):
    """Any overflow, clipped or split number, or overlapping label, in a page or its iframes.

    It tries every score and stop of every figure at each width. With no widths, it takes the page
    as it is.
    """
    faults = []
    for width in widths or [None]:
        if width:
            page.set_viewport_size({"width": width, "height": 900})
            await_frames(page)
        for number, view in enumerate(page.frames):
            faults += [f"{width} px, frame {number}: {each}" for each in view.evaluate(_LAYOUT)]
    return faults


def await_frames(page):
    """Wait until each iframe has inflated its snippet, and fitted it to its present size."""
    for number, frame in enumerate(page.frames[1:]):
        frame.evaluate(_SETTLED, page.evaluate(_FRAME_SIZE, number))


def swipe(page, *points):
    """Draw a finger through the points, and wait until the page has heard how that ended."""
    page.evaluate("""() => {
      window.ended = false;
      for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => ended = true);
    }""")
    device = page.context.new_cdp_session(page)
    for at, (x, y) in enumerate(points):
        kind = "touchMove" if at else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("() => ended")


def stop_clock(page):
    """From now on the page's timers fire only in `page.clock.run_for`."""
    page.clock.install(time=0)
    page.clock.pause_at(86_400)


def text(view, name):
    return view.text_content(f"[data-text={name}]")


def threshold(view):
    return view.input_value("[name=threshold]")


def counts(view):
    return tuple(number(text(view, cell)) for cell in CELLS)


def every_stop(view, names=CELLS):
    """Move the slider from end to end: the threshold and the named texts at each stop."""
    return view.evaluate(_EVERY_STOP, list(names))


def type_threshold(view, typed):
    view.fill("[name=threshold]", typed)
    view.press("[name=threshold]", "Enter")


def number(shown):
    plain = shown.replace(",", "")
    return int(plain) if plain.lstrip("-").isdigit() else float(plain)


def library_counts(curve, shown):
    """The library's table for a threshold as the figure spells it."""
    if not shown:
        return 0, curve.tally.positive_total, 0, curve.tally.negative_total
    point = curve.at(threshold=number(shown))
    return point.tp, point.fn, point.fp, point.tn


def inner_page(snippet):
    """The page in a snippet's iframe, with its body unpacked."""
    page = unescape(re.search('srcdoc="(.*?)"', snippet)[1])
    packed = '<template data-packed="(.*?)"></template>'
    return re.sub(packed, lambda found: zlib.decompress(base64.b64decode(found[1])).decode(), page)


def lookups(html):
    """Each curve's data, read out of a page without a browser."""
    found = map(json.loads, re.findall('<script type="application/json">(.*?)</script>', html))
    return [
        data
        | {part: {k: v.split(";") for k, v in data[part].items()} for part in ("text", "place")}
        for data in found
    ]
