"""Remake report.png, blog.png and the tutorial's: `uv run python docs/images/report.py`.

It needs Chromium on PATH.
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import rocwise as rw

HERE = Path(__file__).resolve().parent
WIDTH = 1240


def keep(name, screenshot):
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3)
    picture.save(HERE / f"{name}.png", optimize=True)


study = rw.analyze(
    HERE.parents[1] / "examples" / "breast_cancer.csv",
    truth="diagnosis",
    positive="malignant",
    scores=["radius", "texture", "concavity"],
)
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = Path(folder, "report.html")
    study.save(report)
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
    )
    page = browser.new_page(viewport={"width": WIDTH, "height": 1200}, device_scale_factor=1.5)
    page.goto(report.as_uri())
    card = page.locator(".card").bounding_box()
    shown = {"x": 0, "y": 0, "width": WIDTH, "height": card["y"] + card["height"] + 13}
    keep("report", page.screenshot(clip=shown))

    seven = [1, 1, 1, 0, 1, 0, 0], [0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1]
    page = browser.new_page(viewport={"width": 780, "height": 900}, reduced_motion="reduce")
    page.set_content(rw.roc(*seven).embed(name="Spam score", classes=("spam", "ham")))
    page.frame_locator("iframe").locator("svg").first.wait_for()
    keep("blog", page.locator("iframe").screenshot())

    for name, lang in (("tutorial", "en"), ("tutorial.ja", "ja")):
        rw.explain(*seven, lang=lang).save(report)
        page.goto(report.as_uri())
        page.press("[name=stop]", "End")
        page.locator("[name=stop]").blur()
        keep(name, page.locator(".player").screenshot())
