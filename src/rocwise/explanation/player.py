"""A walk as a figure with step and play buttons. The reader may reorder a few rows."""

import bisect
import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from markupsafe import Markup

from rocwise.engine.areas import doubled_pairs
from rocwise.explanation import story, words
from rocwise.explanation.grid import Grid, grid_of
from rocwise.explanation.walk import Row, Step, Walk, move_of
from rocwise.message import Lang, sentences
from rocwise.output import formats, terms
from rocwise.output.cells import clipped, printable, width
from rocwise.output.page.curve.stops import cell_text, counts_at, one_cell, packed
from rocwise.output.page.snippet import data_uri
from rocwise.output.page.templating import render

STYLES, SCRIPTS = "base plot player", "figure drag player reorder"

_MOST_CHIPS, _CHIPS_OF_MANY, _LONGEST_CHIP, _LONGEST_NAME = 20, 10, 24, 120


class Chip(NamedTuple):
    """A row in the strip above the plot, and the step from which it is called positive."""

    score: str
    is_positive: bool
    step: int
    point: int


@dataclass(frozen=True)
class Player:
    """A walk's figure. A course `shows` the table alone, then adds the curve, then the area."""

    walk: Walk
    lang: Lang
    shows: Literal["table", "curve", "area"] = "area"
    start: int = 0
    title: str = ""

    def html(self, *, fallback: bool = False) -> Markup:
        """The figure. With `fallback`, a viewer that runs no script shows the still image."""
        poster = data_uri(self.poster()) if fallback else ""
        return render("player.html", player=self, said=words, poster=poster, lang=self.lang)

    def poster(self) -> str:
        area = story.area(self.walk)
        pairs = words.OUT_OF(self.lang, **area)
        return render("player.svg", grid=self.grid, auc=area["auc"], pairs=pairs, lang=self.lang)

    @cached_property
    def grid(self) -> Grid:
        return grid_of(self.walk)

    @cached_property
    def chips(self) -> list[Chip | None]:
        """None stands for the middle of a long list."""
        is_short = sum(self.walk.tally.class_sizes) <= _MOST_CHIPS
        rows = self.walk.rows(_MOST_CHIPS if is_short else _CHIPS_OF_MANY)
        return [None if row is None else self._chip(row) for row in rows]

    @property
    def is_movable(self) -> bool:
        """Rows can be moved where every row and every pair is on show."""
        return self.shows == "area" and bool(self.grid.marks) and None not in self.chips

    @cached_property
    def key(self) -> str:
        """How to read the plot."""
        said = [words.DIAGONAL(self.lang)]
        if story.seems_reversed(self.walk):
            said.append(words.MAY_BE_REVERSED(self.lang))
        if self.grid.marks and self.shows == "area":
            said.append(words.CELL_KEY(self.lang))
        if self.grid.stops:
            said.append(story.missed_scores(self.walk, self.lang) or words.RINGS(self.lang))
        return sentences(said, self.lang)

    @cached_property
    def names(self) -> list[str]:
        names = story.class_names(self.walk, self.lang)
        return [printable(clipped(name, _LONGEST_NAME)) for name in names]

    @property
    def heading(self) -> str:
        return clipped(self.walk.title or self.title or terms.ROC_CURVE(self.lang), _LONGEST_NAME)

    @cached_property
    def text(self) -> dict[str, list[str]]:
        """What is said at each step."""
        walk, lang = self.walk, self.lang
        tpr, fpr = map(list, zip(*map(story.fractions, walk.steps), strict=True))
        return {
            "threshold": [one_cell(story.step_title(walk, step, lang)) for step in walk.steps],
            "story": [one_cell(story.step_story(walk, step, lang)) for step in walk.steps],
            "area": self._areas(),
            "tpr": tpr,
            "fpr": fpr,
        }

    def longest(self, name: str) -> str:
        """The text to keep room for, so that nothing jumps from step to step."""
        return max(self.text[name], key=width)

    def lookups(self) -> dict[str, Any]:
        """What the script shows at each step."""
        counts = counts_at(self.walk.tally, np.array([step.point for step in self.walk.steps]))
        positive, negative = self.names
        auc = formats.decimal(self.walk.curve.auc)
        return {
            "facts": {"positive": positive, "negative": negative, "sign": "", "auc": auc},
            "start": self.start,
            **packed({**self.text, **cell_text(counts)}, {"x": counts.fpr, "y": counts.tpr}),
            **({"phrases": self._phrases()} if self.is_movable else {}),
        }

    def _chip(self, row: Row) -> Chip:
        step = bisect.bisect_left(self.walk.steps, row.point, key=lambda step: step.point)
        score = clipped(self.walk.label(row.point), _LONGEST_CHIP)
        return Chip(score, row.is_positive, step, row.point)

    def _areas(self) -> list[str]:
        """The pairs under the curve up to each step, and at the last step the AUC."""
        tally, area = self.walk.tally, story.area(self.walk)
        parts = (slice(a.point, b.point + 1) for a, b in itertools.pairwise(self.walk.steps[:-1]))
        added = (doubled_pairs(tally.tp[part], tally.fp[part]) for part in parts)
        so_far = map(story.halves, itertools.accumulate(added, initial=0))
        return [*map(self._so_far, so_far), self._whole(area["won"], area["auc"])]

    def _so_far(self, won: str) -> str:
        return words.SO_FAR(self.lang, won=won, total=self.walk.pairs.total)

    def _whole(self, won: object, auc: object) -> str:
        pairs = words.OUT_OF(self.lang, won=won, total=self.walk.pairs.total)
        return words.WHOLE_AREA(self.lang, pairs=pairs, auc=auc)

    def _phrases(self) -> dict[str, Any]:
        """The words for any order of the rows: `Phrases` in reorder.js, which only counts."""
        steps, halves = self.walk.steps, 2 * self.walk.pairs.total
        return {
            "points": [step.point for step in steps],
            "stories": list(itertools.starmap(self._stories, itertools.pairwise(steps))),
            "aucs": " ".join(formats.decimal(won / halves) for won in range(halves + 1)),
            "soFar": self._so_far("#"),
            "whole": self._whole("#", "#"),
            "moved": sentences([words.MOVED(self.lang, score="#"), "#"], self.lang),
            "same": words.NO_CHANGE(self.lang),
            "restored": words.RESTORED(self.lang),
        }

    def _stories(self, before: Step, step: Step) -> list[str]:
        """A step's story for each number of positives among the rows that it passes."""
        rows, scores = step.up + step.right, step.point - before.point
        possible = (
            step._replace(up=up, right=rows - up, move=move_of(up, rows - up, scores))
            for up in range(rows + 1)
        )
        return [printable(story.step_story(self.walk, each, self.lang)) for each in possible]
