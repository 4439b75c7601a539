"""Records from a Parquet file."""

from __future__ import annotations

from mdag import DataError
from mdag_solvers.support.files.records import Record


def parquet_records(content: bytes) -> list[Record]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ModuleNotFoundError as error:
        raise DataError("reading Parquet needs pyarrow", hint="Install mdag's `parquet` extra.") from error
    try:
        rows = pyarrow.parquet.read_table(pyarrow.BufferReader(content)).to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise DataError(f"it is a damaged Parquet file: {error}") from error
    return [Record.of(f"row {number}", row) for number, row in enumerate(rows, 1)]
