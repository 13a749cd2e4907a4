"""What a study and a gate share when their rows stay on a cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rocwise.distributed.reading.opening import open_table
from rocwise.distributed.reading.table import ClusterTable
from rocwise.distributed.results.points import Choose
from rocwise.message import Note
from rocwise.study.parts.cutoffs.choice import operating_point, requests
from rocwise.study.plan import Plan
from rocwise.study.work import Work
from rocwise.tables.wanted import Roles

# What a study of two scores was measured to need in memory, for each row and score.
_BYTES_A_CELL = 80
FITS_IN_MEMORY = Note(
    "fits_in_memory",
    "These {rows:,} rows should fit in this machine's memory, where the same answer is likely to "
    "come sooner: leave out --engine dask. Here it pays from about {least:,} rows.",
)


@contextmanager
def opened(work: Work, scores: Sequence[str]) -> Iterator[tuple[ClusterTable, Work]]:
    """The rows, and a study of their outline. This also gives `work` its account."""
    plan, keeps_blanks = work.plan, work.wanted.get("keeps_blank_groups", False)
    roles = Roles(plan.truth, tuple(scores), plan.weight, plan.by, keeps_blank_groups=keeps_blanks)
    with open_table(
        work.source, roles, scheduler=plan.scheduler, directions=[*map(plan.direction, scores)],
        classes=(plan.positive, plan.negative), weight_kind=plan.weight_kind,
    ) as table:  # fmt: skip
        work.progress("scoring", 0, len(plan.scores))
        outline = work.on(table.outline)
        work.account = outline.account | {"exclusions": dict(table.left_out)}
        if work.inputs and plan.scheduler is None:
            work.notes += _size_notes(table.outline.rows.read, max(len(roles.names) - 1, 1))
        yield table, outline


def _size_notes(rows: int, columns: int) -> list[Note]:
    """A local cluster was never the faster. `columns` are those besides the truth."""
    from distributed.system import MEMORY_LIMIT

    least = int(float(f"{MEMORY_LIMIT / (_BYTES_A_CELL * columns):.1e}"))
    return [FITS_IN_MEMORY.of(rows=rows, least=least)] if rows < least else []


def choosers(plan: Plan) -> list[Choose]:
    """For each score, from its curve to the cut-off that the plan asks for."""
    return [
        partial(operating_point, request, plan=plan, censored=(), grades=())
        for request in requests(plan)
    ]
