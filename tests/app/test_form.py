"""The form derives from the options, gives the command's study, and speaks of its controls."""

import io
import re
import threading

import docx
import fastexcel
import pytest
from oracles import ROOT

import rocwise as rw
from rocwise.app import downloads, pages, studies
from rocwise.app.form import wording
from rocwise.app.form.layout import layout
from rocwise.app.form.planner import PlannerForm
from rocwise.app.form.study import StudyForm
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.study.options import DESIGN, Option
from rocwise.study.part import Part
from rocwise.study.parts import OPTIONS, PARTS
from rocwise.study.present.command import command_line

LAYOUT = layout(PARTS)
CASES, EXAMPLES = ROOT / "tests/data/cases", ROOT / "examples"
CANCER = EXAMPLES / "breast_cancer.csv"
TYPED = {
    "two-columns.csv": "controls,patients\n1,3\n2,5\n4,6\n2.5,\n",
    "counts.csv": "rating,normal,abnormal\n1,33,3\n2,6,2\n3,6,2\n4,11,11\n5,2,33\n",
    "ill.txt": "3.5\n5\n6\n",
    "well.txt": "1.5\n2\n4\n",
    "grades.csv": "outcome,dipstick\n" + "yes,much\nyes,some\nno,some\nno,little\n" * 3,
    "signs.csv": "outcome,x,age>65\n" + "1,4,=a\n1,2,=a\n0,3,=a\n0,1,=a\n1,0,b\n" * 2,
}


@pytest.fixture
def files(tmp_path):
    for name, text in TYPED.items():
        (tmp_path / name).write_text(text)
    for path in (*CASES.iterdir(), *EXAMPLES.glob("*.csv")):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    return tmp_path


class Page:
    """A study as a user has it: the table's suggestions, and then one change after another."""

    def __init__(self, *paths, lang="en", parts=LAYOUT):
        self.study, self.lang, self.layout = studies.Study(""), lang, parts
        for path in paths:
            self.study.add(path.name, path.read_bytes())
        self.form = StudyForm(parts, self.study.files, None, lang, {})

    def choose(self, **changes):
        listed = {n: [each] if isinstance(each, str) else each for n, each in changes.items()}
        choices = self.form.choices | listed | {"changed": [*changes][-1:]}
        self.form = StudyForm(self.layout, self.study.files, choices, self.lang, {})
        return self

    def confirm(self, *lower):
        ways = {name: "lower" if name in lower else "higher" for name in self.form.scores}
        return self.choose(**{f"direction:{name}": way for name, way in ways.items()})

    def run(self):
        """The analysis; or None, with the error in its place."""
        try:
            return self.form.arguments and rw.analyze(**self.form.arguments)
        except InputError as error:
            self.form.refuse(error)

    @property
    def html(self):
        values = {"job": None, "analysis": None, "command": "", "root": "/"}
        return pages.render(
            "study.html", lang=self.lang, study=self.study, form=self.form, **values
        )


def test_every_option_has_one_control_unless_it_works_elsewhere():
    html = Page(CANCER).html
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len({*ids})
    named = {*re.findall(r' name="(\w+)"', html), *re.findall(r'name="use" value="(\w+)"', html)}
    assert OPTIONS.keys() - named == {"engine", "scheduler", "lower", "lang", "tpr", "recall"}
    assert OPTIONS.keys() - LAYOUT.options.keys() == {"engine", "scheduler"}
    assert not re.search(r"--[a-z]", html)


def part(*options):
    return type("New", (Part,), {"options": options, "asked_by": (options[0].name,)})


