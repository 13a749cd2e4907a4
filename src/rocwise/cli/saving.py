"""The files that a study is asked to write."""

from pathlib import Path
from typing import Any, NamedTuple, Self

from rocwise.checks import check_choice, clash, needs
from rocwise.cli import streams
from rocwise.cli.parsing import Options
from rocwise.errors import InputError
from rocwise.message import Argument, Lang, Message
from rocwise.output.files import check_output
from rocwise.study.figures.kinds import check_kind
from rocwise.study.paper.units import UNITS
from rocwise.study.parts.on_dask import beyond_dask
from rocwise.study.present.outputs import KEYWORDS, REPORTS, save_table
from rocwise.study.results import Analysis
from rocwise.study.work import input_files

WROTE = Message("Wrote {path}")
_FIGURES = Message("{@plot} or {@report:paper.docx}")


class Outputs(NamedTuple):
    report: str | None
    table: str | None
    plot: str | None
    plot_kind: Any
    log_fpr: bool | None
    unit: str | None

    @classmethod
    def take_from(cls, options: Options) -> Self:
        return cls(*(options.pop(name, None) for name in cls._fields))

    @property
    def paths(self) -> list[str]:
        table = None if self.table == "-" else self.table
        return [path for path in (self.plot, self.report, table) if path is not None]

    @property
    def _form(self) -> str:
        return Path(self.report or "").suffix.lower()

    def check(self, source: str, form: str | None, options: Options) -> None:
        """Refuse now whatever would otherwise fail after the work is done."""
        if self.plot is not None:
            from rocwise.output.figures.kinds import check_figure

            check_figure(self.plot)
        elif self._form != ".docx" and (self.plot_kind is not None or self.log_fpr):
            raise needs("log_fpr" if self.log_fpr else "plot_kind", _FIGURES)
        if self.plot_kind is not None:
            check_kind(self.plot_kind, options)
        if self.unit is not None:
            check_choice("unit", self.unit, tuple(UNITS))
            if self.plot is None and self._form not in KEYWORDS:
                raise needs("unit", Message("{@report:paper.docx}"))
        if self.table == "-" and form is not None:
            raise clash(Message("{@table:-}"), form)
        if self.table is not None and options.get("engine") == "dask":
            raise beyond_dask(Argument("table"))
        if "strict" in options and "thresholds" not in options and self.table is None:
            raise needs("strict", Message("{@thresholds} or {@table}"))
        check_paths(self.paths, source)
        if self.table is not None and Path(self.table).suffix.lower() not in ("", ".csv", ".txt"):
            raise InputError(
                "{@table} is {path}, but it writes CSV. End it in .csv.", path=self.table
            )
        if self.report is not None and self._form not in REPORTS:
            raise InputError(
                "{@report} is {path}. End it in .html, .docx, .xlsx, .md, .txt or .json.",
                path=self.report,
            )

    def write(self, analysis: Analysis) -> None:
        asked = {"kind": self.plot_kind, "log_fpr": self.log_fpr, "unit": self.unit}
        given: dict[str, Any] = {name: value for name, value in asked.items() if value}
        # Figures are first, since only they can still be refused for what the data hold.
        if self.plot is not None:
            analysis.save(self.plot, **given)
        if self.report is not None:
            taken = given.keys() & KEYWORDS.get(self._form, ())
            analysis.save(self.report, **{name: given[name] for name in taken})
        if self.table is not None and self.table != "-":
            save_table(analysis, self.table)

    def announce(self, lang: Lang) -> None:
        for path in self.paths:
            streams.tell(WROTE(lang, path=path))


def check_paths(paths: list[str], source: str | None) -> None:
    """No output may be the input, even one that the shell opened, or another output."""
    if not paths:
        return
    inputs = (Path("/dev/stdin"),) if source == "-" else input_files(source)
    targets = [check_output(path, inputs).resolve() for path in paths]
    if len(set(targets)) < len(targets):
        raise InputError("Two outputs have the same name. Give each its own.")
