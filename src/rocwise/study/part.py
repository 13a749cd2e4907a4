"""The seam between a study and the things that it can do."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from rocwise.message import Lang
from rocwise.output.document import Block, Section
from rocwise.study.options import Option

if TYPE_CHECKING:
    from rocwise.output.series import Series
    from rocwise.study.figures.plots import Plot, StudyPlots
    from rocwise.study.plan import Plan
    from rocwise.study.results import Analysis, ScoreResult
    from rocwise.study.work import Work


# A part takes the types that its methods name from here.
__all__ = ["Analysis", "Part", "Plan", "Plot", "Record", "ScoreResult", "StudyPlots", "Work"]

Record = dict[str, Any]


class Deferred:
    """A module that loads when it is first used, so that listing a part's options does not."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):  # Doctest and `inspect` ask for these in passing.
            raise AttributeError(attribute)
        return getattr(import_module(self._name), attribute)


def deferred(package: str, *modules: str) -> list[Deferred]:
    return [Deferred(f"{package}.{module}") for module in modules]


class Exhibit(NamedTuple):
    """A figure that a paper should hold.

    Attributes:
        kind, scores: What to draw, as `Analysis.plot` takes them; by default every score.
        title: A phrase with no full stop, which follows "Figure 2.".
        legend: Sentences that let the figure be read without the text.
        methods: Sentences on whatever the figure alone estimates, such as a band.
    """

    kind: str
    title: str
    legend: Sequence[str] = ()
    methods: Sequence[str] = ()
    scores: tuple[str, ...] = ()


class Part:
    """One thing that a study can do. The class has its options, and an instance is its finding.

    Every method does nothing unless it is overridden. Parts run, and speak, in the order of
    `parts.PARTS`. A finding may keep its results itself, or give them to the study's typed fields.

    Attributes:
        asked_by: The options of which one must be given for it to run; empty if it always runs.
        plot_kinds: Kinds of figure of its own, which its `plots` gives.
        default_plot: The one of those that is drawn when no kind is named, if any.
        unit: What a paper calls one of its rows, if that is no patient: a key of `paper.units`.
        stands_alone: Whether its rows are no plain sample, so that it adds the scores' results
            itself. Of the parts that always run, only the account of the data then does.
        judges: Whether it only judges the scores as they are, and chooses nothing. It then runs
            again on the rows that are held out for validation.
        spans_cohorts: Whether it speaks of those rows itself, beside the others. Its `plots` is
            asked for each cohort.
    """

    options: ClassVar[tuple[Option, ...]] = ()
    asked_by: ClassVar[tuple[str, ...]] = ()
    plot_kinds: ClassVar[tuple[str, ...]] = ()
    default_plot: ClassVar[str] = ""
    unit: ClassVar[str] = ""
    stands_alone: ClassVar[bool] = False
    judges: ClassVar[bool] = False
    spans_cohorts: ClassVar[bool] = False

    def start(self, work: Work) -> None:
        """Before any part runs: supply the table or the curves, if not in the usual way."""

    def run(self, work: Work) -> None:
        """Compute, and add the results and notes to `work`."""

    def headline(self, study: Analysis, lang: Lang) -> str:
        """The answer's first sentences, in place of the one that names the best score."""
        return ""

    def about_best(self, study: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        """A sentence to follow that one, if it is said. The best score is `ranked[0]`."""
        return ""

    def remarks(self, study: Analysis, lang: Lang) -> Iterable[str]:
        """Sentences that end the answer, however it began."""
        return ()

    def summary(self, study: Analysis, lang: Lang) -> Iterable[Block]:
        """What stands under the headline, in place of the table of scores or an earlier part's."""
        return ()

    def outcome(self, study: Analysis, lang: Lang) -> Iterable[tuple[str, str]]:
        """Facts for the account of the data, where the truth's labels are not the classes.

        A part that gives some also says in its methods what the classes were.
        """
        return ()

    def sections(self, study: Analysis, lang: Lang) -> Iterable[Section]:
        """Its tables and text."""
        return ()

    def methods(self, study: Analysis, lang: Lang) -> Iterable[str]:
        """Its sentences of the methods paragraph. One that another part has said is dropped.

        One that rests on a published work is `Cited`, from the bibliography.
        """
        return ()

    def results(self, study: Analysis, lang: Lang) -> Iterable[str]:
        """Its sentences of a paper's results: in the past tense, with estimates and intervals."""
        return ()

    def exhibits(self, study: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        """A paper's figures, given those so far. One replaces an earlier one of the same plots."""
        return exhibits

    def record(self, study: Analysis) -> Record:
        """Its fields of the JSON."""
        return {}

    def score_record(self, study: Analysis, score: ScoreResult) -> Record:
        """Its fields of each score in the JSON."""
        return {}

    def swept(self, study: Analysis) -> Iterable[tuple[Record, ScoreResult]]:
        """What the table of thresholds holds in place of the scores, each with leading columns."""
        return ()

    def series(self, study: Analysis, lang: Lang) -> Iterable[Series]:
        """Its curves, for the terminal and the live figure."""
        return ()

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        """The plots of a figure of this `kind`, given those that are planned so far."""
        return plots
