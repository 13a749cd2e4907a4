"""The figures of a whole study quote the study's own numbers."""

import numpy as np
import polars as pl
import pytest
from matplotlib import pyplot

import rocwise as rw
from rocwise.output.figures.kinds import KINDS

RNG = np.random.default_rng(0)
ROWS = np.arange(240)
Y = ROWS % 2
TABLE = pl.DataFrame(
    {
        "y": Y,
        "risk": RNG.random(240) * 0.7 + 0.3 * Y,
        "site": np.where(ROWS % 8 == 0, "controls only", np.where(ROWS < 100, "north", "south")),
        "fold": ROWS % 3,
        "pair": ROWS // 4,
        **{f"m{k}": RNG.normal(size=240) + Y * k for k in range(14)},
    }
)


def study(scores="risk", **options):
    return rw.analyze(TABLE, truth="y", scores=scores, **options)


def legend(ax):
    return "\n".join(text.get_text() for text in ax.get_legend().get_texts())


def quoted(auc):
    return f"AUC {auc.value:.3f} ({auc.confidence_level:.0%} CI {auc.low:.3f} to {auc.high:.3f})"


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_saved_in_the_language_of_the_study(kind, tmp_path):
    with pyplot.rc_context({"svg.fonttype": "none"}):
        study(lang="ja").save(tmp_path / "figure.svg", kind=kind)
    text = (tmp_path / "figure.svg").read_text("utf-8")
    assert "risk" in text
    assert any("\u3040" < letter < "\u9fff" for letter in text)
    assert not pyplot.get_fignums()


def test_the_legend_has_the_interval_and_the_cutoff_that_were_asked_for():
    analysis = study(interval="bootstrap", confidence_level=0.9, cutoff=0.5)
    text = legend(analysis.plot())
    assert quoted(analysis["risk"].auc) in text
    assert "Cut-off ≥ 0.5" in text
    assert "90% simultaneous band" in text


def test_each_group_with_both_classes_has_its_own_auc():
    text = legend(study(by="site").plot()).replace("\u2003", "\n")
    for site in ("north", "south"):
        rows = TABLE.filter(site=site)
        assert f"{site}\n{quoted(rw.roc(rows['y'], rows['risk']).auc_ci())}" in text
    assert "controls" not in text


def test_very_many_groups_become_a_forest_plot():
    assert study(by="pair").plot().get_ylabel() == "60 in order of AUC"


def test_folds_give_their_mean_curve_and_say_when_they_are_pooled():
    analysis = study(fold="fold")
    assert quoted(analysis["risk"].auc) in legend(analysis.plot())
    assert analysis.plot(kind="precision-recall").get_title() == "All folds pooled"
    names = [label.get_text() for label in analysis.plot(kind="forest").get_yticklabels()]
    assert names == ["0", "1", "2", "Mean"]


def test_a_multiclass_study_has_a_curve_for_each_class():
    columns = {name: RNG.normal(size=240) + (code == ROWS % 3) for code, name in enumerate("abc")}
    table = pl.DataFrame({"y": np.array(list("abc"))[ROWS % 3], **columns})
    analysis = rw.analyze(table, truth="y", scores=list("abc"), multiclass=True)
    ax = analysis.plot()
    assert quoted(analysis.multiclass_auc) in ax.get_title()
    assert all(quoted(score.auc) in legend(ax) for score in analysis.scores)


def test_many_scores_are_shared_among_plots_and_any_left_out_are_named_as_such():
    analysis = study([f"m{k}" for k in range(14)])
    assert [len(ax.get_legend().get_texts()) for ax in analysis.plot().figure.axes] == [7, 7]
    first = analysis.plot(kind="confusion")
    assert "The 12 of 14 scores with the highest AUC" in [text.get_text() for text in first.texts]
    shown = {ax.get_xlabel().split()[0] for ax in first.figure.axes}
    assert shown == {f"m{k}" for k in range(2, 14)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pie"}, "kind is 'pie'"),
        ({"kind": "calibration"}, "'m1' does not hold"),
        ({"score": "m9"}, "not analysed"),
        ({"kind": "det", "log_fpr": True}, "for ROC curves"),
    ],
)
def test_a_refused_figure_leaves_the_old_file(tmp_path, options, message):
    (tmp_path / "figure.png").write_text("old")
    with pytest.raises(rw.InputError, match=message):
        study(["risk", "m1"]).save(tmp_path / "figure.png", **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_one_axes_takes_one_plot():
    analysis, (_, ax) = study(["risk", "m1"]), pyplot.subplots()
    with pytest.raises(rw.InputError, match="2 plots"):
        analysis.plot(ax, kind="histogram")
    assert analysis.plot(ax, kind="histogram", score="m1").get_xlabel() == "m1"