def test_a_new_part_appears_by_itself():
    new = part(
        Option("gini", DESIGN, "", Message("give each score's Gini coefficient")),
        Option("gini_by", DESIGN, "COL", Message("within these groups"), needs="gini"),
        Option("gini_digits", DESIGN, "K", Message("to so many digits"), int),
    )
    page = Page(CANCER, parts=layout((*PARTS, new))).confirm()
    assert "Give each score&#39;s Gini coefficient" in page.html
    page.choose(gini_by="texture", gini_digits="２")
    assert "gini_by" not in page.form.arguments
    assert re.search(r'name="gini_by".*?<option value="texture" selected', page.html, re.DOTALL)
    given = page.choose(use="gini").form.arguments
    assert (given["gini"], given["gini_by"], given["gini_digits"]) == (True, "texture", 2)


@pytest.mark.parametrize("takes", ["PATH", "URL", "ADDRESS", "DIR", "OUT.csv", "ANYTHING"])
def test_a_new_option_that_could_name_a_place_is_withheld_with_its_part(takes):
    new = part(Option("remote", DESIGN, "", DESIGN), Option("place", DESIGN, takes, DESIGN))
    page = Page(CANCER, parts=layout((*PARTS, new))).confirm()
    page.choose(use="remote", remote="on", place="somewhere")
    assert page.form.arguments.keys().isdisjoint({"remote", "place"})
    assert "remote" not in page.html


def test_a_new_option_for_a_file_takes_only_one_that_was_uploaded():
    new = part(Option("extra", DESIGN, "FILE", DESIGN))
    page = Page(CANCER, parts=layout((*PARTS, new))).confirm()
    assert page.choose(use="extra", extra=str(CANCER)).form.error.control == "extra"
    assert page.choose(extra="0").form.arguments["extra"].content == CANCER.read_bytes()


def test_no_direction_is_chosen_for_the_user(files):
    page = Page(files / "all-reversed.csv")
    assert (page.form.scores, page.form.arguments) == (["weak", "strong"], None)
    assert not re.search(r'type="radio"[^>]*checked', page.html)
    assert page.choose(**{"direction:weak": "higher", "lower": "strong"}).form.arguments is None
    assert page.confirm("strong").form.arguments["lower"] == ("strong",)


@pytest.mark.parametrize(
    ("names", "changes", "line"),
    [
        ("two-columns.csv", {}, "--positive-scores patients --negative-scores controls"),
        ("counts.csv", {}, "--score rating --positive-counts abnormal --negative-counts normal"),
        (
            "ill.txt well.txt",
            {"positive_file": "0", "negative_file": "1"},
            "--positive-file ill.txt --negative-file well.txt",
        ),
        ("long-paired.csv", {}, "--truth y --score p --long model --id id"),
        ("readers.csv", {}, "--truth truth --score rating --reader reader --case case"),
        ("no-header.csv", {}, "--no-header --truth 2 --score 1"),
        ("missing-999.csv", {"missing": "999"}, "--truth outcome --score score --missing 999"),
        ("thousands.tsv", {"decimal": ","}, "--truth outcome --score score --decimal ,"),
        (
            "grades.csv",
            {"order.0": ["little", "some", "much"]},
            "--truth outcome --score dipstick --order dipstick=little,some,much",
        ),
        (
            "signs.csv",
            {"scores": "x", "where": "age>65", "where.0": ["=", "=a"]},
            """--truth outcome --score x --where '"age>65"="=a"'""",
        ),
        (
            "breast_cancer.csv",
            {
                "scores": ["radius", "texture"],
                "use": ["combine", "validate"],
                "validate": "concavity",
                "validate.0": [">=", "0.3"],
                "by": "texture",
            },
            "--truth diagnosis --positive malignant --score radius --score texture --combine "
            "--validate concavity>=0.3",
        ),
        (
            "breast_cancer.csv",
            {"scores": "radius", "rule": "zones", "rule_out": "95%", "sensitivity": "0.5"},
            "--truth diagnosis --positive malignant --score radius --rule-out 0.95",
        ),
    ],
)
def test_choices_give_the_command_s_study(files, command, names, changes, line):
    page = Page(*(files / name for name in names.split())).choose(**changes).confirm()
    assert (page.form.error, page.form.to_do) == (None, [])
    analysis = page.run()
    expected = command(files, line if " " in names else f"{names} {line}")
    assert analysis.to_dict()["scores"] == expected["scores"]
    assert analysis.to_dict() == command(files, command_line(analysis).removeprefix("rocwise "))


