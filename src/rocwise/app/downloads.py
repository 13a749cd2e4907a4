"""The files that a study can give. They are made in memory, under names that are fixed here."""

from collections.abc import Mapping
from typing import Any

from rocwise.app.form.wording import capitalised
from rocwise.app.studies import DRAWING
from rocwise.app.words import EVERY_THRESHOLD
from rocwise.message import Message, Names, Naming
from rocwise.output.figures.kinds import KINDS
from rocwise.output.files import Buffer
from rocwise.study.paper.units import UNITS
from rocwise.study.parts import PARTS
from rocwise.study.results import Analysis

FILES = {
    "paper.docx": Message("Word file"),
    "tables.xlsx": Message("Excel tables"),
    "report.html": Message("Live report"),
    "thresholds.csv": EVERY_THRESHOLD,
    "results.json": Message("JSON"),
}
FIGURES = {f"figure.{suffix}": suffix.upper() for suffix in ("png", "pdf", "svg", "tiff")}
ROWS = {key: capitalised(noun) for key, noun in UNITS.items()}
_KINDS = {
    "roc": Message("ROC curve"),
    "dots": Message("Dot plot"),
    "histogram": Message("Histogram"),
    "rates": Message("Sensitivity and specificity by cut-off"),
    "confusion": Message("2×2 table"),
    "precision-recall": Message("Precision-recall curve"),
    "det": Message("DET curve"),
    "calibration": Message("Calibration"),
    "decision": Message("Decision curve"),
    "forest": Message("Forest plot of the AUCs"),
    "overview": Message("Overview"),
    "flow": Message("Flow of the patients"),
    "panel": Message("The panel's ROC curve"),
    "panel-calibration": Message("The panel's calibration"),
    "adjusted": Message("Adjusted ROC curve"),
    "timeline": Message("AUC by period"),
    "rates-timeline": Message("Sensitivity and specificity by period"),
    "within": Message("AUCs within the sets"),
    "slices": Message("Weak subgroups"),
    "auc-by-time": Message("AUC over follow-up"),
}


def figure_kinds(analysis: Analysis | None) -> dict[str, Message | str]:
    """Those of any study, and those of the parts that ran."""
    ran = PARTS if analysis is None else analysis.findings
    kinds = [*KINDS, *(kind for part in ran for kind in part.plot_kinds)]
    return {kind: _KINDS.get(kind, kind) for kind in kinds}


def made(analysis: Analysis, name: str, asked: Mapping[str, str], labels: Names) -> bytes:
    """One of `FILES` or `FIGURES`. `asked` may hold a `kind` of figure, a `unit` and a `lang`."""
    takes = ("kind", "unit") if name in FIGURES else ("unit",) if name.endswith("x") else ()
    given: dict[str, Any] = {key: asked[key] for key in ("lang", *takes) if asked.get(key)}
    if name == "paper.docx":
        given["lang"] = Naming(given.get("lang", analysis.plan.lang), names=labels)
    with DRAWING:
        analysis.save(buffer := Buffer(name), **given)
    return buffer.file.getvalue()
