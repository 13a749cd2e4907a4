"""A stand-in for an engine, which delivers messages out of order; and rows to try clusters on."""

from collections import defaultdict

import numpy as np
import pytest


class InProcess:
    """`heaviest` is the most bytes that one key has been sent."""

    def __init__(self, chunks):
        self.chunks = chunks
        self.columns = list(chunks[0]) if chunks else []
        self.to_driver = self.heaviest = self.exchanges = 0

    @classmethod
    def of(cls, table, n_chunks=5):
        rows = np.array_split(np.arange(len(table["y"])), n_chunks)
        return cls([{name: np.asarray(own)[at] for name, own in table.items()} for at in rows])

    def collect(self, split):
        return self._counted(self._messages(split))

    def exchange(self, split, n_keys, combine, finish=None):
        self.exchanges += 1
        messages = self._step(self._messages(split), n_keys, combine)
        return self._counted(self._step(messages, len(self.chunks), finish) if finish else messages)

    def _messages(self, split):
        return [each for number, chunk in enumerate(self.chunks) for each in split(chunk, number)]

    def _step(self, messages, n_keys, combine):
        by_key = defaultdict(list)
        for key, body in reversed(messages):
            assert 0 <= key < n_keys
            by_key[key].append(body)
        self.heaviest = max([self.heaviest, *(sum(map(len, own)) for own in by_key.values())])
        return [each for key, own in by_key.items() for each in combine(key, own)]

    def _counted(self, messages):
        self.to_driver += sum(len(body) for _, body in messages)
        return [body for _, body in messages]


def assert_close(ours, theirs, path=""):
    """Plain values of any depth: numbers to rounding, and all else exactly."""
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys(), path
        for key in theirs:
            assert_close(ours[key], theirs[key], f"{path}.{key}")
    elif isinstance(theirs, list):
        assert len(ours) == len(theirs), path
        for at, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_close(*pair, f"{path}[{at}]")
    else:
        near = pytest.approx(theirs, rel=1e-7, abs=1e-11) if isinstance(theirs, float) else theirs
        assert ours == near, path


def make_table(n=6000, missing=False):
    """Groups of very different sizes, of one class and of one row; and one dominant score."""
    rng = np.random.default_rng(n)
    y = rng.random(n) < 0.3
    a = rng.normal(size=n) + 1.5 * y
    site = rng.choice(["big", "10", "9"], n, p=[0.8, 0.15, 0.05]).astype(object)
    site[np.flatnonzero(~y)[:5]], site[-1] = "well", "lone"
    table = {
        "y": y.astype(int), "a": a, "b": np.where(site == "10", 0, a) + rng.normal(size=n) / 2,
        "tied": np.where(rng.random(n) < 0.6, 0.25, -a.round(1)), "mirror": -np.exp(a),
        "huge": 2**62 + (a * 50).astype(int), "site": site, "arm": rng.integers(0, 2, n),
        "count": rng.integers(0, 4, n), "share": rng.lognormal(size=n) * 1e-3,
    }  # fmt: skip
    if missing:
        table["a"], table["b"] = (np.where(rng.random(n) < 0.01, np.nan, table[k]) for k in "ab")
        site[20:60], site[70], table["b"][70] = None, "gone", np.nan
    return table


def without_row_numbers(record):
    for each in record["rows"]["left_out"]:
        each["rows"] = None
    record["rows"]["left_out"].sort(key=lambda each: (each["reason"], each["column"]))
    return record
