"""How long a changed choice takes to show in the app: from the change to the new report's paint.

    uv run --group test python -m benchmarks.app [ROWS ...]

It needs Chromium on PATH. With no ROWS it draws ten sizes from the seed. At 1,000 rows the aim is
under 300 ms. Each change is to choices that the app has not seen, so no result is one that it kept.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

from benchmarks.sizes import draw_sizes

ROWS, _DRAWN = (100, 1_000_000), 10
MARKERS = ("a", "b", "c")
_LARGEST_WORKBOOK = 100_000
# The second frame after the report's is the first that starts once it has been painted.
_TIMED = """async ([selector, value]) => {
  const control = document.querySelector(selector), holder = document.getElementById("report");
  const old = holder.firstChild, start = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("change", { bubbles: true }));
  await new Promise((done) => {
    new MutationObserver(() => old.isConnected || done()).observe(holder, { childList: true });
  });
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return performance.now() - start;
}"""


def write_table(rows, path):
    rng = np.random.default_rng(0)
    is_ill = rng.random(rows) < 0.3
    values = {
        name: rng.lognormal(is_ill * (1 + at / 4)).round(3) for at, name in enumerate(MARKERS)
    }
    frame = pl.DataFrame({"outcome": np.where(is_ill, "yes", "no"), **values})
    (frame.write_excel if path.suffix == ".xlsx" else frame.write_csv)(path)


def measure(page, address, rows, suffix):
    """The milliseconds from a chosen file to its form, and those of each changed cut-off."""
    page.goto(address)
    with tempfile.TemporaryDirectory() as folder:
        # Playwright takes seconds to hand the browser a large file from memory.
        write_table(rows, path := Path(folder, f"study.{suffix}"))
        start = time.perf_counter()
        page.set_input_files("#file", path)
        page.wait_for_selector(".sketch")
    opening = 1000 * (time.perf_counter() - start)
    page.select_option("#rule", "sensitivity")
    page.fill("#sensitivity-0-0", "0.5")
    for name in MARKERS:
        page.check(f"[name='direction:{name}'][value=higher]")
    page.wait_for_selector("#choices:not([aria-busy]) #report iframe:not(.loading)")
    targets = range(80, 95 if rows <= 10_000 else 83)
    return opening, [page.evaluate(_TIMED, ["#sensitivity-0-0", f"{each}%"]) for each in targets]


def main(sizes):
    launch = [sys.executable, "-m", "rocwise", "app", "--no-browser"]
    app = subprocess.Popen(launch, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        address = app.stdout.readline().strip()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(300_000)
            measure(page, address, 100, "csv")
            print("| Rows | File | Opening (ms) | A change: median (ms) | Fastest | Slowest |")
            print("|--:|---|--:|--:|--:|--:|")
            for rows in sizes:
                for suffix in ("csv", "xlsx") if rows <= _LARGEST_WORKBOOK else ("csv",):
                    opening, times = measure(page, address, rows, suffix)
                    figures = (opening, statistics.median(times), min(times), max(times))
                    print(f"| {rows:,} | {suffix} |", *(f"{each:,.0f} |" for each in figures))
    finally:
        app.terminate()


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or draw_sizes(ROWS, _DRAWN))
