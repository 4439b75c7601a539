"""Reads a data file into rows. A format is recognised by its fields, never by a file's name."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mdag import DataError, MdagError
from mdag.errors import listing, quote, suggest
from mdag_solvers.datasets.columns import (
    ANSWER,
    ID,
    LABEL,
    TEXT,
    TYPE,
    first_filled,
    with_roles,
    without_numbers_as_text,
)
from mdag_solvers.datasets.columns import Columns as Columns
from mdag_solvers.datasets.numbers import decimal_mark, parse_answers
from mdag_solvers.plugin.rows import DataFormat, Row
from mdag_solvers.support.files import files_in, naming, parse_records, read_bytes
from mdag_solvers.support.files.records import Contents, IsHeader, PassedOver, Record, account, field_name
from mdag_solvers.support.progress import note

_NAME_IT = "Name the column of problems with --column text=NAME."


def header_test(formats: Iterable[DataFormat], columns: Columns) -> IsHeader:
    """Return a function that says whether the names in a row make it a header."""
    text_names = {*TEXT, *map(field_name, columns.values())}
    layouts = [set(known.fields) for known in formats]

    def is_header(names: Collection[str]) -> bool:
        return not text_names.isdisjoint(names) or any(layout.issubset(names) for layout in layouts)

    return is_header


def read_rows(
    path: Path, formats: Iterable[DataFormat], encoding: str | None = None, columns: Columns | None = None
) -> list[Row]:
    """Return one row for each record of a file. One that can't be read has a `fault`.

    What was passed over is noted on standard error.
    """
    content, formats, columns = read_bytes(path), list(formats), columns or {}
    with naming(path):
        contents = parse_records(content, path.suffix.lower(), header_test(formats, columns), encoding)
        rows, contents = rows_of(contents, formats, columns)
    if lines := account(contents.passed_over, contents.notes):
        note(f"{path}: " + "\n".join(lines))
    return rows


def _check_columns(records: list[Record], columns: Columns) -> None:
    headings = dict.fromkeys(heading for record in records for heading in record.headings)
    for name in columns.values():
        if field_name(name) not in map(field_name, headings):
            raise DataError(f"it has no column {quote(name)}", hint=suggest(name, headings))


def rows_of(
    contents: Contents, formats: Collection[DataFormat], columns: Columns
) -> tuple[list[Row], Contents]:
    """Return the rows, and the contents with the record that each row was read from."""
    if not contents.records:
        raise DataError("it has no rows" + (" below its header" if contents.passed_over else ""))
    _check_columns(contents.records, columns)
    records, notes = (
        (contents.records, []) if "text" in columns else without_numbers_as_text(contents.records)
    )
    is_header = header_test(formats, {})
    kept, passed_over = [], list(contents.passed_over)
    for record, whole in zip(records, contents.records, strict=True):
        if is_header(whole.fields) and not is_header(record.fields):
            text = ", ".join(str(value) for value in whole.fields.values() if value not in (None, ""))
            passed_over.append(
                PassedOver(record.place, "its table numbers the problems, and lacks their text", text)
            )
        else:
            kept.append((with_roles(record, columns) if columns else record, whole))
    if not kept:
        raise DataError("it has no column of problems", hint=f"{notes[0]} {_NAME_IT}")
    first = kept[0][1]
    if not any("question" in record.fields if columns else is_header(record.fields) for record, _ in kept):
        found = first.fault or f"its fields are {listing(first.fields)}"
        raise DataError(f"no row has a field `text`; on {first.place}, {found}", hint=_NAME_IT)
    mark = decimal_mark((_first(record.fields, ANSWER) for record, _ in kept), first.delimiter)
    ranked = sorted(formats, key=lambda known: -len(known.fields))
    rows = [_row(record, ranked, mark) for record, _ in kept]
    return rows, Contents([whole for _, whole in kept], passed_over, [*contents.notes, *notes])


def read_files(
    paths: Iterable[Path | str],
    formats: Collection[DataFormat],
    encoding: str | None = None,
    columns: Columns | None = None,
) -> list[Row]:
    """Return the rows of several files or folders, each row's place naming its file."""
    return [
        replace(row, place=f"{path} {row.place}")
        for path in files_in(map(Path, paths))
        for row in read_rows(path, formats, encoding, columns)
    ]


def _first(fields: Mapping[str, Any], names: Sequence[str]) -> Any:
    name = first_filled(fields, names)
    return None if name is None else fields[name]


def _row(record: Record, formats: list[DataFormat], mark: str) -> Row:
    fields = record.fields
    unread = Row("", id=_identity(_first(fields, ID)), place=record.place)
    if fault := record.fault or record.doubt(first_filled(fields, TEXT) or ""):
        return replace(unread, fault=fault)
    for known in formats:
        try:
            if all(name in fields for name in known.fields) and known.accepts(fields):
                row = known.read(fields)
                if not isinstance(row.text, str) or not isinstance(row.label, str):
                    raise DataError("its text or its equation is not a string")
                return replace(
                    row,
                    id=_identity(row.id),
                    format=known.name,
                    place=record.place,
                    rule=known.rule,
                    tolerance=known.tolerance,
                )
        except Exception as error:  # a reader assumes its format, and a row may break it in any way
            reason = error.message if isinstance(error, MdagError) else f"{type(error).__name__}: {error}"
            return replace(unread, fault=f"it does not fit the {known.name} format ({reason})")
    row = _own_row(fields, replace(unread, format="own"), mark)
    doubt = record.doubt(first_filled(fields, ANSWER) or "")
    return replace(row, answers=(), fault=row.fault or doubt) if doubt and row.text else row


def _identity(value: Any) -> str | int | float | None:
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() else value
    return value if value is None or isinstance(value, int) else str(value).strip()


def _own_row(fields: Mapping[str, Any], row: Row, mark: str) -> Row:
    text, label = _first(fields, TEXT), _first(fields, LABEL)
    if not isinstance(text, str) or not text.strip():
        return replace(
            row,
            fault="it has no `text`"
            if text is None or isinstance(text, str)
            else "its `text` is not a string",
        )
    label = "; ".join(map(str, label)) if isinstance(label, list) else "" if label is None else str(label)
    label = label.strip().removeprefix("'").removeprefix("=")
    if mark != "." and not re.search(r"\w\w\(", label):  # in a call, a comma separates operands
        label = re.sub(r"(?<=\d),(?=\d{1,2}(?!\d))" if not mark else r"(?<=\d),(?=\d)", ".", label)
    asked = re.findall(r"\w+", str(fields.get("asked") or ""))
    row = replace(
        row, text=text, label=label, type=str(_first(fields, TYPE) or "").strip(), asked=tuple(asked)
    )
    try:
        return replace(row, answers=parse_answers(_first(fields, ANSWER), mark))
    except DataError as error:
        return replace(row, fault=error.message)
