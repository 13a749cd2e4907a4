"""`rocwise explain`: build a curve step by step, from a file or in a lesson."""

import dataclasses

from rocwise.cli import streams
from rocwise.cli.parsing import FILE, Command, Options, forms, require, study_options
from rocwise.cli.saving import WROTE, check_paths
from rocwise.engine.thresholds import check_thresholds
from rocwise.errors import InputError
from rocwise.explanation import Course, Explanation, explain, explain_curve
from rocwise.explanation.lesson_list import lesson_list
from rocwise.message import Message
from rocwise.stats.curve import roc
from rocwise.study import typed_numbers as grid
from rocwise.study.options import COLUMNS, OUTPUT, SWEEP, Option
from rocwise.study.parts import OPTIONS
from rocwise.study.plan import make_plan
from rocwise.study.thresholds import decided
from rocwise.study.work import Work
from rocwise.tables.results import spellings_of

_EXAMPLE = "rocwise explain study.csv --truth ill --score crp"
_STEPPING = ("thresholds", "inclusive", "max_steps", "lang")

COMMAND = Command(
    "rocwise explain",
    Message("""usage: rocwise explain FILE --truth COL --score COL [options]
       rocwise explain --lesson NAME [options]
       rocwise explain --report course.html       write the whole course
       rocwise explain       list the lessons"""),
    Message("Sort the rows, move the threshold and count the pairs, one step at a time."),
    [
        FILE,
        *study_options(
            "truth",
            "positive",
            "negative",
            "negative_rest",
            "order",
            "rename",
            "lower",
            "thresholds",
            "strict",
        ),
        OPTIONS["scores"]._replace(help=Message("the score to explain"), repeats=False),
        Option("lesson", COLUMNS, "NAME", Message("a built-in example instead of a file")),
        Option("max_steps", SWEEP, "N", Message("abridge beyond this (25)"), int),
        *forms("markdown", "embed"),
        Option("report", OUTPUT, "OUT.html", Message("write a page with step and play buttons")),
    ],
    [
        f"{_EXAMPLE} --report steps.html",
        "rocwise explain --lesson one-swap --lang ja",
        "rocwise explain --lesson perfect --thresholds 1:0.05:-0.05 --strict",
    ],
)


def run(options: Options) -> int:
    if list(options) == ["lang"]:
        streams.present(lesson_list(options["lang"]), None)
        return 0
    if set(options) == {"lang", "report"}:
        Course(options["lang"]).save(options["report"])
        streams.tell(WROTE(options["lang"], path=options["report"]))
        return 0
    form, report = options.pop("form", None), options.pop("report", None)
    check_paths([] if report is None else [report], options.get("source"))
    options["inclusive"] = not options.pop("strict", False)
    if "thresholds" in options:
        options["thresholds"] = grid.thresholds(options["thresholds"])
    stepping = {name: options.pop(name) for name in _STEPPING if name in options}
    found = (_of_lesson if "lesson" in options else _of_file)(options, stepping)
    if report is not None:
        found.save(report)
    if form == "embed":
        streams.send_text(found.embed())
    else:
        streams.present(found.document(), form)
    if report is not None:
        streams.tell(WROTE(found.lang, path=report))
    return 0


def _of_lesson(options: Options, stepping: Options) -> Explanation:
    if len(options) > 1:
        raise InputError("A lesson has rows of its own. Give --lesson, or a file and its columns.")
    return explain(**options, **stepping)


def _of_file(options: Options, stepping: Options) -> Explanation:
    require(options, _EXAMPLE, "source", "truth", "scores")
    source = options.pop("source")
    plan = make_plan(lang=stepping["lang"], may_ask=True, **options)
    (name,) = plan.scores
    table = Work(source, plan, lambda *_: None).table
    curve = roc(table.is_positive, table.scores[name], direction=plan.direction(name))
    others = sum(len(each.rows) for each in table.rows.left_out if each.reason == "other_label")
    curve = dataclasses.replace(curve, n_omitted=table.rows.read - table.rows.used - others)
    censored = table.censored[name]
    if "thresholds" in stepping:
        given = check_thresholds(stepping["thresholds"], "thresholds")
        stepping["thresholds"], notes = decided(
            given, censored, curve, strict=not stepping["inclusive"]
        )
        for note in notes:
            streams.tell(note(stepping["lang"]))
    spellings = spellings_of(censored, table.grades[name])
    labels = (table.positive, table.negative)
    return explain_curve(
        curve, name=name, labels=labels, spellings=spellings, n_other=others, **stepping
    )