def test_several_classes_need_no_direction(files):
    analysis = Page(files / "predicted-class.csv").run()
    assert analysis.multiclass_auc.value == pytest.approx(0.8426, abs=1e-4)


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    ("name", "changes", "control"),
    [
        ("missing-999.csv", {}, "missing"),
        ("thousands.tsv", {}, "decimal"),
        ("breast_cancer.csv", {"header_row": "x"}, "header_row"),
        ("breast_cancer.csv", {"rule": "sensitivity", "sensitivity": "120%"}, "sensitivity"),
        ("breast_cancer.csv", {"weight_kind": "sampling"}, "weight_kind"),
        ("three-labels.csv", {"negative_rest": [], "negative": []}, "negative"),
        ("grades.csv", {"order": []}, "order"),
    ],
)
def test_an_error_names_its_control_and_stands_beside_it(files, name, changes, control, lang):
    page = Page(files / name, lang=lang).confirm().choose(**changes)
    page.run()
    error = page.form.error
    assert error.control == control
    assert wording.STUDY.of(OPTIONS[control])[0](lang) in error.text
    assert not re.search(r"--[a-z]|[a-z]_[a-z]", error.text)
    beside = page.html.partition(f'id="field-{control}"')[2].partition('id="field-')[0]
    assert 'id="error"' in beside
    assert all(page.form.choices[n] == [each] for n, each in changes.items() if each)


def test_another_truth_brings_its_own_classes(files):
    page = Page(EXAMPLES / "sepsis_synthetic.xlsx").choose(truth="性別")
    assert (page.form.options["positive"], "negative" in page.form.options) == (("男",), False)


def test_a_guess_says_so_until_it_is_changed(files):
    page = Page(EXAMPLES / "cohort_synthetic.csv")
    assert "died is only a guess" in page.html
    assert page.choose(positive="transplant").form.advice == {}
    page = Page(files / "two-columns.csv")
    assert [*page.form.advice] == ["shape"]
    assert page.choose(shape="cases").form.advice == {}


def test_a_header_that_looks_like_data_can_be_named(files):
    page = Page(files / "no-header.csv")
    assert "the columns are numbered" in page.html
    assert page.choose(header_row="1").form.table.profile.rows == 7


def test_the_stages_of_an_outcome_share_one_direction(files):
    page = Page(files / "stages.csv")
    truth = page.form.first("truth")
    stages = {"order.0": ["none", "mild", "severe"], "negative": [], "positive": []}
    page.choose(order=truth, negative_rest=[], **stages).confirm()
    assert page.form.scores == [*page.form.options["scores"]]
    assert len(page.run().scores) == 2


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_report_and_the_paper_advise_controls_and_leave_names_alone(tmp_path, lang):
    rows = (f"{at % 2},{at % 7 - 9 * (at % 2)},{at // 2},{at % 9}\n" for at in range(40))
    (path := tmp_path / "t.csv").write_text("ill,--by,patient_id,follow_up\n" + "".join(rows))
    form = Page(path, lang=lang).choose(truth="ill", scores="--by", use=[]).confirm().form
    analysis, html = studies.Job(form.arguments, form.labels).future.result()
    paper = docx.Document(io.BytesIO(downloads.made(analysis, "paper.docx", {}, form.labels)))
    report = re.sub("<[^>]*>", " ", html.partition("<body>")[2].partition('class="command"')[0])
    controls = {
        "en": ["Choose “Lower” under --by.", "“Count events up to”", "followed over time”"],
        "ja": ["--by の「低値」を選んで", "「追跡期間を考慮する」", "「評価する時点」"],
    }
    for text in (report, " ".join(each.text for each in paper.paragraphs[:-1])):
        assert [each for each in controls[lang] if each not in text] == []
        assert {*re.findall(r"--[a-z]+|time=", text)} == {"--by"}


