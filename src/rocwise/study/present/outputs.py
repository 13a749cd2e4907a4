"""An analysis as text, and as each kind of file."""

from pathlib import Path
from typing import Any

from rocwise.errors import InputError
from rocwise.message import Lang
from rocwise.output.files import PathLike, replacing, write_text
from rocwise.output.terminal import PLAIN, Screen, terminal
from rocwise.output.terminal_plot import sketch
from rocwise.study.present.outline import outline
from rocwise.study.results import Analysis


def as_text(analysis: Analysis, lang: Lang, screen: Screen = PLAIN) -> str:
    """The sections for a terminal, with the curves drawn."""
    return terminal(
        outline(analysis, lang), screen, {"data": sketch(analysis.scores, lang, screen)}
    )


def as_markdown(analysis: Analysis, lang: Lang) -> str:
    from rocwise.output.markdown import markdown

    return markdown(outline(analysis, lang))


def _as_report(analysis: Analysis, lang: Lang) -> str:
    from rocwise.output.page import report_html

    return report_html(analysis, lang=lang)


TEXT_FILES = {
    ".html": _as_report,
    ".htm": _as_report,
    ".md": as_markdown,
    ".txt": as_text,
    ".json": Analysis.to_json,
}


def save(analysis: Analysis, path: PathLike, lang: Lang, **figure: Any) -> None:
    """Write the kind of file that the suffix stands for."""
    from rocwise.output.figures.kinds import SUFFIXES

    suffix = Path(path).suffix.lower()
    if suffix in SUFFIXES:
        from rocwise.study.present.figure import save_analysis

        save_analysis(analysis, path, lang=lang, **figure)
    elif suffix not in (*TEXT_FILES, ".csv"):
        known = ", ".join([*TEXT_FILES, ".csv", *SUFFIXES])
        raise InputError(f"Cannot tell what to write to {path}. End its name with one of {known}.")
    elif figure:
        raise InputError(f"{', '.join(figure)} is for figures, and {path} is none. Leave it out.")
    elif suffix == ".csv":
        save_table(analysis, path)
    elif suffix == ".json":
        _save_json(analysis, path, lang)
    else:
        write_text(path, TEXT_FILES[suffix](analysis, lang) + "\n", analysis.inputs)


def _save_json(analysis: Analysis, path: PathLike, lang: Lang) -> None:
    from rocwise.output.strict_json import encoded
    from rocwise.study.present.records import analysis_record

    with replacing(path, analysis.inputs) as file:
        file.writelines(encoded(analysis_record(analysis, lang)))


def save_table(analysis: Analysis, path: PathLike) -> None:
    from rocwise.output.threshold_table import threshold_csv

    with replacing(path, analysis.inputs) as file:
        file.writelines(threshold_csv(analysis, for_excel=True))
