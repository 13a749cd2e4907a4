"""Scores stacked in a long table."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw

LINE = "t.csv --truth y --long model --id id"
TABLE = (
    "id,model,y,p,age\n1,old,0,.1,50\n2,old,1,.4,60\n3,old,0,.5,65\n4,old,1,.9,70\n"
    "4,new,1,.7,70\n2,new,1,.8,60\n3,new,0,.3,65\n1,new,0,.2,50\n"
)
AUCS = {"old": 0.75, "new": 1.0}


@pytest.mark.parametrize(
    ("table", "more", "aucs"),
    [
        (TABLE, "--score p", AUCS),
        (TABLE.replace("3,old,0", " 3 ,OLD,").replace("2,new,1", "2,new,1.0"), "--score p", AUCS),
        (f"{TABLE}\nMean,,,0.5,61\n", "--score p", AUCS),
        (TABLE, "--all-scores", AUCS | {"age": 0.75}),
        (TABLE, "--score new", {"new": 1.0}),
        (TABLE, "--score p --lower p", {"old": 0.25, "new": 0.0}),
        (TABLE, "--score p --lower old --rename new=Ours", {"old": 0.25, "Ours": 1.0}),
        (TABLE + "1,odd,1,3,50\n1,odd,1,4,50\n", "--score p --where model!=odd", AUCS),
        (TABLE, "--score p --where age>55", {"old": 0.5, "new": 1.0}),
        (TABLE.replace("new", "age"), "--score p", {"old (p)": 0.75, "age (p)": 1.0}),
    ],
)
def test_each_model_is_a_score(run, table, more, aucs):
    assert run(f"{LINE} {more} --json", t=table).aucs == aucs


def test_several_columns_and_grades(run):
    table = "id,model,y,p,g\n1,a,0,1,lo\n2,a,1,2,lo\n1,b,0,4,lo\n2,b,1,3,hi\n"
    found = run(f"{LINE} --score p --score g --order g=lo,hi --json", t=table)
    assert found.aucs == {"a (p)": 1, "b (p)": 0, "a (g)": 0.5, "b (g)": 1}
    assert "--order g=lo,hi" in found.json["command"]


def test_conditions_choose_the_rows_before_they_are_paired(run):
    head, *rows = TABLE.splitlines()
    other = ["1,old,1,.5,0,train", "9,old,1,.5,0,train"]
    table = "\n".join([f"{head},split", *other, *(f"{row},test" for row in rows), ""])
    assert 'id "1" is repeated' in run(f"{LINE} --score p", t=table).text
    found = run(f"{LINE} --score p --where split=test --json")
    assert (found.aucs, found.json["source"]["shape"]["not_chosen"]) == (AUCS, 2)
    assert found.json["rows"]["left_out"] == [
        {"reason": "unmet", "column": "split", "count": 1, "rows": [3]}
    ]


def test_a_case_may_take_several_columns_to_identify(run):
    visits = {"1": "a,1", "2": "a,2", "3": "b,1", "4": "b,2"}
    head, *rows = TABLE.splitlines()
    table = "\n".join([head.replace("id", "id,visit"), *(visits[r[0]] + r[1:] for r in rows), ""])
    assert 'id "a" is repeated' in run(f"{LINE} --score p", t=table).text
    assert run(f"{LINE} --id visit --score p --json").aucs == AUCS
    found = run(f"{LINE} --id visit --score p", t=table + "c,2,old,1,.3,40\n")
    assert "id/visit c/2 has no entry" in found.text


def test_an_unmatched_identifier_is_named_and_a_blank_score_has_its_own_row(run):
    table = TABLE + "P5,new,1,.7,70\n6,old,0,.2,70\n6,new,0,,70\n"
    found = run(f"{LINE} --score p --json", t=table)
    assert found.aucs == AUCS
    left_out = {each["column"]: each["rows"] for each in found.json["rows"]["left_out"]}
    assert left_out == {"old": [10], "new": [12]}
    assert found.json["source"]["shape"]["unmatched"] == ["P5"]
    assert "missing: P5." in found.json["notes"][0]["text"]
    assert "paired by id" in found.json["methods"]
    own = run(f"{LINE} --score p --per-score --json").json["scores"]
    assert [(each["n_positive"], each["n_negative"]) for each in own] == [(2, 3), (3, 2)]


@pytest.mark.parametrize(
    ("table", "more", "cause"),
    [
        (TABLE + "4,new,1,.7,70\n", "", 'id "4" is repeated where model is "new": rows 6, 10'),
        (TABLE.replace("3,new,0", "3,new,1"), "", 'id "3": it holds "0" in row 4 and "1" in row 8'),
        (TABLE.replace(".8,60", ".8,61"), "--by age", '"age" differs between the rows of id "2"'),
        (TABLE.replace("3,old", ",old"), "", '"id" is empty in row 4'),
        (TABLE.replace("3,old", "NA,old"), "", '"id" is empty in row 4'),
        (TABLE.replace("3,old", "3,"), "", '"model" is empty in row 4'),
        (TABLE.replace(".3,", "abc,"), "", '"abc" in row 8'),
        (TABLE.replace(",new", "x,new"), "", "give --by model"),
        (TABLE.replace(",70", ",999"), "--where age>18", "give --missing 999"),
        (TABLE, "--score neww", 'Did you mean "new"?'),
        (TABLE, "--by model", "can play no other part"),
        (TABLE, "--where model=olde", 'Did you mean "old"?'),
        (TABLE, "--where age>99", "No row of t.csv meets --where"),
        (
            "id,model,y,p\n" + "".join(f"{i},a,{i % 2},1\n{i},b,{i % 2},2\n" for i in range(30))
            .replace("7,a", "7,aa", 1),
            "",
            '"aa" in row 16 is in only 1 row',
        ),
    ],
)  # fmt: skip
def test_rows_that_cannot_be_paired(run, table, more, cause):
    found = run(f"{LINE} --score p {more}", t=table)
    assert (found.code, cause in found.text) == (2, True), found.text


def test_identifiers_that_share_a_hash_stay_apart(run, monkeypatch):
    true = pl.Series.hash
    monkeypatch.setattr(pl.Series, "hash", lambda self, seed: true(self, seed) * seed)
    assert run(f"{LINE} --score p --json", t=TABLE).aucs == AUCS


def test_the_gate_takes_two_of_the_models(run):
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.5
    scores = {
        name: y * gap + rng.normal(size=300) for name, gap in {"a": 1, "b": 2, "c": 0}.items()
    }
    wide = pl.DataFrame({"id": range(300), "y": y, **scores})
    long = wide.unpivot(index=["id", "y"], variable_name="model")
    roles = "--baseline a --candidate b --json"
    clean = run(f"gate t.csv --truth y {roles}", t=wide.write_csv())
    found = run(f"gate {LINE} {roles}", t=long.write_csv())
    assert (found.code, found.json["difference"]) == (0, clean.json["difference"])
    lacking = run(f"gate {LINE} {roles}", t=long.filter(pl.int_range(900) != 310).write_csv())
    assert (lacking.code, lacking.json["source"]["shape"]["unmatched"]) == (3, ["10"])
    timed = long.with_columns(seconds=rng.random(900)).write_csv()
    assert "with --score" in run(f"gate {LINE} {roles}", t=timed).text
    assert run(f"gate {LINE} {roles} --score value").json["difference"] == clean.json["difference"]


def test_the_same_patients_in_groups_are_pointed_to_the_pairing(run):
    said = run("t.csv --truth y --score p --by model", t=TABLE).text
    assert "--long model and --id id in place of --by" in said


def test_a_query_that_shuffles_its_rows_is_run_once_for_all_columns():
    rng = np.random.default_rng(0)
    y = rng.random(200) < 0.5
    wide = pl.DataFrame(
        {"id": range(200), "y": y, "a": y + rng.normal(size=200), "b": rng.random(200)}
    )
    wide = wide.with_columns(w=1 + pl.col("id") % 5, part=pl.col("id") % 3)
    long = wide.unpivot(["a", "b"], index=["id", "y", "w", "part"], variable_name="model")
    query = long.lazy().map_batches(lambda rows: rows.sample(fraction=1, shuffle=True))
    options = {"truth": "y", "weight": "w", "weight_kind": "sampling", "where": "part>0"}
    found = rw.analyze(query, scores="value", long="model", id="id", resamples=0, **options)
    clean = rw.analyze(wide, scores=["a", "b"], resamples=0, **options)
    assert found["a"].auc.value == pytest.approx(clean["a"].auc.value)
