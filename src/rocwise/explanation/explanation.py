"""`explain`, and the explanation that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rocwise.checks import check_choice, check_direction, check_lang
from rocwise.engine.arrays import ColumnLike, Direction, NanPolicy
from rocwise.engine.inputs.sample import check_sample
from rocwise.engine.tally import build_tally
from rocwise.errors import InputError
from rocwise.explanation import story, words
from rocwise.explanation.lessons import LESSONS
from rocwise.explanation.walk import Walk, check_walk
from rocwise.message import Lang, Message, sentences
from rocwise.output.document import Block, Document, Paragraph, Section
from rocwise.output.files import PathLike, write_text
from rocwise.output.markdown import markdown
from rocwise.output.terminal import terminal
from rocwise.stats.auc.pairs import Pairs
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Explanation:
    """How a curve is built, made by `explain`. It prints as text, and is live in a notebook.

    `to_markdown`, `to_html`, `embed` and `save` give it in other forms. In a lesson that compares
    two data sets, `curve`, `steps` and `pairs` are the first one's.

    Attributes:
        title: Its heading.
        lang: The language that it is written in.
        curve: The curve that is explained.
        steps: The confusion matrix at every threshold.
        pairs: The pairs that positives win, those that tie, and all pairs.

    >>> explanation = explain(lesson="one-swap")
    >>> explanation.title, explanation.steps.tp.tolist()
    ('One pair in the wrong order', [1, 2, 3, 3, 4, 4, 4])
    """

    title: str
    lang: Lang
    _walks: tuple[Walk, ...]
    _moral: tuple[Block, ...] = ()

    @property
    def curve(self) -> RocCurve:
        """The curve that is explained."""
        return self._walks[0].curve

    @property
    def steps(self) -> Columns:
        """The confusion matrix at every threshold, also where the text leaves some out."""
        walk = self._walks[0]
        return self.curve.sweep(walk.grid, walk.inclusive)

    @property
    def pairs(self) -> Pairs:
        """The pairs that positives win, those that tie, and all pairs."""
        return self._walks[0].pairs

    def document(self) -> Document:
        """The explanation with no layout, for a renderer.

        >>> explain(lesson="ties").document().title
        'Tied scores'
        """
        sections = [self._opening]
        for number in range(len(self._walks)):
            sections += self._sections(number)
        return Document(self.title, sections)

    def to_markdown(self) -> str:
        """The text and tables as Markdown.

        >>> explain(lesson="ties").to_markdown().splitlines()[0]
        '# Tied scores'
        """
        return markdown(self.document())

    def to_html(self) -> str:
        """A page that works offline, with step and play buttons.

        >>> "Tied scores" in explain(lesson="ties").to_html()
        True
        """
        from rocwise.explanation.pages import whole_page

        return whole_page(self.title, self._opening, self._under_figures(), self.lang)

    def embed(self) -> str:
        """One line of HTML, under 60 kB, that holds the figure with its buttons.

        >>> len(explain(lesson="ties").embed().splitlines())
        1
        """
        from rocwise.explanation.pages import figures_alone

        return figures_alone(self.title, list(self._walks), self.lang)

    def save(self, path: PathLike) -> None:
        """Write the explanation to a file, whole or not at all.

        Args:
            path: Its ending chooses a page (.html), Markdown (.md) or plain text (.txt).

        >>> explain(lesson="ties").save("ties.html")  # doctest: +SKIP
        """
        writers = {".html": self.to_html, ".md": self.to_markdown, ".txt": self.__repr__}
        suffix = Path(path).suffix.lower()
        check_choice(Message("The file's ending"), suffix, tuple(writers))
        write_text(path, writers[suffix]() + "\n")

    def _repr_html_(self) -> str:
        from rocwise.explanation.pages import in_notebook

        return in_notebook(self.title, self._opening, self._under_figures(), self.lang)

    def __repr__(self) -> str:
        return terminal(self.document())

    @property
    def _opening(self) -> Section:
        """A lesson defines its words first. Someone who brings data gets the answer first."""
        lead = sentences([story.lead(walk, self.lang) for walk in self._walks], self.lang)
        blocks = [Paragraph(lead, "lead"), Paragraph(words.INTRO(self.lang))]
        return Section("answer", "", blocks[::-1] if self._moral else blocks)

    def _sections(self, number: int) -> list[Section]:
        sections = story.sections(self._walks[number], self.lang)
        if self._moral and number == len(self._walks) - 1:
            sections.append(Section("moral", words.MORAL(self.lang), self._moral))
        return sections

    def _under_figures(self) -> list[tuple[Walk, list[Section]]]:
        """A figure shows each step's matrix itself."""
        return [
            (walk, [each for each in self._sections(number) if each.key != "matrices"])
            for number, walk in enumerate(self._walks)
        ]


