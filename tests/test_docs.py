"""The manual's examples run and print what it quotes, and its links lead somewhere.

An output is quoted in an `output` block after a `python` one, in the lines after a command in a
`console` block, or in a comment that starts with a digit, up to any colon or semicolon. A gate's
command ends in a comment that gives its verdict. In prose, options, the bold names of controls and
the phrases of `IN_PROSE` are checked.
"""

import ast
import importlib
import io
import re
import shlex
import shutil

import pytest
from babel.messages.pofile import read_po
from oracles import ROOT

import rocwise as rw
from rocwise.cli import _SUBCOMMANDS, main
from rocwise.cli.parsing import typed
from rocwise.explanation.lessons import LESSONS

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "examples/README.md"])
every_page = pytest.mark.parametrize(
    "page", PAGES, ids=[page.relative_to(ROOT).as_posix() for page in PAGES]
)
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\$ |uv run )rocwise (.*)\n((?:(?!\$ |uv ).*\n)*)", re.MULTILINE)
QUOTING_COMMENT = re.compile(r"  # (\d[^:;]*)")
CATALOGUE = "src/rocwise/locale/ja/LC_MESSAGES/rocwise.po"
EXIT_CODES = {"pass": 0, "regression": 1, "inconclusive": 3}


def assert_quoted(quoted, printed):
    """Each quoted line is there, in that order, however the output was wrapped."""
    rest = f" {' '.join(printed.split())} "
    for line in filter(str.strip, quoted.splitlines()):
        found = re.search(rf"(?<![\w.]){re.escape(' '.join(line.split()))}(?!\w|\.\d)", rest)
        assert found, f"{line!r} is not in:\n{printed}"
        rest = rest[found.end() :]


def run_python(code, namespace, capsys):
    """Run a block as a notebook would, check its comments, and return what it printed."""
    printed = ""
    for statement in ast.parse(code).body:
        value = None
        if isinstance(statement, ast.Expr):
            value = eval(compile(ast.Expression(statement.value), "example", "eval"), namespace)
        else:
            exec(compile(ast.Module([statement], []), "example", "exec"), namespace)
        printed += (out := capsys.readouterr().out)
        if comment := QUOTING_COMMENT.search(code.splitlines()[statement.end_lineno - 1]):
            if isinstance(value, float):
                value = f"{value:.{len(comment[1].partition('.')[2])}f}"
            assert_quoted(comment[1], out or str(value))
    return printed


def run_commands(code, capsys):
    for command, quoted in COMMAND.findall(code.replace("\\\n", " ")):
        words = shlex.split(command.partition(" > ")[0], comments=True)
        if words[0] == "app":  # It serves until it is stopped.
            continue
        verdict = command.rpartition("# ")[2] if words[0] == "gate" else "pass"
        assert verdict in EXIT_CODES, f"End this with its verdict, as in `# pass`: {command}"
        assert main(words) == EXIT_CODES[verdict], command
        assert_quoted(quoted, capsys.readouterr().out)


def run_page(text, capsys):
    namespace, printed = {"__name__": "example"}, ""
    for language, code in FENCE.findall(text):
        if language == "python":
            printed = run_python(code, namespace, capsys)
        elif language == "output":
            assert_quoted(code, printed)
        elif language in ("console", "sh"):
            run_commands(code, capsys)


@pytest.fixture
def among_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")


@every_page
@pytest.mark.usefixtures("among_examples")
def test_examples_run_and_print_what_is_quoted(page, capsys):
    run_page(page.read_text(encoding="utf-8"), capsys)


GATE = "$ rocwise gate examples/breast_cancer.csv --truth diagnosis --positive malignant"


@pytest.mark.parametrize(
    "stale",
    [
        "```python\n11 / 12  # 0.916: rounded down\n```",
        "```python\n20, 39  # 20, 3\n```",
        "```python\nprint('a', 'b')\n```\n```output\nb\na\n```",
        "```console\n$ rocwise --version\nrocwise 0.0.0\n```",
        f"```console\n{GATE} --baseline radius --candidate texture  # pass\n```",
        f"```console\n{GATE} --baseline texture --candidate radius\n```",
    ],
)
@pytest.mark.usefixtures("among_examples")
def test_a_stale_quotation_fails(stale, capsys):
    with pytest.raises(AssertionError):
        run_page(stale, capsys)


