"""What a study found."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np

import rocwise as rw
from rocwise import __version__
from rocwise.checks import check_lang
from rocwise.engine.arrays import Direction
from rocwise.message import Lang, Note
from rocwise.output.figures.kinds import Kind
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.optimism import Corrected, Stability
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.estimate import Estimate
from rocwise.stats.notes import runs_the_other_way
from rocwise.study.part import Part
from rocwise.study.plan import Plan
from rocwise.tables import Censored, Origin, RowAccount
from rocwise.tables.results import spellings_of
from rocwise.tables.spelling import typed


class Figure(TypedDict, total=False):
    """The keywords of a study's figure, which a type checker can see without Matplotlib."""

    kind: Kind | str | None
    score: str | Sequence[str] | None
    log_fpr: bool
    band: bool | None
    title: str | None
    legend: str | None
    line: dict[str, Any] | None


class SavedFigure(Figure, total=False):
    dpi: float | None
    unit: str | None


class Reversal(NamedTuple):
    """A score that clearly runs against the direction that it was given.

    Attributes:
        name, auc, direction: The score's column, its AUC, and the direction that gave that AUC.

    >>> import rocwise as rw
    >>> table = {"ill": [1, 1, 0, 0] * 5, "crp": [4, 3, 2, 1] * 5, "who": [*range(10)] * 2}
    >>> rw.analyze(table, truth="ill", scores="crp", lower="crp").reversals
    (Reversal(name='crp', auc=0.0, direction='lower'),)
    """

    name: str
    auc: float
    direction: Direction


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class ScoreResult:
    """One score's part of a study; in a multiclass study, one class against the rest.

    Attributes:
        name: The score's column.
        positive, negative: The classes' labels. `negative` is None for "the other classes".
        curve: The curve of all the rows. The areas to quote are the fields below.
        is_thinned: Whether `curve` holds only some exact points, as under the Dask engine.
        auc, average_precision: With folds, the means of the folds'.
        cutoff: The reported operating point. That of a score that `is_reversed` is not reported.
        corrected, stability: The cut-off's, if it was chosen on the data and resampled.
        censored: Scores such as `<0.05`, and the numbers that stand in for them on the curve.
        standardized_auc: The partial AUC on McClish's scale, where chance is 0.5.
        groups: The AUC in each group of `by`, as `roc_auc_by` gives it.
        group_curves: The curves of the groups with both classes, unless there are very many.
        sweep: The confusion matrix at the thresholds that were asked for.
        grades: If the score is ordered categories, those. The curve holds their places, from 0.
        notes: What to check before quoting this score.
        partial_auc: The raw area over the range that was asked for.
        group_comparison: The groups' AUCs against each other.
        group_rates, group_cutoffs: Each group's counts and rates, as `operating_point_by` gives
            them: at `cutoff`, and if that was asked for at the group's own.
        drift: With `every`, the test for a recent change in each measure.
        folds: The cross-validated AUC, with that of each fold.
        column: The table's column, if that is not `name`, as for a reader study's modality.
        more_cutoffs: The further cut-offs that were given for this score, after `cutoff`.
        zones: What its rule-out and rule-in cut-offs, or else its several cut-offs, part it into.

    >>> import rocwise as rw
    >>> table = {"ill": [1, 1, 0, 0] * 5, "crp": [4, 2, 3, 1] * 5, "who": [*range(10)] * 2}
    >>> rw.analyze(table, truth="ill", scores="crp")["crp"].auc.value
    0.75
    """

    name: str
    positive: str
    negative: str | None
    curve: RocCurve
    auc: Estimate
    average_precision: float
    cutoff: OperatingPoint
    is_thinned: bool = False
    corrected: Corrected | None = None
    stability: Stability | None = None
    notes: tuple[Note, ...] = ()
    censored: tuple[Censored, ...] = ()
    partial_auc: Estimate | None = None
    standardized_auc: Estimate | None = None
    groups: Columns | None = None
    group_curves: Mapping[str, RocCurve] = field(default_factory=dict)
    group_comparison: "rw.Comparison | None" = None
    folds: "rw.CrossValidatedAuc | None" = None
    sweep: Columns | None = None
    grades: tuple[str, ...] = ()
    column: str = ""
    more_cutoffs: tuple[OperatingPoint, ...] = ()
    zones: "rw.Zones | None" = None
    group_rates: Columns | None = None
    group_cutoffs: Columns | None = None
    drift: Columns | None = None

    @property
    def spellings(self) -> dict[float, str]:
        """The text that a number on the curve stands for: a grade, or such as `<0.05`."""
        return spellings_of(self.censored, self.grades)

    @property
    def is_reversed(self) -> bool:
        """Whether the score clearly runs the other way, and so is neither ranked nor compared."""
        return runs_the_other_way(self.auc, self.curve.n_positive, self.curve.n_negative)

    def __repr__(self) -> str:
        if self.is_reversed:
            change = "Add it to" if self.curve.direction == "higher" else "Take it out of"
            return f"{self.name} runs the other way. {change} lower=.\nAUC {self.auc}"
        return f"{self.name}: AUC {self.auc}\n{self.cutoff}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Clusters:
    """How a study's rows are clustered.

    Attributes:
        total: How many clusters there are.
        with_positives, with_negatives: How many hold each class; None with many classes.

    >>> import rocwise as rw
    >>> table = {"ill": [1, 1, 0, 0] * 5, "crp": [4, 2, 3, 1] * 5, "who": [*range(10)] * 2}
    >>> rw.analyze(table, truth="ill", scores="crp", cluster="who").clusters.total
    10
    """

    total: int
    with_positives: int | None = None
    with_negatives: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Account:
    """What was asked, and of which rows.

    Attributes:
        rows: How many rows were read and used, and the numbers of those left out.
        exclusions: How many rows are left out, by reason and column.
        inputs: The files read, which are never written over.
    """

    plan: Plan
    origin: Origin
    rows: RowAccount
    exclusions: Mapping[tuple[str, str], int]
    clusters: Clusters | None = None
    inputs: tuple[Path, ...] = ()

    def left_out(self) -> Iterator[tuple[str, str, int, Any]]:
        """Each reason and column, with its count and its row numbers; on Dask those are None.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> list(study.left_out())
        []
        """
        numbers = {(str(each.reason), each.column): each.rows for each in self.rows.left_out}
        for (reason, column), count in self.exclusions.items():
            yield reason, column, count, numbers.get((reason, column))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Analysis(Account):
    """A whole study, made by `analyze`. It prints as the command's output.

    `analysis["crp"]` is the result for one score. The methods below write in the language that
    `analyze` was given, unless they are given another.

    Attributes:
        scores: A result for each score, in the order asked for.
        comparison, partial_comparison: The scores' AUCs, and partial AUCs, against each other.
            Reversed scores are left out.
        paired_tests: The yes-or-no tests, and the scores at fixed cut-offs, against each other.
        multiclass, multiclass_auc: In a multiclass study, the whole result, whose classes are
            numbered in the order of the scores, and its AUC with the interval.
        readers: In a reader study, the whole result. Each of `scores` is then a modality or model,
            with the mean reader's counts as its curve, and no cut-off is reported.
        notes: What was not run. Each score has notes of its own.
        versions: Those of rocwise and NumPy that ran it. A seed's resamples depend on both.
        findings: The parts that ran, which put the results into words.
        plan: The options that it was given.
        origin, inputs: How the table was read, and from which files.
        rows, exclusions: How many rows were read and used, and which were left out and why.
        clusters: How many there are, if `cluster` was given.
        validation: With `validate`, the study of the held-out rows at the cut-offs of this one,
            whose own results are then those of the other rows.
        class_sizes: What `classes` gives, where the first score's curve does not.

    >>> import rocwise as rw
    >>> table = {"ill": [1, 1, 0, 0] * 5, "crp": [4, 2, 3, 1] * 5, "who": [*range(10)] * 2}
    >>> rw.analyze(table, truth="ill", scores="crp").rows.used
    20
    """

    scores: tuple[ScoreResult, ...]
    comparison: "rw.Comparison | None" = None
    partial_comparison: "rw.Comparison | None" = None
    multiclass: "rw.MulticlassAuc | None" = None
    multiclass_auc: Estimate | None = None
    notes: tuple[Note, ...] = ()
    versions: Mapping[str, str] = field(
        default_factory=lambda: {"rocwise": __version__, "NumPy": np.__version__}
    )
    findings: tuple[Part, ...] = ()
    readers: "rw.ReaderStudy | None" = None
    class_sizes: Mapping[str, int] = field(default_factory=dict)
    paired_tests: "tuple[rw.PairedTests, ...]" = ()
    validation: "Analysis | None" = None

    def __getitem__(self, score: str | int) -> ScoreResult:
        if isinstance(score, str):
            by_typed = {typed(each.name): each for each in self.scores}
            return (by_typed | {each.name: each for each in self.scores})[score]
        return self.scores[score]

    @property
    def classes(self) -> Mapping[str, int]:
        """How many of the rows used each class has. Of two, the positive comes first."""
        first = self.scores[0]
        if self.class_sizes or first.negative is None:
            return self.class_sizes or {s.positive: s.curve.n_positive for s in self.scores}
        return {first.positive: first.curve.n_positive, first.negative: first.curve.n_negative}

    @property
    def reversals(self) -> tuple[Reversal, ...]:
        """The scores that clearly run the other way."""
        found = {each.column or each.name: each for each in self.scores if each.is_reversed}
        return tuple(Reversal(name, s.auc.value, s.curve.direction) for name, s in found.items())

    def methods(self, lang: Lang | None = None) -> str:
        """A paragraph for a paper, which says what was run.

        Args:
            lang: The language; by default the study's own.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> study.methods().startswith("All 4 rows were analysed.")
        True
        """
        from rocwise.study.present.outline import methods

        return methods(self, self._lang(lang))

    def to_text(self, lang: Lang | None = None) -> str:
        """The command's output, 80 columns wide.

        Args:
            lang: The language; by default the study's own.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> study.to_text().splitlines()[0]
        'ROC analysis'
        """
        from rocwise.study.present.outputs import as_text

        return as_text(self, self._lang(lang))

    def to_markdown(self, lang: Lang | None = None) -> str:
        """The same sections and tables as Markdown.

        Args:
            lang: The language; by default the study's own.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> study.to_markdown().splitlines()[0]
        '# ROC analysis'
        """
        from rocwise.study.present.outputs import as_markdown

        return as_markdown(self, self._lang(lang))

    def to_dict(self, lang: Lang | None = None) -> dict[str, Any]:
        """The command's JSON as plain Python values.

        Args:
            lang: The language; by default the study's own.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> study.to_dict()["scores"][0]["auc"]["value"]
        0.75
        """
        from rocwise.output.strict_json import expanded
        from rocwise.study.present.records import analysis_record

        record: dict[str, Any] = expanded(analysis_record(self, self._lang(lang)))
        return record

    def to_json(self, lang: Lang | None = None) -> str:
        """One strict JSON object, as `--json` prints it.

        Args:
            lang: The language; by default the study's own.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> '"version": 1' in study.to_json()
        True
        """
        from rocwise.output.strict_json import dumps
        from rocwise.study.present.records import analysis_record

        return dumps(analysis_record(self, self._lang(lang)))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        lang: Lang | None = None,
        **figure: Unpack[SavedFigure],
    ) -> None:
        """Write the file that the suffix stands for, whole or not at all.

        .html is the interactive report; .docx is a paper's methods, results, references, tables
        and figures; .xlsx is its tables; .md, .txt and .json are as above; .csv is the confusion
        matrix at every threshold; .png, .svg, .pdf and .tiff are a figure.

        Args:
            lang: The language; by default the study's own.
            path: Where to write.
            figure: For a figure, `dpi` and the keywords below. A paper takes `dpi`, `unit`,
                `log_fpr`, and a `kind` of figure to add.
            unit: What a paper calls a row: "patient" (by default, where a row is one), "sample",
                "participant", "lesion", "reading" or "record".
            kind: "roc" (or "forest" where there are too many curves), "dots", "flow",
                "histogram", "rates", "confusion", "precision-recall", "det", "calibration",
                "decision" or "overview". An analysis may add kinds of its own.
            score: The score or scores to show; by default all.
            log_fpr: Whether a ROC curve's FPR axis is logarithmic.
            band: Whether to draw the simultaneous band. By default a lone curve has one.
            title, legend, line: The title, the legend's place, and Matplotlib's line properties.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> study.save("report.html")  # doctest: +SKIP
        """
        from rocwise.study.present.outputs import save

        save(self, path, self._lang(lang), **figure)

    def plot(self, ax: Any = None, *, lang: Lang | None = None, **options: Unpack[Figure]) -> Any:
        """Draw the curves with Matplotlib, or another `kind` of figure, and return the Axes.

        Args:
            lang: The language; by default the study's own.
            ax: The Axes to draw on; by default those of a new figure.
            options: These, each a keyword:
            kind: "roc" (or "forest" where there are too many curves), "dots", "flow",
                "histogram", "rates", "confusion", "precision-recall", "det", "calibration",
                "decision" or "overview". An analysis may add kinds of its own.
            score: The score or scores to show; by default all.
            log_fpr: Whether a ROC curve's FPR axis is logarithmic.
            band: Whether to draw the simultaneous band. By default a lone curve has one.
            title, legend, line: The title, the legend's place, and Matplotlib's line properties.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> _ = study.plot(kind="histogram")  # doctest: +SKIP
        """
        from rocwise.study.figures.whole import plot_analysis

        return plot_analysis(self, ax=ax, lang=self._lang(lang), **options)

    def embed(self, lang: Lang | None = None) -> str:
        """One line of HTML that holds a live figure, to paste into a post.

        Args:
            lang: The language; by default the study's own.

        >>> import rocwise as rw
        >>> study = rw.analyze({"ill": [1, 1, 0, 0], "crp": [4, 2, 3, 1]}, truth="ill")
        >>> len(study.embed().splitlines())
        1
        """
        from rocwise.study.present.outputs import as_snippet

        return as_snippet(self, self._lang(lang))

    def _repr_html_(self) -> str:
        from rocwise.study.present.outputs import as_report

        return as_report(self, in_notebook=True)

    def __repr__(self) -> str:
        return self.to_text()

    def _lang(self, lang: Lang | None) -> Lang:
        check_lang(lang := lang or self.plan.lang)
        return lang
