"""Counts by rating."""

import pytest

from rocwise.tables.shapes import counts

LINE = "t.csv --score rating --positive-counts ill --negative-counts well"
DOWN = "rating,well,ill\n1,9,1\n2,3,0\n3,0,7\n"
# Of the 96 pairs, 7 × 12 are in order and 1 × 9 are tied.
AUC = pytest.approx(88.5 / 96)


@pytest.mark.parametrize(
    "table",
    [
        DOWN,
        "rating,well,ill,Total\n1,9,1,10\n2,3,,3\n3,-,7,7\nTotal,12,8,20\n",
        ",well,ill\n3,NA,7\n2,3,NA\n1,9,1\n",
        "rating,1,2,3\nwell,9,3,0\nill,1,0,7\n",
        "Table 2\n\n,1,2,3,合計\nunsure,5,5,5,15\nwell,9,3,0,12\nill,1,0,7,8\nTotal,15,8,12,35\n",
        "truth,1,2,3\nunsure,5,5,5\nill,1,0,7\nwell,9,3,0\n",
        '"1" "2" "3"\n"well" 9 3 0\n"ill" 1 0 7\n',
    ],
)
def test_counts_as_they_are_laid_out(run, table):
    found = run(f"{LINE} --json", t=table)
    assert (found.aucs, found.json["rows"]["read"]) == ({"rating": AUC}, 20)
    assert run(f"{LINE.replace('--score rating', '')} --json").aucs == {"rating": AUC}


@pytest.mark.parametrize(
    "table", ["rating,0,1\n0,9,1\n1,3,0\n2,0,7\n", "rating,0,1,2\n0,9,3,0\n1,1,0,7\n"]
)
def test_classes_that_are_numbered_as_the_ratings_are(run, table):
    line = "t.csv --score rating --positive-counts 1 --negative-counts 0 --json"
    assert run(line, t=table).aucs == {"rating": AUC}


def test_what_is_passed_over_is_named(run):
    across = ",1,2,3,Total\nunsure,5,5,5,15\nwell,9,3,0,12\nill,1,0,7,8\n"
    assert "not used: unsure and Total" in run(LINE, t=across).text
    found = run(f"{LINE} --json", t=f"{DOWN},4,3\n")
    (left_out,) = found.json["rows"]["left_out"]
    assert (found.aucs, left_out["count"], left_out["rows"]) == ({"rating": AUC}, 7, [5])


def test_ratings_in_words_take_their_order_from_the_user(run):
    table = "rating,low,mid,high\nwell,9,3,0\nill,1,0,7\n"
    assert "--order" in run(LINE, t=table).text
    assert run(f"{LINE} --order rating=low,mid,high --json").aucs == {"rating": AUC}


def test_large_counts_become_weights_and_give_the_same_results(run, monkeypatch):
    repeated = run(f"{LINE} --json", t=DOWN).json
    monkeypatch.setattr(counts, "MOST_REPEATED", 19)
    weighted = run(f"{LINE} --json").json
    assert weighted["weight"] == {"column": "count", "kind": "frequency"}
    assert weighted["command"] == repeated["command"]
    for field in ("auc", "n_positive", "n_negative"):
        assert weighted["scores"][0][field] == pytest.approx(repeated["scores"][0][field])
    billions = run(f"{LINE} --json", t="rating,well,ill\n1,9e9,1e9\n2,3e9,0\n3,0,7e9\n")
    assert billions.aucs == {"rating": AUC}


@pytest.mark.parametrize(
    ("table", "more", "cause"),
    [
        *((DOWN.replace("9", cell), "", f'"{cell}" in row 2, which is not a count')
          for cell in ("1.5", "-9", "9 (75%)", "<5", "#REF!")),
        ("rating;well;ill\n1;1.000;1\n2;3;2\n", "", "not a count"),
        ("rating,1,2\nwell,9,x\nill,1,7\n", "", '"x" in row 2'),
        ("rating,well,ill\n1,9,0\n2,3,\n", "", "are all 0"),
        ("rating,1,2\nwell,9,3\nill,1,7\nwell,2,2\n", "", "Rows 2 and 4"),
        (DOWN.replace("well", "healthy"), "", 'no column "well"'),
        (DOWN, "--weight rating --weight-kind frequency", "--weight cannot go with"),
    ],
)  # fmt: skip
def test_counts_that_do_not_fit(run, table, more, cause):
    found = run(f"{LINE} {more}", t=table)
    assert (found.code, cause in found.text) == (2, True), found.text
