"""Reads a data file into rows. A format is recognised by its fields, never by a file's name."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mdag import DataError, MdagError
from mdag.errors import listing, quote, suggest
from mdag_solvers.datasets.numbers import decimal_mark, parse_answers
from mdag_solvers.plugin.rows import DataFormat, Row
from mdag_solvers.support.files import files_in, read_records
from mdag_solvers.support.files.records import Record, field_name

# The columns of users' own data, each by the names that it may have.
TEXT = (
    "text",
    "problem",
    "question",
    "problemtext",
    "questiontext",
    "wordproblem",
    "problems",
    "questions",
    "题目",
    "问题",
)
LABEL = ("program", "equation", "equations", "expression", "formula", "算式", "方程")
ANSWER = ("answer", "answers", "ans", "result", "答案")
ID = ("id", "编号")
TYPE = ("type", "category", "类型")
COLUMN_ROLES = {"text": TEXT, "answer": ANSWER, "equation": LABEL, "id": ID, "type": TYPE}
Columns = Mapping[str, str]  # the name of a column, by its role


def read_rows(
    path: Path, formats: Iterable[DataFormat], encoding: str | None = None, columns: Columns | None = None
) -> list[Row]:
    """Return one row for each record of a file. One that can't be read has a `fault`."""
    return [row for row, _ in read_with_records(path, formats, encoding, columns)]


def _with_roles(record: Record, columns: Columns) -> Record:
    """Keep a record's field for each role, under the name by which the formats know it."""
    fields = {
        "question" if role == "text" else role: _first(
            record.fields, [field_name(columns[role])] if role in columns else names
        )
        for role, names in COLUMN_ROLES.items()
    }
    return record._replace(fields={name: value for name, value in fields.items() if value is not None})


def _check_columns(path: Path, records: list[Record], columns: Columns) -> None:
    headings = dict.fromkeys(heading for record in records for heading in record.headings)
    for name in columns.values():
        if field_name(name) not in map(field_name, headings):
            raise DataError(f"{path} has no column {quote(name)}", hint=suggest(name, headings))


def read_with_records(
    path: Path, formats: Iterable[DataFormat], encoding: str | None = None, columns: Columns | None = None
) -> list[tuple[Row, Record]]:
    ranked = sorted(formats, key=lambda known: -len(known.fields))
    text_names = (*TEXT, *map(field_name, (columns or {}).values()))

    def is_header(names: Collection[str]) -> bool:
        return any(name in names for name in text_names) or any(set(f.fields) <= set(names) for f in ranked)

    as_read = records = read_records(path, is_header, encoding)
    if columns:
        _check_columns(path, records, columns)
        records = [_with_roles(record, columns) for record in records]
    if not any("question" in record.fields if columns else is_header(record.fields) for record in records):
        found = as_read[0].fault or f"its fields are {listing(as_read[0].fields)}"
        hint = "Name the column of problems with --column text=NAME."
        raise DataError(f"{path}: no row has a field `text`; on {as_read[0].place}, {found}", hint=hint)
    mark = decimal_mark((_first(record.fields, ANSWER) for record in records), records[0].delimiter)
    return [(_row(record, ranked, mark), whole) for record, whole in zip(records, as_read, strict=True)]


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


def _first(fields: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def _row(record: Record, formats: list[DataFormat], mark: str) -> Row:
    fields = record.fields
    unread = Row("", id=_identity(_first(fields, ID)), place=record.place)
    if record.fault:
        return replace(unread, fault=record.fault)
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
    return _own_row(fields, replace(unread, format="own"), mark)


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