def prose_of(page):
    return " ".join(FENCE.sub("", page.read_text(encoding="utf-8")).split())


def least_cases(sensitivity):
    with pytest.raises(rw.InputError) as refusal:
        rw.roc([1, 0], [1, 0]).guarantee(sensitivity=sensitivity)
    return max(map(int, re.findall(r"(?<![\d.])\d+(?![\d%.])", str(refusal.value))))


IN_PROSE = {
    "reference/intervals": lambda: "10 + 10 rows give {0.low:.3f} to {0.high:.0f}".format(
        rw.roc([0] * 10 + [1] * 10, range(20)).auc_ci()
    ),
    "reference/cutoffs": lambda: "{} for a target of 90%, {} for 95% and {} for 99%".format(
        *map(least_cases, (0.9, 0.95, 0.99))
    ),
}


@pytest.mark.parametrize("name", IN_PROSE)
def test_prose_quotes_today_s_numbers(name):
    assert IN_PROSE[name]() in prose_of(ROOT / f"docs/{name}.md")


@pytest.mark.parametrize("name", ["tutorial", "tutorial.ja"])
def test_the_tutorial_s_tables_are_the_explanation_s(name):
    prose, steps = prose_of(ROOT / f"docs/tutorials/{name}.md"), rw.explain(lesson="one-swap").steps
    for rate, counts in (("TPR", steps.tp), ("FPR", steps.fp)):
        assert " | ".join([rate, *(f"{count}/{counts[-1]}" for count in counts)]) in prose
    listed = re.findall(r"\| `([a-z-]+)` \| ([\d.]+)/?(\d*) \|", prose)
    assert {lesson: float(won) / int(pairs or 1) for lesson, won, pairs in listed} == {
        lesson: rw.explain(lesson=lesson).curve.auc for lesson in LESSONS
    }


def test_options_in_prose_exist():
    names = ("analyze", *_SUBCOMMANDS.values())
    commands = [importlib.import_module(f"rocwise.cli.{name}").COMMAND for name in names]
    known = {typed(each).split()[0] for command in commands for each in command.options}
    for page in ROOT.glob("docs/[jtr]*/*.md"):
        spans = re.findall("`(.+?)`", prose_of(page))
        ours = " ".join(each for each in spans if each.startswith(("--", "rocwise ")))
        assert {*re.findall(r"--[a-z][a-z-]*", ours)} - known <= {"--help", "--version"}, page


@pytest.mark.parametrize(
    "page", [each for each in PAGES if each.name.split(".")[0] in ("app", "report", "tutorial")]
)
def test_bold_names_of_controls_are_the_product_s(page):
    catalogue = read_po(io.StringIO((ROOT / CATALOGUE).read_text(encoding="utf-8")))
    labels = {each.string if ".ja" in page.name else each.id for each in catalogue}
    assert {*re.findall(r"\*\*(.+?)\.?\*\*", prose_of(page))} - labels <= {"FPR"}


@every_page
def test_links_lead_to_files_and_headings(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in anchors, target


@pytest.mark.parametrize("name", ["README.md", "README.ja.md"])
def test_the_readme_s_ranges_stand_in_the_evidence(name):
    def ranges(*pages):
        text = " ".join(page.read_text(encoding="utf-8") for page in pages)
        return {*re.findall(r"[\d.]+–[\d.]*\d", text)}

    assert set() < ranges(ROOT / name) <= ranges(*ROOT.glob("docs/evidence/*.md"))


def test_paths_into_the_manual_exist():
    for file in (*PAGES, *ROOT.glob("[bs]*/**/*.py"), *ROOT.glob(".ci/*.py")):
        for path in re.findall(r"(?<![\w/])docs/[\w/.-]+\.\w+", file.read_text(encoding="utf-8")):
            assert (ROOT / path).exists(), (file, path)
