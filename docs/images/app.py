"""Remake app.png and app.ja.png: `uv run --group test python docs/images/app.py`.

It needs Chromium on PATH.
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
# Each picture's language, example, and the markers whose lower values point to the positive class.
PICTURES = {
    "app.png": ("en", "breast_cancer.csv", ()),
    "app.ja.png": ("ja", "sepsis_synthetic.xlsx", ("Alb (g/dL)",)),
}

launch = [sys.executable, "-m", "rocwise", "app", "--no-browser"]
app = subprocess.Popen(launch, stdout=subprocess.PIPE, text=True)
try:
    address = app.stdout.readline().strip()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        for name, (lang, example, lower) in PICTURES.items():
            page = browser.new_page(viewport={"width": 1360, "height": 1000})
            page.goto(f"{address}?lang={lang}")
            page.click(f"[value='{example}']")
            page.wait_for_selector(".sketch")
            for marker in page.locator("[name=scores]:checked").all():
                score = marker.input_value()
                direction = "lower" if score in lower else "higher"
                page.check(f"[name='direction:{score}'][value={direction}]")
            page.wait_for_selector("#choices:not([aria-busy]) #report iframe:not(.loading)")
            page.evaluate("side.scrollTop = side.children[1].offsetTop - 14; scrollTo(0, 0)")
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(
                HERE / name, optimize=True
            )
finally:
    app.terminate()