def explain(
    y_true: ColumnLike | None = None,
    y_score: ColumnLike | None = None,
    *,
    lesson: str | None = None,
    thresholds: ColumnLike | None = None,
    inclusive: bool = True,
    pos_label: Any = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    lang: Lang = "en",
    max_steps: int = 25,
) -> Explanation:
    """Build the curve step by step: sort the rows, move the threshold, count the pairs.

    Each positive that the threshold passes moves the curve up, and each negative moves it right.
    The area under it is the share of the pairs of a positive and a negative that the positive wins,
    a tie counting one half. Pass rows, or the name of a built-in lesson.

    Args:
        y_true: A label for each row, of two classes.
        y_score: A score for each row.
        lesson: "perfect", "one-swap", "random", "high-negative", "ties", "reversed", "denominator"
            or "sample-size".
        thresholds: The thresholds to step through, in any order. By default, every score.
        inclusive: Call a row positive when `score >= threshold`; if False, `score > threshold`.
        pos_label: The positive label. It may be left out for booleans, 0/1 and -1/1.
        direction: "higher" or "lower": which scores point to the positive class.
        nan_policy: "raise", or "omit" to leave out the rows that lack a value.
        lang: "en" or "ja".
        max_steps: Longer data is abridged to this many steps and rows, from 3 to 1,000. The counts
            stay exact.

    References:
        Hanley and McNeil (1982). The meaning and use of the area under a receiver operating
            characteristic (ROC) curve. Radiology 143, 29-36.
        Fawcett (2006). An introduction to ROC analysis. Pattern Recognition Letters 27, 861-874.

    >>> explanation = explain([1, 1, 1, 0, 1, 0, 0], [0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1])
    >>> explanation.pairs
    Pairs(won=11, tied=0, total=12)
    >>> print(str(explanation).splitlines()[2])
    The positive outranks the negative in 11 of 12 pairs, so the AUC is 0.917.
    """
    check_lang(lang)
    if lesson is not None:
        if not (y_true is y_score is pos_label is None and direction == "higher"):
            raise InputError(
                "A lesson has rows of its own. Pass {@lesson}, or {@y_true} and {@y_score}."
            )
        return _lesson(lesson, lang, thresholds, inclusive, max_steps)
    if y_true is None or y_score is None:
        raise InputError("Pass {@y_true} and {@y_score}, or name a lesson: {@lesson:one-swap}.")
    check_direction(direction)
    sample = check_sample(y_true, {"y_score": y_score}, pos_label=pos_label, nan_policy=nan_policy)
    tally = build_tally(sample, sample.scores[0], direction)
    curve = RocCurve(tally, sample.pos_label, sample.n_omitted)
    labels = None if pos_label is None else (str(sample.pos_label), str(sample.neg_label))
    return explain_curve(
        curve, labels=labels, thresholds=thresholds, inclusive=inclusive, lang=lang,
        max_steps=max_steps,
    )  # fmt: skip


def explain_curve(
    curve: RocCurve,
    *,
    name: str | None = None,
    labels: tuple[str, str] | None = None,
    spellings: Mapping[float, str] | None = None,
    n_other: int = 0,
    thresholds: ColumnLike | None = None,
    inclusive: bool = True,
    lang: Lang = "en",
    max_steps: int = 25,
) -> Explanation:
    """Like `explain`, for a curve.

    Args:
        name: What to call the score.
        labels: What to call the positive and the negative class.
        spellings: The text, such as `<0.05`, that a score stands in for.
        n_other: How many rows were left out for being of neither class.
    """
    check_lang(lang)
    walk = check_walk(curve, thresholds, inclusive, max_steps)
    return Explanation(
        title=words.TITLE(lang) if name is None else words.TITLE_OF(lang, name=name),
        lang=lang,
        _walks=(replace(walk, labels=labels, spellings=dict(spellings or {}), n_other=n_other),),
    )


def _lesson(
    name: str, lang: Lang, thresholds: ColumnLike | None, inclusive: bool, max_steps: int
) -> Explanation:
    check_choice("lesson", name, tuple(LESSONS))
    title, moral, cases, evidence = LESSONS[name]
    curves = [case.curve() for case in cases]
    walks = tuple(
        replace(
            check_walk(curve, thresholds, inclusive, max_steps),
            title=case.title(lang) if case.title else "",
        )
        for case, curve in zip(cases, curves, strict=True)
    )
    blocks: tuple[Block, ...] = (Paragraph(moral(lang)),)
    if evidence is not None:
        blocks += (evidence(curves, lang),)
    return Explanation(title=title(lang), lang=lang, _walks=walks, _moral=blocks)
