"""Choosing rows by conditions."""

import datetime as dt
import operator

import numpy as np
import polars as pl
import pytest

import rocwise as rw

SIGNS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
RNG = np.random.default_rng(5)
FRAME = pl.DataFrame(
    {
        "y": RNG.integers(0, 2, 200),
        "s": RNG.normal(size=200).round(2),
        "age": RNG.integers(58, 63, 200),
        "dose": RNG.integers(1, 5, 200) / 10,
        "day": [dt.date(2024, 1, day) for day in RNG.integers(1, 6, 200)],
        "site": RNG.choice(["a", "b", "c"], 200),
    }
)


def study(source, **options):
    return rw.analyze(source, truth="y", **{"scores": "s", "resamples": 0} | options)


@pytest.fixture(scope="module", params=["frame", "float32", "csv", "commas", "xlsx"])
def source(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("where") / f"table.{request.param}"
    if request.param in ("frame", "float32"):
        return FRAME if request.param == "frame" else FRAME.cast({"dose": pl.Float32})
    if request.param == "xlsx":
        FRAME.write_excel(path)
    else:
        FRAME.write_csv(
            path, **{"separator": ";", "decimal_comma": True} if request.param == "commas" else {}
        )
    return path


@pytest.mark.parametrize("sign", SIGNS)
def test_a_condition_gives_the_study_of_those_rows_alone(source, sign):
    for column, value in {"age": 60, "dose": 0.3, "day": dt.date(2024, 1, 3)}.items():
        is_met = getattr(operator, SIGNS[sign])(FRAME[column], value)
        found, alone = study(source, where=f"{column} {sign} {value}"), study(FRAME.filter(is_met))
        assert found[0].auc == alone[0].auc
        (left_out,) = found.rows.left_out
        assert (left_out.reason, left_out.column, found.rows.read) == ("unmet", column, 200)
        assert (left_out.rows - found.origin.first_row).tolist() == (~is_met).arg_true().to_list()


def test_conditions_all_hold_but_values_of_one_column_are_alternatives():
    found = study(FRAME, where=["site=A", "age>58", "age≤61", "site==c"])
    n = len(FRAME.filter(pl.col("site") != "b", pl.col("age").is_between(59, 61)))
    assert found.rows.used == n
    assert study(FRAME, where={"site": ["a", "c"], "age": range(59, 62)}).rows.used == n
    assert "restricted to rows with site = A or c and age > 58 and age ≤ 61." in found.methods()
    assert f"and {n} were analysed" in found.methods()
    assert found.to_dict()["where"][0] == {"column": "site", "sign": "=", "values": ["A", "c"]}


UNTIDY = """y,s,arm,flag,crp,age>65
1,4,A,,<0.05,yes
0,1,A,,0.5,yes
1,3,A,x,2,no
0,,A,,>100,yes
maybe,pending,B,,1,no
0,999,B,,1,no
1,2,,,1,no
"""


def test_faults_in_the_other_rows_do_not_matter_and_are_not_counted(saved):
    found = study(saved(UNTIDY), where="arm=A")
    assert found.exclusions == {("unmet", "arm"): 2, ("missing", "arm"): 1, ("missing", "s"): 1}
    assert study(saved(UNTIDY), where="arm!=B").exclusions == found.exclusions


@pytest.mark.parametrize(
    ("where", "used"),
    [("flag=", 2), ("crp<1", 2), ("crp<=50", 3), ('"age>65"=yes', 2), ({"age>65": "yes"}, 2)],
)
def test_empty_cells_limits_and_names_that_hold_a_sign(saved, where, used):
    path = saved("".join(UNTIDY.splitlines(True)[:5]))
    assert study(path, where=where).rows.used == used


def test_a_code_for_a_missing_value_does_not_meet_a_condition_unasked(saved):
    path = saved("y,s,age\n1,4,40\n0,1,50\n1,3,999\n0,2,17\n")
    with pytest.raises(rw.InputError, match='Column "age" holds 999 in row 4'):
        study(path, where="age>=18")
    assert study(path, where="age>=18", missing=999).rows.used == 2


def test_grades_are_compared_by_their_order():
    found = study(FRAME, where="site>=a", order="site=c,a,b")
    assert found.rows.used == (FRAME["site"] != "c").sum()


def test_a_class_may_name_a_label_that_the_chosen_rows_lack():
    table = {"y": [*"nmnmns"], "s": [1, 2, 3, 4, 5, 6], "site": [*"aaaabb"]}
    assert study(table, where="site=a", positive=["m", "s"])[0].auc.value == 0.75
    assert study(table, where="y!=s", positive="m").rows.used == 5


def test_a_column_that_must_equal_something_is_no_score():
    assert [s.name for s in study(FRAME, scores=None, where=["age=60", "dose>0.1"]).scores] == [
        "s",
        "dose",
    ]


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("arm", "Give a column, one of"),
        ("crp>", "Give a column, one of"),
        ("arms=A", 'no column "arms"'),
        ("arm!=C", 'does not hold where "C"'),
        ("arm>A", "If they are grades"),
        ("crp>high", 'cannot compare column "crp" with "high"'),
        ("crp>1,000", "with a point for its decimal mark"),
        ("crp>0.01", '"<0.05" in row 2, which could lie on either side of 0.01'),
        ("flag=x", r'Only one class, "1", is left.*flag" is empty in 6. Change where'),
        (["arm=A", "arm!=A"], "Nothing is left"),
    ],
)
def test_a_condition_that_does_not_fit_is_refused(saved, where, said):
    with pytest.raises(rw.InputError, match=said):
        study(saved(UNTIDY), where=where)


@pytest.mark.parametrize("who", ["Ｐ17 ", "17.0"])
def test_one_of_many_identifiers_is_found_however_it_is_spelt(who):
    names = [f"q{at}" for at in range(12_000)]
    names[3], names[5], names[8] = who, "N/A", "P17" if who[0] == "Ｐ" else "17"
    table = {"y": [0, 1] * 6_000, "s": [*range(12_000)], "who": names}
    found = study(table, where=f"who!={names[8].lower()}")
    left_out = {each.reason: each.rows.tolist() for each in found.rows.left_out}
    assert left_out == {"unmet": [4, 9], "missing": [6]}
    with pytest.raises(rw.InputError, match='does not hold where "q99999"'):
        study(table, where="who=q99999")
