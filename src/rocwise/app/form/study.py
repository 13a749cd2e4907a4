"""A study's form: its table, its classes and markers, and from them the arguments of `analyze`."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from rocwise.app.form import prefill, wording
from rocwise.app.form.base import Form
from rocwise.app.form.controls import Choices, Known, Offer
from rocwise.app.form.layout import CLASSES, Layout
from rocwise.app.form.previews import Sketch, sketches
from rocwise.message import Label, Lang, Message
from rocwise.study.listing.advice import numeric
from rocwise.study.parts.shapes import KINDS
from rocwise.tables import ColumnProfile, phrases
from rocwise.tables.formats.opening import Piped
from rocwise.tables.survey import Glance, glance
from rocwise.tables.wanted import Options

T = TypeVar("T")

DIRECTION = "direction:"
# What decides which rows are in each class, besides the reading and the shape.
_ABOUT_CLASSES = (*CLASSES, "where", "weight", "weight_kind")


class Marker(NamedTuple):
    """A column that may be ticked. It then makes one score, or in a long table several."""

    column: str
    is_chosen: bool
    scores: Sequence[Sketch] = ()


class StudyForm(Form):
    """Making one reads the table and sketches the markers, but runs no study.

    Attributes:
        table: The first file as it was read, unless it could not be.
        markers, other_markers: The columns of numbers and those that are ticked; and the rest.
        remembered: What this form read from the files, which the next may use again.
    """

    def __init__(
        self,
        layout: Layout,
        files: Sequence[Piped],
        choices: Choices | None,
        lang: Lang,
        remembered: dict[object, Any],
    ) -> None:
        super().__init__(layout.options, wording.STUDY, dict(choices or {}), lang)
        self.layout, self.files = layout, files
        self._earlier, self.remembered = remembered, dict[object, Any]()
        self.markers: list[Marker] = []
        self.other_markers: list[Marker] = []
        self.table = self._read()
        if self.table is not None:
            self._follow_table(self.table, is_new=choices is None)
        self.shape = self.chosen("shape", layout.shapes)
        self.rule = self.chosen("rule", layout.rules)
        self._supplied = KINDS[self.shape.key][1] if self.shape.key in KINDS else ()
        if self.table is not None:
            self._take_study(self.table)
        self.known = self._known()

    @property
    def arguments(self) -> dict[str, Any] | None:
        """Those of `analyze`, once everything is chosen."""
        return None if self.error or self.to_do else self._source | self.options

    @property
    def _source(self) -> dict[str, Any]:
        """A workbook is slow to parse, so its sheet is kept as it was read."""
        table = self.table
        source = table.grid if table and table.grid.origin.sheet is not None else self.files[0]
        return {"source": None if "source" in self._supplied else source, "lang": self.lang}

    def is_used(self, key: str) -> bool:
        return key in self.choices.get("use", ())

    def direction(self, score: str) -> str:
        return own if (own := self.first(DIRECTION + score)) in ("higher", "lower") else ""

    def label(self, name: str) -> Label:
        """A design's first control is hidden until its box is ticked, so the box stands for it."""
        for branch in (*self.layout.designs, *self.layout.rare_designs):
            if branch.key == name and not self.is_used(name):
                return Label(wording.QUOTED(self.lang, label=branch.title))
        return super().label(name)

    def kept(self) -> list[tuple[str, str]]:
        """The choices that have no control just now, and must come back with the next form."""
        shown = {DIRECTION + name for name in self.scores}
        has_list = self.table is not None and self.shape.key != "columns"
        kinds = (DIRECTION, "seen.") if has_list else (DIRECTION, "seen.", "scores")
        names = (name for name in self.choices if name.startswith(kinds) and name not in shown)
        return [(name, value) for name in names for value in self.choices[name]]

    def _once(self, work: Callable[..., T], **arguments: Any) -> T:
        key = (work, *sorted((arguments | {"source": None}).items()))
        found: T = self._earlier[key] if key in self._earlier else work(**arguments)
        self.remembered[key] = found
        return found

    def _read(self) -> Glance | None:
        self.take(self.layout.reading)
        try:
            return self._once(_glance, source=self.files[0], lang=self.lang, **self.options)
        except Exception as error:
            self.refuse(error, "file")
            return None

    def _follow_table(self, table: Glance, *, is_new: bool) -> None:
        """Suggest afresh where other columns, or another truth, have left choices meaningless."""
        columns = {each.name: each for each in table.profile.columns}
        seen = hashlib.sha256(repr([*columns]).encode()).hexdigest()[:16]
        is_other = self.first("seen.columns") not in ("", seen)
        # Once a direction is confirmed there is work to lose, and a wrong header is soon mended.
        has_work = any(name.startswith(DIRECTION) for name in self.choices)
        if is_new or (is_other and not has_work and self.first("truth") not in columns):
            kept = {
                name: self.choices[name] for name in self.layout.reading if name in self.choices
            }
            self.choices = kept | prefill.suggested(table, self.layout, len(self.files))
        elif "seen.truth" in self.choices and self.first("seen.truth") != self.first("truth"):
            self.choices |= prefill.classes_of(columns.get(self.first("truth")))
            if self.first("seen.truth") == self.first("seen.guess.truth") and not self.first(
                "horizon"
            ):
                # Follow-up was suggested for the other outcome.
                self.choices["use"] = [e for e in self.choices.get("use", ()) if e != "time"]
        self.choices |= {"seen.columns": [seen], "seen.truth": [self.first("truth")]}
        # The listing numbers the columns of a table that has no header, and so must the study.
        if table.profile.lacks_header:
            self.options["no_header"] = True
        self.advice = prefill.doubts(columns.get(self.first("truth")), self.choices)

    def _take_study(self, table: Glance) -> None:
        layout = self.layout
        self.take_branch(self.shape, self.files)
        if "truth" not in self._supplied:
            self.take(self._class_controls(table))
            if "truth" not in self.options:
                self.ask("truth")
        self.take(["order", *(name for names in layout.rest.values() for name in names)])
        for branch in (*layout.designs, *layout.rare_designs):
            if self.is_used(branch.key):
                self.take_branch(branch, self.files)
        self.take_branch(self.rule)
        self._take_markers(table)
        if len(self.scores) > 2 or self.first("reference"):
            self.take(["reference"])

    def _class_controls(self, table: Glance) -> list[str]:
        """Of two labels the other is negative, so there is nothing more to ask."""
        truth = [each for each in table.profile.columns if each.name == self.first("truth")]
        if self.is_used("multiclass") or not self.first("truth"):
            return ["truth"]
        is_pair = table.profile.is_complete and any(each.distinct <= 2 for each in truth)
        return [n for at, n in enumerate(CLASSES) if at < 2 or not is_pair or self.first(n)]

    @property
    def scores(self) -> list[str]:
        return [each.name for marker in self.markers for each in marker.scores]

    def _take_markers(self, table: Glance) -> None:
        self.active.append("scores")
        is_one_score = self.shape.key == "columns"
        chosen = [] if is_one_score else [*filter(None, self.choices.get("scores", ()))]
        chosen = [*dict.fromkeys(each for each in chosen if each != self.options.get("truth"))]
        if chosen:
            self.options["scores"] = tuple(chosen)
        elif "scores" not in self._supplied:
            self.ask("scores", wording.TICK)
        columns = [] if is_one_score else table.profile.columns
        likely = {*chosen, *(each.name for each in numeric(table.profile))}
        names = [each.name for each in columns if each.name != self.options.get("truth")]
        sketched, failure = self._sketches(chosen or ([""] if "scores" in self._supplied else []))
        for name in dict.fromkeys([*names, *chosen]):
            marker = Marker(name, name in chosen, sketched.get(name, ()))
            (self.markers if name in likely else self.other_markers).append(marker)
        if "" in sketched:
            self.markers.append(Marker("", True, sketched[""]))
        if lower := [name for name in self.scores if self.direction(name) == "lower"]:
            self.options["lower"] = tuple(lower)
        if not all(map(self.direction, self.scores)):
            self.ask("scores", wording.CONFIRM)
        # Once all is chosen, the study has the last word: it may take what a sketch cannot.
        if failure and (self.to_do or not self.scores):
            self.refuse(failure, "scores")

    def _sketches(self, columns: list[str]) -> tuple[dict[str, Sequence[Sketch]], Exception | None]:
        """Each column's scores, and the first reason that some have no picture."""
        if "multiclass" in self.options:
            return {}, None
        needed = (*self.layout.reading, *self.shape.options, *_ABOUT_CLASSES)
        shared = self._source | {n: self.options[n] for n in needed if n in self.options}
        found: dict[str, Sequence[Sketch]] = {n: [Sketch(n)] if n else [] for n in columns}
        failure = None
        for name in [] if self.wants_attention([*needed, "order"]) else columns:
            others = {phrases.phrase(each, "") for each in columns if each != name}
            order = (e for e in self.options.get("order", ()) if not e.startswith((*others,)))
            own = {"scores": name or None, "order": tuple(order)}
            try:
                found[name] = self._once(sketches, **shared, **own)
            except Exception as error:
                failure = failure or error
        return found, failure

    def _known(self) -> Known:
        files = [each.name for each in self.files]
        special = {name: Offer(values, False) for name, values in wording.ANSWERS.items()}
        special["cutoff"] = Offer(wording.CRITERIA)
        if self.table is None:
            return Known(files=files, special=special)
        profile = self.table.profile
        columns = {each.name: _values(each, profile.is_complete) for each in profile.columns}
        truth = columns.get(self.first("truth"), Offer())
        special |= dict.fromkeys(("positive", "negative", "competing", "classes"), truth)
        special |= dict.fromkeys(("reference", "per_horizon"), Offer.of(self.scores))
        # Counts may stand in rows, which are named in the first column.
        counted = [*columns, *next(iter(columns.values())).values]
        special |= dict.fromkeys(KINDS["counts"][0], Offer.of(counted, is_open=True))
        special |= {
            "": Offer.of([*columns], is_open=profile.undescribed > 0),
            "sheet": Offer.of(profile.sheets),
            "model": columns.get(self.first("reader"), Offer()),
        }
        return Known(columns, files, special)


def _glance(source: Piped, **reading: Any) -> Glance:
    return glance(source, Options(**reading))


def _values(column: ColumnProfile, is_complete: bool) -> Offer:
    """Later rows may hold a label that the first do not."""
    counts = dict(column.common) if is_complete else {}
    counted = Message("{label} ({n:,})")
    texts = {n: counted.of(label=n, n=counts[n]) if n in counts else n for n in column.labels}
    return Offer(texts, not (is_complete and texts))
