"""The figures that a paper needs, read back from their artists and checked by counting."""

import itertools

import numpy as np
import pytest

import rocwise as rw
from rocwise import plot

RNG = np.random.default_rng(0)
Y = np.arange(120) % 3 == 0
TABLE = {
    "y": np.where(Y, "ill", "well"),
    **{name: (RNG.normal(size=120) + 1.5 * Y).round(2) for name in "abc"},
    "gappy": np.where(np.arange(120) < 6, np.nan, RNG.normal(size=120) + Y),
    "site": np.arange(120) % 2,
}


def study(scores, **options):
    return rw.analyze(TABLE, truth="y", positive="ill", scores=scores, resamples=0, **options)


def drawn(ax, gid):
    (line,) = (each for each in ax.lines if each.get_gid() == gid)
    return line.get_xydata().T


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("scores", [TABLE["a"], np.exp(2 * TABLE["a"])], ids=["plain", "skewed"])
def test_each_row_is_a_dot_at_its_own_score(scores, direction):
    ax = plot.dots(rw.roc(Y, scores, direction=direction), cutoff=1.0)
    for side, own in enumerate((scores[~Y], scores[Y])):
        x, y = drawn(ax, f"dots-{side}")
        assert y == pytest.approx(np.sort(own))
        assert np.abs(x - side).max() < 0.5
        assert len({*zip(x, y, strict=True)}) == len(own)
        assert drawn(ax, f"median-{side}")[1] == pytest.approx([np.median(own)] * 2)
    assert ax.lines[-1].get_ydata()[0] == 1


def test_many_rows_are_drawn_as_quantiles_and_said_to_be():
    labels, scores = np.arange(40_000) % 2, RNG.random(40_000)
    ax = plot.dots(rw.roc(labels, scores))
    wanted = np.quantile(scores[labels == 1], (np.arange(500) + 0.5) / 500)
    assert drawn(ax, "dots-1")[1] == pytest.approx(wanted, abs=1e-3)
    assert ax.get_xlabel() == "Dots are quantiles"


def test_scores_beyond_the_axis_stand_apart_under_their_own_values():
    scores = np.r_[1e6, -np.inf, -1e6, RNG.normal(size=597)]
    ax = plot.dots(rw.roc(np.tile(Y, 5), scores))
    ticks = {label.get_text(): label.get_position()[1] for label in ax.get_yticklabels()}
    assert drawn(ax, "dots-1")[1].max() == pytest.approx(ticks["1e+06"])
    (lowest,) = (at for text, at in ticks.items() if text.startswith("< "))
    assert drawn(ax, "dots-0")[1][:2] == pytest.approx([lowest] * 2)


@pytest.mark.parametrize(("rule", "least"), [("1", 1), (">1", 2)])
def test_a_grade_s_dots_stay_on_its_side_of_the_cutoff(rule, least):
    grades = TABLE["a"].round().clip(0, 2)
    ax = rw.analyze({"y": Y, "g": grades}, truth="y", cutoff=rule).plot(kind="dots")
    above = drawn(ax, "dots-0")[1] > ax.lines[-1].get_ydata()[0]
    assert above.sum() == (grades[~Y] >= least).sum()


def test_the_flow_of_one_test_counts_its_results_by_diagnosis():
    ax = study("gappy", cutoff=0.5).plot(kind="flow")
    kept, called = ~np.isnan(TABLE["gappy"]), TABLE["gappy"] >= 0.5
    places = sorted(ax.texts, key=lambda text: np.round(text.get_position()[::-1], 3).tolist())
    ends = [
        f"{name}\nn = {(kept & (called == call) & (TABLE['y'] == name)).sum()}"
        for call, name in itertools.product((True, False), ("ill", "well"))
    ]
    assert [text.get_text() for text in places] == [
        "Patients in the data set\nn = 120",
        "Excluded (n = 6)\n6 patients with no value of gappy",
        "Patients analysed\nn = 114",
        f"Test positive (gappy ≥ 0.5)\nn = {called.sum()}",
        f"Test negative\nn = {114 - called.sum()}",
        *ends,
    ]


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_each_text_of_a_flow_is_inside_a_box_of_its_own(lang):
    table = TABLE | {"プロカルシトニン " * 4: TABLE["a"]}
    scores = ["gappy", [*table][-1], "b"]
    ax = rw.analyze(table, truth="y", positive="ill", scores=scores, lang=lang).plot(kind="flow")
    boxes = [patch.get_window_extent() for patch in ax.patches]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    for text in ax.texts:
        corners = text.get_window_extent().corners()
        assert sum(box.count_contains(corners) == 4 for box in boxes) == 1
    assert all(ax.figure.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_several_plots_have_letters_and_one_has_none():
    def letters(ax):
        return [text.get_text() for text in ax.texts if text.get_fontweight() == "bold"]

    analysis = study([*"abc"])
    assert [letters(ax) for ax in analysis.plot(kind="dots").figure.axes] == [["A"], ["B"], ["C"]]
    assert letters(analysis.plot()) == []


def test_the_legend_gives_the_test_of_just_the_curves_drawn():
    two = rw.compare(Y, {name: TABLE[name] for name in "ab"}).pair("a", "b")
    assert legend(study([*"ab"]).plot())[-1] == f"Difference in AUC: p = {two.pvalue:.3f}"
    three, analysis = rw.compare(Y, {name: TABLE[name] for name in "abc"}), study([*"abc"])
    assert legend(analysis.plot())[-1] == f"Test of equal AUCs: p = {three.overall.pvalue:.3f}"
    assert len(legend(analysis.plot(score=["a", "b"]))) == 2
    by_site = study("a", by="site")
    groups = by_site["a"].group_comparison.pair("0", "1")
    assert legend(by_site.plot())[-1] == f"Difference in AUC: p = {groups.pvalue:.3f}"


def test_the_legend_keeps_clear_of_names_in_the_plot():
    ax = study([*"ab"], rule_in=0.99, rule_out=0.95).plot()
    box = ax.get_legend().get_window_extent()
    assert len(ax.texts) == 4
    assert not any(text.get_window_extent().overlaps(box) for text in ax.texts)


def test_the_legend_of_three_scores_fits_the_empty_corner():
    ax = study([*"abc"]).plot()
    box = ax.get_legend().get_window_extent()
    assert ax.bbox.count_contains(box.corners()) == 4
    curves = [line for line in ax.lines if (line.get_gid() or "").startswith("series")]
    assert not any(box.count_contains(ax.transData.transform(c.get_xydata())) for c in curves)
    assert min(text.get_size() for text in ax.get_legend().get_texts()) >= 6
