"""Reads a file into records, whatever its container and however it was saved."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mdag import DataError
from mdag_solvers.support.files.decoding import decode, lines_of
from mdag_solvers.support.files.json_records import json_records, looks_like_json
from mdag_solvers.support.files.parquet import parquet_records
from mdag_solvers.support.files.records import Contents, IsHeader, Record
from mdag_solvers.support.files.tables import delimited_records, workbook_records

_ZIP = b"PK\x03\x04"
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old .xls or .doc file, or an encrypted one; save it as plain .xlsx or .docx",
    b"%PDF": "a PDF; save its problems as text",
    b"\x1f\x8b": "compressed; unpack it first",
    b"{\\rtf": "rich text; save it as .docx or plain text",
}


_SUFFIXES = {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".parquet", ".txt"}
_NO_DATA = re.compile(r"(?i)[.~]|readme|licen[cs]e|notice|dataset_(?:infos?|dict)\.json|state\.json")


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Put in the place of each folder its data files, and those of its subfolders, in order of name."""
    files: list[Path] = []
    for path in paths:
        found = [path]
        if path.is_dir():
            inside = (
                file
                for file in sorted(path.rglob("*"))
                if file.suffix.lower() in _SUFFIXES and file.is_file()
            )
            found = [file for file in inside if not any(map(_NO_DATA.match, file.relative_to(path).parts))]
        if not found:
            raise DataError(
                f"{path} holds no data files", hint=f"These are read: {' '.join(sorted(_SUFFIXES))}."
            )
        files += found
    return files


def read_bytes(path: Path) -> bytes:
    """Return a file's content, or standard input's for the path `-`."""
    try:
        return sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise DataError(f"can't read {path}: {error.strerror}") from error


@contextmanager
def naming(file: Path | str) -> Iterator[None]:
    """Put a file's name before the message of an error in its content."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{file}: {error.message}", hint=error.hint) from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return a text file's content, in whichever encoding it was saved."""
    content = read_bytes(path)
    with naming(path):
        return decode(content, encoding)


def is_word_file(content: bytes) -> bool:
    """A zip file has the names of its parts in plain bytes, in a list at its end."""
    return content.startswith(_ZIP) and bool(re.search(rb"word/document\d*\.xml", content[-1_000_000:]))


def refuse_foreign(content: bytes) -> None:
    for magic, kind in _FOREIGN.items():
        if content.startswith(magic):
            raise DataError(f"it is {kind}")


def line_records(text: str) -> list[Record]:
    """Return a record for each line that is not blank."""
    lines = enumerate(lines_of(text), 1)
    return [Record.of(f"line {number}", {"text": line.rstrip()}) for number, line in lines if line.strip()]


def parse_records(content: bytes, suffix: str, is_header: IsHeader, encoding: str | None = None) -> Contents:
    """Read JSON, JSON Lines, CSV, TSV, xlsx, Parquet, or plain text with a problem a line."""
    if is_word_file(content):
        raise DataError("it is a Word document, which only `mdag solve --input` reads")
    if content.startswith(_ZIP):
        return workbook_records(content, is_header)
    if content.startswith(b"PAR1") and (suffix == ".parquet" or content.endswith(b"PAR1")):
        return Contents(parquet_records(content))
    refuse_foreign(content)
    text = decode(content, encoding)
    if not text.strip():
        return Contents([])
    if looks_like_json(text) or (suffix in (".json", ".jsonl", ".ndjson") and text.lstrip()[0] in '[{"'):
        return Contents(json_records(text))
    is_data = suffix in (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet")
    if (table := delimited_records(text, is_header)) is not None:
        return table if is_data else table._replace(text=text)
    if is_data:
        raise DataError(
            f"it is neither JSON nor a table with a column of problems; it starts {text.strip()[:60]!r}",
            hint="Give the table a header row with a column `text`, or name one with --column. "
            "Use .txt for a problem a line.",
        )
    return Contents(line_records(text), text=text)
