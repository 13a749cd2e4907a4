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
    from rocwise.output.page.explorer import Explorer
    from rocwise.output.page.series import Series as LiveSeries

    costs = (analysis.plan.miss_cost or 1, analysis.plan.false_alarm_cost or 1)
    return Explorer([*map(LiveSeries.of, _series(analysis, lang))], lang, full, costs)


_TEXT_FILES = {".html": as_report, ".htm": as_report, ".md": as_markdown, ".txt": as_text}
REPORTS = (*_TEXT_FILES, ".json")


def save(analysis: Analysis, path: PathLike, lang: Lang, **figure: Any) -> None:
    """Write the kind of file that the suffix stands for."""
    from rocwise.output.figures.kinds import SUFFIXES

    suffix = Path(path).suffix.lower()
    if suffix in SUFFIXES:
        from rocwise.study.present.figure import save_analysis

        save_analysis(analysis, path, lang=lang, **figure)
    elif suffix not in (*REPORTS, ".csv"):
        known = ", ".join([*REPORTS, ".csv", *SUFFIXES])
        raise InputError(
            "Cannot tell what to write to {path}. End its name with one of {known}.",
            path=path,
            known=known,
        )
    elif figure:
        raise InputError(
            "{options} is for figures, and {path} is none. Leave it out.",
            options=Listed([*figure]),
            path=path,
        )
    elif suffix == ".csv":
        save_table(analysis, path)
    elif suffix == ".json":
        _save_json(analysis, path, lang)
    else:
        write_text(path, _TEXT_FILES[suffix](analysis, lang) + "\n", analysis.inputs)


def _save_json(analysis: Analysis, path: PathLike, lang: Lang) -> None:
    from rocwise.output.strict_json import encoded
    from rocwise.study.present.records import analysis_record

    with replacing(path, analysis.inputs) as file:
        file.writelines(encoded(analysis_record(analysis, lang)))


def save_table(analysis: Analysis, path: PathLike) -> None:
    from rocwise.study.present.threshold_table import threshold_csv

    with replacing(path, analysis.inputs) as file:
        file.writelines(threshold_csv(analysis, for_excel=True))
