"""Cells that must be readable apart from the text around them."""

import rocwise as rw


def test_a_rare_prevalence_keeps_its_digits():
    table = {"y": [1, 0, 0], "s": [2, 3, 1], "n": [19, 50_000, 49_981]}
    study = rw.analyze(table, truth="y", scores="s", weight="n", weight_kind="frequency")
    assert "| s | 0.00038 | 0.00019 |" in study.to_markdown()


def test_the_shared_table_of_many_scores_has_their_cutoffs_and_the_stated_prevalence():
    table = {"y": [1, 1, 0, 0, 0, 1], **{f"s{n}": [9, 8, 7, 2, 1, 3] for n in range(12)}}
    study = rw.analyze(table, truth="y", cutoff=5, prevalence=0.02, resamples=0)
    # PPV = 0.02 × 2/3 / (0.02 × 2/3 + 0.98 × 1/3), and NPV likewise.
    lines = [line for line in study.to_markdown().splitlines() if line.startswith("| s11 |")]
    assert any("| 3.9% (" in line and "| 99.0% (" in line for line in lines)
    assert any(line.startswith("| s11 | ≥ 5 | 2 | 1 | 1 | 2 |") for line in lines)
