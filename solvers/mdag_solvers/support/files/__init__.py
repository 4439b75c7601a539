"""Reads a file into records, whatever its container and however it was saved."""

from __future__ import annotations

import sys
from pathlib import Path

from mdag import DataError
from mdag_solvers.support.files.decoding import decode, lines_of
from mdag_solvers.support.files.json_records import json_records, looks_like_json
from mdag_solvers.support.files.records import IsHeader, Record
from mdag_solvers.support.files.tables import delimited_records, workbook_records

_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook or an encrypted one; save it as plain .xlsx or CSV",
    b"%PDF": "a PDF; save its problems as text",
    b"\x1f\x8b": "compressed; unpack it first",
    b"{\\rtf": "rich text; save it as plain text",
}


def read_bytes(path: Path) -> bytes:
    """Return a file's content, or standard input's for the path `-`."""
    try:
        return sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise DataError(f"can't read {path}: {error.strerror}") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return a text file's content, in whichever encoding it was saved."""
    content = read_bytes(path)
    try:
        return decode(content, encoding)
    except DataError as error:
        raise DataError(f"{path}: {error.message}", hint=error.hint) from error


def read_records(path: Path, is_header: IsHeader, encoding: str | None = None) -> list[Record]:
    """Read JSON, JSON Lines, CSV, TSV, xlsx, or plain text with a problem a line."""
    content = read_bytes(path)
    try:
        records = parse_records(content, path.suffix.lower(), is_header, encoding)
        if not records:
            raise DataError("it has no rows")
    except DataError as error:
        raise DataError(f"{path}: {error.message}", hint=error.hint) from error
    return records


def parse_records(
    content: bytes, suffix: str, is_header: IsHeader, encoding: str | None = None
) -> list[Record]:
    if content.startswith(b"PK\x03\x04"):
        return workbook_records(content, is_header)
    for magic, kind in _FOREIGN.items():
        if content.startswith(magic):
            raise DataError(f"it is {kind}")
    text = decode(content, encoding)
    if not text.strip():
        return []
    if looks_like_json(text) or (suffix in (".json", ".jsonl", ".ndjson") and text.lstrip()[0] in '[{"'):
        return json_records(text)
    if (table := delimited_records(text, is_header)) is not None:
        return table
    if suffix in (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx"):
        raise DataError(
            f"it is neither JSON nor a table with a column of problems; it starts {text.strip()[:60]!r}",
            hint="Give the table a header row with a column `text`, or use .txt for a problem a line.",
        )
    return [
        Record.of(f"line {n}", {"text": line.rstrip()})
        for n, line in enumerate(lines_of(text), 1)
        if line.strip()
    ]
