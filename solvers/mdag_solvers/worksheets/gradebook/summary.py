"""Says what was marked, and accounts for every sheet, row and column that was not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from mdag.errors import listing, quote
from mdag_solvers.worksheets.gradebook.reading import FORMAT, Gradebook
from mdag_solvers.worksheets.gradebook.tables import Table, opening
from mdag_solvers.worksheets.gradebook.totals import commonest_wrong, count_marks


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _table_lines(table: Table, name: str, most: int | None) -> Iterator[str]:
    counts = table.row_counts
    wording = {
        "headings": "of headings",
        "key": "of the key",
        "answers": "of answers",
        "passed": "not marked",
    }
    parts = ", ".join(f"{count:,} {wording[part]}" for part, count in counts.items() if count)
    yield f"{name} has {_counted(sum(counts.values()), 'row')}: {parts}."
    for row, reason in table.passed[:most]:
        yield f"  Row {row.number} ({opening(row)}) is not marked: {reason}."
    if most is not None and (rest := table.passed[most:]):
        yield f"  Nor are these rows: {listing(str(passed.row.number) for passed in rest)}."
    if others := [quote(table.heading_of(column)) for column in table.other_columns]:
        yield f"  These columns are not marked: {listing(others, most or len(others))}."
    yield from (f"  {note}" for note in table.notes)
    noted = [question for question in table.questions if question.notes]
    limit = len(noted) if most is None else 4 * most
    yield from (f"  {question.short_name}: {' '.join(question.notes)}" for question in noted[:limit])
    if noted[limit:]:
        yield f"  {len(noted) - limit:,} more questions have notes, which --json and the workbook list."


def summary_lines(gradebook: Gradebook, most: int | None = 12) -> Iterator[str]:
    """Yield the summary for people. `most` shortens long lists, for a terminal."""
    tables = gradebook.tables
    students = _counted(sum(len(table.students) for table in tables), "student")
    counts = count_marks(answer for table in tables for answer in table.answers)
    marks = ", ".join(f"{count:,} {mark}" for mark, count in counts.items())
    yield f"Marked {_counted(sum(counts.values()), 'answer')} of {students}: {marks}."
    sources = Counter[str](question.key_from for table in tables for question in table.questions)
    wording = {"teacher": "your key", "solver": "the solver's", "": "no key"}
    keys = ", ".join(
        f"{sources[source]:,} with {text}" for source, text in wording.items() if sources[source]
    )
    yield f"{_counted(sources.total(), 'question')}: {keys}."
    for table in tables:
        name = f"The sheet {quote(table.title)}" if table.title else gradebook.name
        if sum(other.title == table.title for other in tables) > 1:
            name = f"{name}, from row {table.header[0].number},"
        yield from _table_lines(table, name, most)
    for title, rows, reason in gradebook.passed:
        is_part = any(table.title == title for table in tables)
        name = (
            f"{'Another table in the' if is_part else 'The'} sheet {quote(title)}"
            if title
            else "Another table"
        )
        yield f"{name}, with {_counted(rows, 'row')}, is not marked: {reason}."
    yield from gradebook.notes


def _table_data(table: Table) -> dict[str, Any]:
    questions = []
    for question, answers in table.by_question().items():
        shared = commonest_wrong(answers)
        questions.append(
            {
                "question": question.heading,
                "key": question.key.text or None,
                "key_from": question.key_from or None,
                "marks": count_marks(answers),
                "commonest_wrong": {"answer": shared[0].cell.text, "count": len(shared)} if shared else None,
                "notes": question.notes,
            }
        )
    return {
        "sheet": table.title or None,
        "rows": table.row_counts,
        "passed_rows": [{"row": row.number, "reason": reason} for row, reason in table.passed],
        "passed_columns": [*map(table.heading_of, table.other_columns)],
        "notes": table.notes,
        "students": [
            {"student": student.name, "marks": count_marks(answers)}
            for student, answers in table.by_student().items()
        ],
        "questions": questions,
    }


def summary_data(gradebook: Gradebook) -> dict[str, Any]:
    """Return the summary for programs."""
    return {
        "format": FORMAT,
        "marks": count_marks(answer for table in gradebook.tables for answer in table.answers),
        "tables": [*map(_table_data, gradebook.tables)],
        "passed_sheets": [
            {"sheet": title or None, "rows": rows, "reason": reason}
            for title, rows, reason in gradebook.passed
        ],
        "notes": gradebook.notes,
    }
