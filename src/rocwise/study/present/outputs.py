"""A study as text, as a page, and as each kind of file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.message import Lang, Listed
from rocwise.output.files import PathLike, replacing, write_text
from rocwise.output.series import Series
from rocwise.output.terminal import PLAIN, Screen, terminal
from rocwise.output.terminal_plot import sketch
from rocwise.study.paper.units import paper_language
from rocwise.study.present.command import command_line
from rocwise.study.present.outline import outline
from rocwise.study.present.reversal import advice

if TYPE_CHECKING:
    from rocwise.study.results import Analysis


_MOST_OPTIONS = 3


def as_text(analysis: Analysis, lang: Lang, screen: Screen = PLAIN) -> str:
    """The sections for a terminal, with the curves drawn."""
    drawn = sketch(_series(analysis, lang), lang, screen)
    return terminal(outline(analysis, lang), screen, {"data": drawn})


def as_markdown(analysis: Analysis, lang: Lang) -> str:
    from rocwise.output.markdown import markdown

    return markdown(outline(analysis, lang))


def as_report(analysis: Analysis, lang: Lang = "", *, in_notebook: bool = False) -> str:
    from rocwise.output.page.report import notebook_html, report_html

    lang, page = lang or analysis.plan.lang, notebook_html if in_notebook else report_html
    return page(
        _explorer(analysis, lang, full=True), outline(analysis, lang), command_line(analysis)
    )


def as_snippet(analysis: Analysis, lang: Lang) -> str:
    from rocwise.output.page.embed import embed

    mend = advice(analysis.reversals, analysis.plan, lang, _MOST_OPTIONS)
    return embed(_explorer(analysis, lang, full=False)._replace(advice=mend))


def _series(analysis: Analysis, lang: Lang) -> list[Series]:
    return [series for each in analysis.findings for series in each.series(analysis, lang)]


def _explorer(analysis: Analysis, lang: Lang, *, full: bool) -> Any:
    from rocwise.output.page.curve.series import Series as LiveSeries
    from rocwise.output.page.explorer import Explorer

    costs = (analysis.plan.miss_cost or 1, analysis.plan.false_alarm_cost or 1)
    return Explorer([*map(LiveSeries.of, _series(analysis, lang))], lang, full, costs)


_TEXT_FILES = {".html": as_report, ".htm": as_report, ".md": as_markdown, ".txt": as_text}
REPORTS = (*_TEXT_FILES, ".json", ".docx", ".xlsx")
# The keywords that each kind of report takes.
KEYWORDS = {".docx": ("unit", "kind", "log_fpr", "dpi"), ".xlsx": ("unit",)}


def save(analysis: Analysis, path: PathLike, lang: Lang, **figure: Any) -> None:
    """Write the kind of file that the suffix stands for."""
    from rocwise.output.figures.kinds import SUFFIXES

    suffix = Path(path).suffix.lower()
    if suffix in SUFFIXES:
        from rocwise.study.figures.whole import save_analysis

        if "unit" in figure:
            lang = paper_language(analysis, lang, figure.pop("unit"))
        save_analysis(analysis, path, lang=lang, **figure)
    elif suffix not in (*REPORTS, ".csv"):
        known = ", ".join([*REPORTS, ".csv", *SUFFIXES])
        raise InputError(
            "Cannot tell what to write to {path}. End its name with one of {known}.",
            path=path,
            known=known,
        )
    elif unused := [name for name in figure if name not in KEYWORDS.get(suffix, ())]:
        raise InputError(
            "{options} does not apply to {path}. Leave it out.",
            options=Listed(unused),
            path=path,
        )
    elif suffix in KEYWORDS:
        lang = paper_language(analysis, lang, figure.pop("unit", None))
        (_save_word if suffix == ".docx" else _save_workbook)(analysis, path, lang, **figure)
    elif suffix == ".csv":
        save_table(analysis, path)
    elif suffix == ".json":
        _save_json(analysis, path, lang)
    else:
        write_text(path, _TEXT_FILES[suffix](analysis, lang) + "\n", analysis.inputs)


def _save_word(analysis: Analysis, path: PathLike, lang: Lang, **figure: Any) -> None:
    from rocwise.output.office.word import write_word
    from rocwise.study.paper.manuscript import manuscript

    with replacing(path, analysis.inputs) as file:
        write_word(manuscript(analysis, lang, **figure), file)


def _save_workbook(analysis: Analysis, path: PathLike, lang: Lang) -> None:
    from rocwise.output.office.workbook import write_workbook
    from rocwise.study.paper.manuscript import paper_tables

    with replacing(path, analysis.inputs) as file:
        write_workbook(paper_tables(analysis, lang), file, lang)


def _save_json(analysis: Analysis, path: PathLike, lang: Lang) -> None:
    from rocwise.output.strict_json import encoded
    from rocwise.study.present.records import analysis_record

    with replacing(path, analysis.inputs) as file:
        file.writelines(encoded(analysis_record(analysis, lang)))


def save_table(analysis: Analysis, path: PathLike) -> None:
    from rocwise.study.present.threshold_table import threshold_csv

    with replacing(path, analysis.inputs) as file:
        file.writelines(threshold_csv(analysis, for_excel=True))
