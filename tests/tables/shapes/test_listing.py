"""With no options, the command recognises a table's shape and suggests what to run."""

import shlex

import pytest

ROWS = "1,{0},0,.1\n2,{0},1,.4\n3,{0},0,.5\n4,{0},1,.9\n"
COUNTS = "--score rating --positive-counts diseased --negative-counts healthy"


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (
            "Patients,Controls\n6.0,4.1\n7.4,5.2\n5.0,3.8\n,6.3\n",
            "--positive-scores Patients --negative-scores Controls",
        ),
        (
            "id,健常群,患者群\n1,5,9\n2,6,8\n3,4,7\n",
            "--positive-scores 患者群 --negative-scores 健常群",
        ),
        ("4.1,6.0\n5.2,7.4\n3.8,\n", "--no-header --positive-scores 2 --negative-scores 1"),
        ("rating,diseased,healthy\n1,2,24\n2,3,9\n3,5,7\nTotal,10,40\n", COUNTS),
        (",healthy,diseased\n1,24,2\n2,9,3\n3,7,5\n", COUNTS),
        ("rating,1,2,3,4,5\nhealthy,24,9,7,4,1\ndiseased,2,3,5,12,21\n", COUNTS),
        (
            "id,arm,y,p\n" + ROWS.format("a") + ROWS.format("b"),
            "--truth y --score p --long arm --id id",
        ),
        # Numbering that restarts in each group, with other classes, is no pairing.
        (
            "id,arm,y,p\n" + ROWS.format("a") + ROWS.format("b").replace("1,b,0", "1,b,1"),
            "--truth y --score p",
        ),
        (
            "y,at,p\n1,1735690313,.9\n0,1735601028,.2\n1,1735692823,.4\n0,1735650000,.5\n",
            "--truth y --score p",
        ),
        ("is_new,is_fraud,p\n1,1,.9\n1,0,.2\n0,1,.4\n0,0,.5\n", "--truth is_fraud --score p"),
        ("モダリティ,病変,p\nCT,1,.9\nCT,0,.2\nMR,1,.4\nMR,0,.5\n", "--truth 病変 --score p"),
        ("label score\n1 0.9\n0 0.2\n1 0.4\n0 0.5\n", "--truth label --score score"),
        (
            "label,e\nactive,9\ndecoy,8\ninactive,7\ndecoy,5\n",
            "--truth label --positive active --negative-rest --score e",
        ),
        (
            "stage,kPa\nnone,4\nnone,6\nmild,5\nsevere,9\n",
            "--truth stage --positive mild --positive severe --negative none --score kPa",
        ),
        (
            "診断,PCT\n敗血症,9\n非敗血症,1\n判定保留,4\n非敗血症,2\n",
            "--truth 診断 --positive 敗血症 --negative 非敗血症 --score PCT",
        ),
        ("診断,迅速\n陽性,陽性\n陰性,陰性\n陰性,陽性\n陽性,陽性\n", "--truth 診断 --score 迅速"),
        (
            "sex,ill,marker\n" + "".join(f"{'FM'[n % 2]},{n // 6},{n}\n" for n in range(12)),
            "--truth ill --score marker",
        ),
    ],
)
def test_the_suggested_command_runs(run, table, options):
    command = shlex.split(run("t.csv --json", t=table).json["command"])
    assert command == ["rocwise", "t.csv", *options.split()]
    assert run(shlex.join(command[1:])).code == 0


def test_a_list_finds_the_other_class_beside_it(run):
    found = run("impostor.txt --json", genuine="0.9\n0.4\n", impostor="0.1\n0.5\n", notes="x")
    line = "--positive-file genuine.txt --negative-file impostor.txt"
    assert (found.json["command"], found.json["rows"]) == (f"rocwise {line}", 2)
    assert run(f"{line} --json").aucs == {"score": 0.75}
    assert "--positive-file a.txt --negative-file FILE" in run("a.txt", a="1\n2\n").text


def test_a_stack_is_seen_beyond_the_rows_that_are_listed(run):
    rows = (f"{n},{model},{n % 2},{n % 7}.5" for model in "ab" for n in range(30_000))
    found = run("t.csv --json", t="\n".join(["id,model,y,p", *rows, ""])).json
    assert (found["is_complete"], found["command"][-21:]) == (False, " --long model --id id")


@pytest.mark.parametrize(
    ("statuses", "options"),
    [
        ("1 0 1 0 0 1", "--horizon 30"),
        ("0 0 0 0 1 0", "--horizon 50"),
        ("2 0 1 0 0 1", "--positive 1 --negative 0 --competing 2"),
        ("moved alive dead alive alive dead", "--positive dead --negative alive --competing moved"),
    ],
)
def test_follow_up_is_allowed_for(run, statuses, options):
    rows = (f"{10 * at + 10},{status},{at % 4}.5\n" for at, status in enumerate(statuses.split()))
    command = run("t.csv --json", t="".join(["os_days,status,bili\n", *rows])).json["command"]
    assert options in command
    assert run(command.removeprefix("rocwise ") + " --json").json["scores"][0]["name"] == "bili"


def test_an_unclear_truth_is_not_guessed(run):
    table = "sex,smoker,stroke,crp\nF,yes,no,1.5\nM,no,no,2\nF,no,yes,5\n"
    found = run("t.csv --json", t=table).json
    assert found["command"] == "rocwise t.csv --truth COLUMN --score crp"
    assert found["truth_candidates"] == ["smoker", "stroke"]
    assert (
        "not clear which column holds the true classes: it could be smoker or" in run("t.csv").text
    )
    assert "No column looks like" in run("t.csv", t="sex,a,b,c\nF,5,1,4\nM,6,2,5\nF,8,4,6\n").text
    assert "only the likeliest" in run("t.csv", t="stroke,crp\nno,1.5\nno,2\nyes,5\n").text
    assert "likeliest" not in run("t.csv", t="outcome,crp\nno,1.5\nno,2\nyes,5\n").text


@pytest.mark.parametrize(
    "table",
    ["y,rating\n1,high\n0,low\n0,mid\n1,mid\n", "rating,well,ill\nlow,9,1\nmid,3,3\nhigh,1,8\n"],
)
def test_the_order_of_grades_is_left_to_the_user(run, table):
    command = run("t.csv --json", t=table).json["command"].removeprefix("rocwise ")
    assert run(command).code == 2
    assert run(command.replace("LOWEST,...,HIGHEST", "low,mid,high")).code == 0
