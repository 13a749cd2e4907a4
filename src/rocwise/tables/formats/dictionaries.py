"""The order of an ordered categorical in a Parquet or Arrow file, which Polars does not keep."""

from collections.abc import Sequence
from importlib.util import find_spec

from rocwise.tables.formats import decoding
from rocwise.tables.grid import Content, parsing


def stored_order(files: Sequence[Content], column: str, name: str) -> list[str]:
    """The categories, if all the files declare the same order and PyArrow is there to read it."""
    if not files or find_spec("pyarrow") is None:
        return []
    orders = {order for file in files for order in _orders(file, column, name)}
    return list(orders.pop()) if len(orders) == 1 else []


def _orders(content: Content, column: str, name: str) -> set[tuple[str, ...]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with parsing(name, "Arrow", pa.ArrowException), decoding.stream(content) as file:
        start = file.read(4)
        file.seek(0)
        if start == b"PAR1":
            table = pq.ParquetFile(file).read([column])
        else:
            table = (pa.ipc.open_file if start == b"ARRO" else pa.ipc.open_stream)(file).read_all()
    chunks = table[column].chunks if column in table.column_names else []
    return {
        tuple(map(str, chunk.dictionary.to_pylist())) if getattr(chunk.type, "ordered", 0) else ()
        for chunk in chunks
        if len(chunk)
    }
