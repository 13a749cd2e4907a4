"""What a journal receives: fonts, resolution, margins, and text as the user wrote it."""

import io
import os
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

import rocwise as rw
from rocwise import plot

# Matplotlib warns of each glyph that it lacks.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

Y = np.arange(60) % 2
CURVE = rw.roc(Y, np.random.default_rng(0).random(60) * 0.7 + 0.3 * Y)
NAME = "髙値 β₂ µg/mL ①"
LONG = "_a long name, in $ per $100, " * 5 + "2024"


def saved(ax, **options):
    file = io.BytesIO()
    ax.figure.savefig(file, **options)
    file.seek(0)
    return file


@pytest.mark.parametrize("name", plot.__all__)
@pytest.mark.parametrize(("lang", "text"), [("ja", NAME), ("en", LONG)], ids=["ja", "long"])
def test_every_glyph_exists_and_nothing_runs_off_the_page(name, lang, text):
    data, options = ({text: CURVE}, {}) if name == "forest" else (CURVE, {"name": text})
    if name == "auc_by_time":
        times, status = np.arange(1, 61), np.arange(60) % 3 > 0
        data, options = rw.survival_roc(times, status, {text: times % 7}, horizons=30), {}
    ax = getattr(plot, name)(data, lang=lang, title=text, **options)
    grey = np.asarray(Image.open(saved(ax, format="png", dpi=200)).convert("L"))
    assert grey[[0, -1]].min() == grey[:, [0, -1]].min() == 255


def test_the_default_png_is_a_square_column_at_600_dpi():
    image = Image.open(saved(CURVE.plot(), format="png"))
    assert image.size == (2100, 2100)
    assert image.info["dpi"] == pytest.approx((600, 600), abs=0.01)


def test_tiff_is_compressed_rgb(tmp_path):
    CURVE.plot().figure.savefig(tmp_path / "figure.TIF", dpi=300)
    with Image.open(tmp_path / "figure.TIF") as image:
        found = image.mode, image.info["compression"], image.info["dpi"]
    assert found == ("RGB", "tiff_lzw", (300, 300))


def test_pdf_embeds_truetype_fonts():
    pdf = saved(CURVE.plot(name=NAME, lang="ja"), format="pdf").read()
    assert b"/Type3" not in pdf
    assert b"IPAexGothic" in pdf
    assert pdf.count(b"/FontFile2") == pdf.count(b"/Type /FontDescriptor") >= 2


def test_a_page_of_a_longer_pdf_is_drawn_in_the_font_type_of_that_file():
    def pdf(save):
        file = io.BytesIO()
        with PdfPages(file, metadata={"CreationDate": None}) as pages:
            save(CURVE.plot().figure, pages, format="pdf", dpi=72)
        return file.getvalue()

    assert pdf(lambda figure, *args, **rest: figure.savefig(*args, **rest)) == pdf(Figure.savefig)


@pytest.mark.parametrize("name", ["_private", "$x^$ and \\$", "<b>&"])
def test_a_name_stays_text(name):
    with pyplot.rc_context({"svg.fonttype": "none"}):
        svg = saved(plot.roc({name: CURVE}), format="svg").read().decode()
    texts = [text.lstrip("\u200b") for text in re.findall(r">([^<]*)</text>", svg)]
    assert name.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") in texts


def test_the_legend_leaves_the_plot_when_a_curve_would_cross_it():
    good, reversed_ = CURVE.plot(), rw.roc(Y, -Y + np.arange(60) / 40).plot(cutoff=0, band=True)
    for ax, is_inside in ((good, True), (plot.roc({"a": CURVE}, reversed_), False)):
        assert ax.get_legend().get_window_extent().overlaps(ax.bbox) == is_inside


def test_plots_fit_a_constrained_layout():
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
    plot.histogram(CURVE, left, cutoff=0.5)
    plot.forest({NAME: CURVE}, right)
    figure.draw_without_rendering()
    assert min(left.bbox.width, right.bbox.width) > figure.bbox.width / 5


def test_a_figure_pickles():
    figure = pickle.loads(pickle.dumps(plot.histogram(CURVE).figure))
    assert figure.axes[0].get_xlabel() == "Score"


def test_settings_are_unchanged_and_a_study_needs_no_display(tmp_path):
    script = """
import sys, matplotlib, rocwise as rw
before = dict(matplotlib.rcParams)
with open("in.csv", "w") as file:
    file.write("y,s\\n1,3\\n0,2\\n1,1\\n0,0\\n")
rw.analyze("in.csv", truth="y", scores="s", lang="ja").save("out.pdf")
assert dict(matplotlib.rcParams) == before
assert not {"matplotlib.pyplot", "matplotlib_fontja"} & set(sys.modules)
"""
    environment = os.environ | {"MPLBACKEND": "TkAgg", "DISPLAY": ""}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
