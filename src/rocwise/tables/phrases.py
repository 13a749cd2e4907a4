"""What is said about a column in one word: a condition, an order of grades, or a name to show."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rocwise.checks import refusal
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.notation import written
from rocwise.tables.spelling import Shown, label_key, name_key, nearest, quoted, typed

_SIGNS = {"==": "=", "＝": "=", "≠": "!=", "≤": "<=", "≦": "<=", "≥": ">=", "≧": ">=", "＜": "<",
          "＞": ">", "＜＝": "<=", "＞＝": ">=", "！＝": "!=", "<>": "!="}  # fmt: skip
_PRINTED = {"!=": "≠", "<=": "≤", ">=": "≥"}
_ANY_SIGN = "|".join(sorted([*_SIGNS, *set(_SIGNS.values())], key=len, reverse=True))
_NAME = r'\s*(?:"(?P<quoted>(?:[^"]|"")+)"\s*|(?P<bare>.+?))'


def _split(option: str, text: Any, signs: str, advice: Message) -> tuple[str, str, str]:
    """At the first sign. A name that holds one is put in quotation marks."""
    found = isinstance(text, str) and re.fullmatch(f"{_NAME}({signs})(.*)", text, re.DOTALL)
    if not found or not (name := (found["bare"] or found["quoted"].replace('""', '"')).strip()):
        raise refusal(option, text, advice)
    return name, _SIGNS.get(found[3], found[3]), found[4].strip()


def phrase(name: Any, value: Any) -> str:
    """An item of a mapping as it is typed.

    >>> phrase("age>65", "yes"), phrase("grade", ["low", "high, or more"])
    ('"age>65"=yes', 'grade=low,"high, or more"')
    """
    if re.search(f'{_ANY_SIGN}|^"|!$', name := str(name)):
        name = '"' + name.replace('"', '""') + '"'
    if isinstance(value, Iterable) and not isinstance(value, str):
        csv.writer(line := io.StringIO(), lineterminator="").writerow(value)
        value = line.getvalue()
    return f"{name}={value}"


def alternatives(name: Any, values: Any) -> list[str]:
    """An item of a mapping of conditions, whose value may be a list, or None for an empty cell."""
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    if not (listed := [values] if is_one else list(values)):
        raise InputError("The list of values for {column} is empty. Give one.", column=quoted(name))
    # In quotation marks, a value such as "=1" cannot run into the sign.
    texts = ("" if each is None else str(each) for each in listed)
    return [phrase(name, f'"{text}"' if text.startswith("=") else text) for text in texts]


class Condition(NamedTuple):
    """That a column equals one of some values, or stands so to one. No value is an empty cell."""

    column: str
    sign: str
    values: tuple[str, ...]

    @property
    def is_ranked(self) -> bool:
        return self.sign not in ("=", "!=")

    @property
    def printed_sign(self) -> str:
        return _PRINTED.get(self.sign, self.sign)


def conditions(option: str, texts: Iterable[Any]) -> list[Condition]:
    """All must hold, except that several values for one column to equal are alternatives.

    >>> [*map(tuple, conditions("where", ["site=A", "age >= 18", "Site=<none>"]))]
    [('site', '=', ('A', '<none>')), ('age', '>=', ('18',))]
    """
    advice = Message('Give a column, one of = != < <= > >=, and a value, such as "age>=18".')
    found: dict[object, Condition] = {}
    for text in texts:
        column, sign, value = _split(option, text, _ANY_SIGN, advice)
        if len(value) > 1 and value[0] == value[-1] in "\"'":
            value = value[1:-1]
        new = Condition(column, sign, (value,))
        if new.is_ranked and not value:
            raise refusal(option, text, advice)
        old = found.setdefault(name_key(column) if sign == "=" else new, new)
        if value not in old.values:
            found[name_key(column)] = old._replace(values=(*old.values, value))
    return list(found.values())


def orders(option: str, texts: Iterable[Any]) -> dict[str, tuple[str, ...]]:
    """Each column's grades, from the lowest.

    >>> orders("order", ["dipstick=-, ±, 1+"])
    {'dipstick': ('-', '±', '1+')}
    """
    advice = Message(
        'Give a column once, with two or more grades from the lowest, such as "grade=low,mid,high".'
    )
    found: dict[str, tuple[str, ...]] = {}
    for text in texts:
        column, _, value = _split(option, text, "[=＝]", advice)
        value = value if "," in value else re.sub("[、，]", ",", value)
        (grades,) = csv.reader([" ".join(value.splitlines()) or ","], skipinitialspace=True)
        keys = {label_key(grade) for grade in grades} - {""}
        if not 1 < len(keys) == len(grades) or name_key(column) in map(name_key, found):
            raise refusal(option, text, advice)
        found[column] = tuple(grade.strip() for grade in grades)
    return found


def renamings(option: str, texts: Iterable[Any]) -> dict[str, str]:
    """The new name of each old one."""
    advice = Message('Give each name once, and then the one to show, such as "crp=CRP (mg/L)".')
    pairs = [(text, *_split(option, text, "[=＝]", advice)[::2]) for text in texts]
    found: dict[str, str] = {}
    for text, old, new in pairs:
        if not new or found.setdefault(name_key(old), new) != new:
            raise refusal(option, text, advice)
    return {old: new for _, old, new in pairs}


def means(short: str, name: str) -> bool:
    """Whether `short` is a column's `name`, perhaps without the unit in brackets at its end."""
    key, whole = name_key(short), name_key(name)
    return whole == key or whole.startswith((f"{key}(", f"{key}["))


