"""What a reader of a live figure sees and does. `view` is a page or one of its frames."""

import json
import re

CELLS = ("tp", "fn", "fp", "tn")
HOSTILE = "</script><img src=x onerror=alert(1)>*a*_b_ [c](d) `e` $f$ {{g}} \"'&amp;"

_EVERY_STOP = """names => {
  const slider = document.querySelector("[name=stop]");
  return Array.from({ length: Number(slider.max) + 1 }, (_, stop) => {
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    const texts = names.map(name => document.querySelector(`[data-text=${name}]`).textContent);
    return [document.querySelector("[name=threshold]")?.value, ...texts];
  });
}"""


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


def lookups(html):
    """Each curve's data, read out of a page without a browser."""
    found = map(json.loads, re.findall('<script type="application/json">(.*?)</script>', html))
    return [
        data
        | {part: {k: v.split(";") for k, v in data[part].items()} for part in ("text", "place")}
        for data in found
    ]
