"""What the caller asks of a table."""

from dataclasses import dataclass

from rocwise.errors import InputError


@dataclass(frozen=True, slots=True)
class Roles:
    """The columns to read, by the part that each plays."""

    truth: str
    scores: tuple[str, ...]
    weight: str | None
    groups: tuple[str, ...]
    cluster: str | None
    subjects_by: str | None = None

    def __post_init__(self) -> None:
        if not self.scores:
            raise InputError("No score column is named. Name one with --score.")

    @property
    def numbers(self) -> tuple[str, ...]:
        return self.scores if self.weight is None else (*self.scores, self.weight)

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.truth, *self.groups, *(() if self.cluster is None else (self.cluster,)))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.truth, *self.numbers, *self.labels)))


@dataclass(frozen=True, slots=True)
class Options:
    """The caller's answers to what a file can leave open."""

    sheet: str | int | None
    encoding: str | None
    decimal: str | None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f'--decimal is {self.decimal!r}. Give "." or ",".')