class Names:
    """The names to show for a study's columns and their labels.

    A word is renamed wherever it stands. A number is a code that means something else in each
    column, so it is taken for the truth's unless it is given as `COL:OLD`.

    >>> names = Names(["y=Outcome", "1=died", "sex:1=male"], "y", ["y", "sex"])
    >>> names.column("y"), names.label("1", "y"), names.label("1", "sex"), names.label("1", "site")
    ('Outcome', 'died', 'male', '1')
    """

    def __init__(
        self, texts: Iterable[str] = (), truth: str | None = None, columns: Iterable[str] = ()
    ) -> None:
        pairs = renamings("rename", texts)
        self._met: dict[str, str] = {}
        self._unused = {name_key(label_key(old)): old for old in pairs}
        self._new = {name_key(label_key(old)): new for old, new in pairs.items()}
        self._truth = name_key(truth or "")
        self._columns = {name_key(column): column for column in columns}

    def __bool__(self) -> bool:
        return bool(self._new)

    def column(self, name: str) -> str:
        shorter = (key for key in self._new if key not in self._columns and means(key, name))
        return self._shown(name, [name_key(name), *shorter])

    def label(self, label: str, column: str) -> str:
        key, owner = name_key(label_key(label)), name_key(column)
        owners = {owner, re.split(r"[(\[]", owner)[0]}
        keys = [f"{each}:{key}" for each in sorted(owners, reverse=True)]
        number = written(key)
        if not number or number.bound or (owner == self._truth and key not in self._columns):
            keys.append(key)
        return self._shown(label, keys)

    def labels(self, labels: Sequence[str], column: str) -> list[str]:
        return distinct([self.label(each, column) for each in labels]) if self else list(labels)

    def condition(self, condition: Condition) -> Condition:
        column, sign, values = condition
        return Condition(self.column(column), sign, tuple(self.labels(values, column)))

    def check(self, others: Iterable[str | None]) -> None:
        """Refuse an old name that was met nowhere, once the labels and these have been."""
        for name in filter(None, (*self._columns.values(), *others) if self else ()):
            self.column(name)
        for key, old in self._unused.items():
            raise InputError(
                "{@rename} names {old}, which is no column, nor a label in a column that is used."
                "{offer} A number is taken for a label of {@truth}; for one of another column, "
                "write COL:OLD=NEW.",
                old=quoted(old),
                offer=nearest(key, self._met),
            )

    def _shown(self, name: str, keys: Iterable[str]) -> str:
        self._met[name_key(name)] = name
        used = [key for key in keys if key in self._new]
        for key in used:
            self._unused.pop(key, None)
        return Shown(self._new[used[0]], typed(name)) if used else name


def distinct(names: list[str]) -> list[str]:
    """The names, unless renaming has made two of them alike."""
    seen: dict[str, str] = {}
    for name in names:
        if name_key(other := seen.setdefault(str(name), name)) != name_key(name):
            raise InputError(
                "With {@rename}, {first} and {second} would both be called {name}. Give each a "
                "name of its own.",
                first=quoted(other), second=quoted(name), name=quoted(str(name)),
            )  # fmt: skip
    return names