def test_japanese_readings_are_not_pooled(tmp_path):
    rows = (f"{c},{c % 2},{m},{r},{c % 5}\n" for c in range(12) for m in "前後" for r in "甲乙")
    (path := tmp_path / "t.csv").write_text(
        "症例番号,病理診断,読影条件,読影医,確信度\n" + "".join(rows), "utf-8"
    )
    options = Page(path).form.options
    assert [*map(options.get, ("reader", "case", "modality"))] == ["読影医", "症例番号", "読影条件"]


def test_follow_up_that_was_guessed_goes_with_its_outcome():
    page = Page(EXAMPLES / "cohort_synthetic.csv")
    assert "time" not in page.choose(truth="age").form.options


def test_a_workbook_is_parsed_again_only_to_read_it_another_way(monkeypatch):
    page = Page(EXAMPLES / "sepsis_synthetic.xlsx").confirm()
    known = page.run().to_dict()
    monkeypatch.setattr(fastexcel, "read_excel", None)
    again = (LAYOUT, page.study.files, page.form.choices, "en", page.form.remembered)
    assert rw.analyze(**StudyForm(*again).arguments).to_dict() == known
    page.form.choices["missing"] = ["999"]
    assert StudyForm(*again).error is not None


def test_a_horizon_is_asked_for_and_not_assumed():
    form = Page(EXAMPLES / "cohort_synthetic.csv").confirm().form
    assert (form.options["time"], [each.control for each in form.to_do]) == ("months", ["horizon"])


def test_a_file_that_is_no_table_says_so(tmp_path):
    (path := tmp_path / "scan.xlsx").write_bytes(b"PK\x03\x04 broken")
    page = Page(path)
    assert page.form.error.control == "file"
    assert "Cannot read scan.xlsx" in page.html


@pytest.mark.parametrize(
    ("choices", "line"),
    [
        ({"auc": "0.75", "power": "90%", "width": "0.1"}, "--auc 0.75 --power 0.9"),
        (
            {"question": "paired", "auc": "0.85", "baseline_auc": "0.78", "correlation": "0.5"},
            "--auc 0.85 --baseline-auc 0.78 --correlation 0.5",
        ),
        ({"question": "width", "auc": "0.8", "width": "0.1"}, "--auc 0.8 --width 0.1"),
        (
            {"question": "rates", "sensitivity": "0.9", "width": "0.1", "prevalence": "0.2"},
            "--sensitivity 0.9 --width 0.1 --prevalence 0.2",
        ),
        (
            {"question": "at_hand", "n_positive": "30", "n_negative": "120"},
            "--positives 30 --negatives 120",
        ),
    ],
)
def test_the_planner_gives_the_command_s_plan(command, choices, line):
    form = PlannerForm({name: [value] for name, value in choices.items()}, "en")
    assert form.answer.protocol == command(ROOT, f"sample-size {line}")["protocol"]


def test_a_job_that_nobody_wants_stops_and_can_start_again(monkeypatch):
    may_go_on = threading.Event()

    def slow(progress, **_):
        may_go_on.wait()
        progress("scoring", 1, 2)

    monkeypatch.setattr(studies, "analyze", slow)
    monkeypatch.setattr(studies, "as_report", lambda *_: "")
    monkeypatch.setattr(studies, "_PATIENCE_SECONDS", -1)
    study = studies.Study("")
    old, new = study.job({"seed": 1, "lang": "en"}, {}), study.job({"seed": 2, "lang": "en"}, {})
    assert study.job({"seed": 2, "lang": "en"}, {}) is new
    may_go_on.set()
    assert isinstance(old.future.exception(), studies.Abandoned)
    assert new.future.exception() is None
    assert study.job({"seed": 1, "lang": "en"}, {}).future.exception() is None
