"""Move messages with Spark. Rows reach Python as Arrow batches, and only messages are shuffled."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from rocwise.distributed.passes import Combine, Split
from rocwise.distributed.ranges import ROWS_PER_RANGE
from rocwise.errors import InputError

_SPARK_SCHEMA = "key long, body binary"
_LARGE_TYPES = "spark.sql.execution.arrow.useLargeVarTypes"


class SparkCluster:
    """Some columns of a Spark data frame. A large partition makes several chunks."""

    def __init__(self, frame: Any, columns: list[str]) -> None:
        for name in columns:
            if frame.schema[name].dataType.simpleString() == "vector":
                raise InputError(
                    "Column {name!r} holds vectors. Pass the positive class's element, as in "
                    "frame.withColumn('p', pyspark.ml.functions.vector_to_array({name!r})[1]).",
                    name=name,
                )
        # Spark takes a dot or a backtick for syntax, and ignores case, so we go by position.
        names = frame.columns
        numbered = frame.toDF(*(f"c{at}" for at in range(len(names))))
        self.frame = numbered.select([f"c{names.index(name)}" for name in columns])
        self.columns = columns
        # Spark takes only the kind of Arrow column that its session is set to.
        is_large = frame.sparkSession.conf.get(_LARGE_TYPES, "false").strip().lower() == "true"
        body = pa.large_binary() if is_large else pa.binary()
        self.schema = pa.schema([("key", pa.int64()), ("body", body)])

    def collect(self, split: Split) -> list[bytes]:
        return _bodies(self._messages(split))

    def exchange(
        self, split: Split, n_keys: int, combine: Combine, finish: Combine | None = None
    ) -> list[bytes]:
        messages = self._step(self._messages(split), combine)
        return _bodies(messages if finish is None else self._step(messages, finish))

    def _step(self, messages: Any, combine: Combine) -> Any:
        schema = self.schema  # The function travels, and `self` cannot.

        def combined(own: Any) -> Any:
            found = combine(own["key"][0].as_py(), own["body"].to_pylist())
            return pa.Table.from_batches([_batch(found, schema)])

        return messages.groupBy("key").applyInArrow(combined, _SPARK_SCHEMA)

    def _messages(self, split: Split) -> Any:
        function = partial(_split, split, self.columns, self.schema)
        return self.frame.mapInArrow(function, _SPARK_SCHEMA)


def _bodies(messages: Any) -> list[bytes]:
    return [bytes(row.body) for row in messages.collect()]


def _batch(messages: list[tuple[int, bytes]], schema: Any) -> Any:
    return pa.record_batch([[each[at] for each in messages] for at in (0, 1)], schema=schema)


def _split(split: Split, names: list[str], schema: Any, batches: Iterable[Any]) -> Iterator[Any]:
    from pyspark import TaskContext

    task = TaskContext.get()
    assert task is not None
    for number, chunk in enumerate(_chunks(batches), task.partitionId() << 32):
        yield _batch(split(pa.Table.from_batches(chunk).rename_columns(names), number), schema)


def _chunks(batches: Iterable[Any]) -> Iterator[list[Any]]:
    chunk, rows = [], 0
    for batch in batches:
        chunk.append(batch)
        rows += batch.num_rows
        if rows >= ROWS_PER_RANGE:
            yield chunk
            chunk, rows = [], 0
    if chunk:
        yield chunk
