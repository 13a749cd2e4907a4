"""Remake report.png: `uv run python docs/images/report.py`. It needs Chromium on PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import rocwise as rw

HERE = Path(__file__).resolve().parent
WIDTH = 1240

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
    picture = Image.open(io.BytesIO(page.screenshot(clip=shown))).convert("RGB")
picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(HERE / "report.png", optimize=True)
