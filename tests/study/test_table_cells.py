"""Cells that must be readable apart from the text around them."""

import rocwise as rw


def test_a_rare_prevalence_keeps_its_digits():
    table = {"y": [1, 0, 0], "s": [2, 3, 1], "n": [19, 50_000, 49_981]}
    study = rw.analyze(table, truth="y", scores="s", weight="n", weight_kind="frequency")
    assert "| s | 0.00038 | 0.00019 |" in study.to_markdown()
