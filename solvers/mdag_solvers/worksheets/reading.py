"""Reads the bytes of a file into a sheet: a table of problems, a plain list of them, or a document."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import PurePath

from mdag import DataError
from mdag.errors import quote, suggest
from mdag_solvers.datasets.columns import Columns
from mdag_solvers.datasets.numbers import decimal_mark
from mdag_solvers.datasets.reading import header_test, rows_of
from mdag_solvers.plugin.rows import DataFormat, Row
from mdag_solvers.support.files import is_word_file, naming, parse_records
from mdag_solvers.support.files.records import Contents, Record, account, field_name
from mdag_solvers.worksheets.documents import Document, read_document
from mdag_solvers.worksheets.documents.labels import read_label
from mdag_solvers.worksheets.documents.lines import text_lines, with_plain_spaces
from mdag_solvers.worksheets.documents.lists import is_a_problem_a_line
from mdag_solvers.worksheets.documents.markdown import markdown_lines
from mdag_solvers.worksheets.documents.problems import PICTURE, Problem, number_of
from mdag_solvers.worksheets.documents.references import refers_to_picture
from mdag_solvers.worksheets.documents.word import word_lines
from mdag_solvers.worksheets.documents.word.paragraphs import UNREAD
from mdag_solvers.worksheets.sheet import Sheet

_STUDENTS = (
    "studentanswer",
    "studentanswers",
    "studentsanswer",
    "studentsanswers",
    "pupilanswer",
    "pupilsanswer",
    "studentresponse",
    "学生答案",
)
_NUMBER_HEADINGS = ("#", "no", "no.", "number", "item", "q", "序号", "题号")
_MOST_NAMED = 20  # problems in one note


def _doubt_notes(problems: Sequence[Problem]) -> list[str]:
    doubted: dict[str, list[str]] = {}
    for problem in problems:
        if problem.doubt:
            name = f"{problem.number} ({problem.place})" if problem.number else problem.place
            doubted.setdefault(problem.doubt, []).append(name)
    return [
        f"To check, because {doubt}: {', '.join(names[:_MOST_NAMED])}"
        + (f" and {len(names) - _MOST_NAMED:,} more." if len(names) > _MOST_NAMED else ".")
        for doubt, names in doubted.items()
    ]


def _document_sheet(document: Document) -> Sheet:
    if not document.problems:
        raise DataError("it has no problems", hint="\n".join(account(document.passed_over)))
    headings = {"number": "number", "text": "text"}
    if any(problem.section for problem in document.problems):
        headings = {"section": "section"} | headings
    rows = []
    for problem in document.problems:
        record = Record.of(problem.place, {name: getattr(problem, name) or None for name in headings})
        fault = record.fault or (UNREAD if problem.doubt == UNREAD else "")
        rows.append((Row("" if fault else problem.text, place=problem.place, fault=fault), record))
    return Sheet(
        rows,
        document.problems,
        headings,
        {},
        is_document=True,
        title=document.title,
        passed_over=document.passed_over,
        notes=[*document.notes, *_doubt_notes(document.problems)],
    )


def _row_problem(row: Row, record: Record) -> Problem:
    """A row is numbered by its id, by a column such as No., or by the start of its text."""
    numbers = (
        record.shown(name)
        for name, heading in zip(record.fields, record.headings, strict=True)
        if heading.lower().partition(" (column ")[0] in _NUMBER_HEADINGS
    )
    number = next((str(one) for one in (row.id, *numbers) if one not in (None, "")), "")
    wording = with_plain_spaces(row.text).strip()
    if (label := read_label(wording)) and label.kind == "number" and number in ("", number_of(label)):
        number, wording = number_of(label), wording[len(label.text) :].strip()
    return Problem(row.place, row.text, wording, number, doubt=PICTURE if refers_to_picture(wording) else "")


def _table_sheet(
    contents: Contents, formats: Collection[DataFormat], column: str | None, columns: Columns
) -> Sheet:
    rows, contents = rows_of(contents, formats, columns)
    headings: dict[str, str] = {}
    for record in contents.records:
        for name, heading in zip(record.fields, record.headings, strict=True):
            headings.setdefault(name, heading)
    students = [name for name in _STUDENTS if name in headings] if column is None else [field_name(column)]
    marked = students[0] if students else None
    if marked is not None and marked not in headings:
        raise DataError(f"it has no column {quote(column)}", hint=suggest(str(column), headings.values()))
    unmarked = [
        f"The column {quote(headings[name])} is not marked; --mark chooses one." for name in students[1:]
    ]
    cells = (record.fields.get(marked or "") for record in contents.records)
    pairs = list(zip(rows, contents.records, strict=True))
    problems = [_row_problem(row, record) for row, record in pairs]
    return Sheet(
        pairs,
        problems,
        headings,
        columns,
        marked,
        decimal_mark(cells, contents.records[0].delimiter),
        passed_over=contents.passed_over,
        notes=[*contents.notes, *unmarked, *_doubt_notes(problems)],
    )


def _text_document(contents: Contents, suffix: str) -> Document | None:
    """Return None for text that is a table with several columns, or has a problem a line."""
    if contents.text is None:
        return None
    names = {name for record in contents.records for name in record.fields}
    if suffix in (".md", ".markdown"):
        return read_document(markdown_lines(contents.text)) if names.isdisjoint(_STUDENTS) else None
    lines = text_lines(contents.text)
    has_header = len(contents.records) < len(lines)  # which may only be the heading "Questions"
    if len(names) > 1 or is_a_problem_a_line(lines[1:] if has_header and not contents.passed_over else lines):
        return None
    document = read_document(lines)
    is_line_for_line = [problem.place for problem in document.problems] == [line.place for line in lines]
    return None if is_line_for_line and all(p.text == p.wording for p in document.problems) else document


def read_sheet(
    content: bytes,
    name: str,
    formats: Collection[DataFormat],
    *,
    column: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
) -> Sheet:
    """Read a file's bytes. Its `name` gives the suffix, and begins the message of a DataError.

    `column` has the answers to mark. By default, one that is named like `student answer` does.
    """
    suffix, columns = PurePath(name).suffix.lower(), columns or {}
    wants_columns = column is not None or bool(columns)
    with naming(name):
        if is_word_file(content) or (suffix == ".docx" and content.startswith(b"PK")):
            if wants_columns:
                raise DataError("a Word file has no columns for --mark or --column to name")
            return _document_sheet(read_document(word_lines(content)))
        contents = parse_records(content, suffix, header_test(formats, columns), encoding)
        if not wants_columns and (document := _text_document(contents, suffix)):
            return _document_sheet(document)
        return _table_sheet(contents, formats, column, columns)
