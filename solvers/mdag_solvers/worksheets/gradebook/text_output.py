"""A marked gradebook as JSON Lines or CSV, with a row for each student and question."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from mdag_solvers.support.files.records import field_name
from mdag_solvers.support.terminal import printable
from mdag_solvers.worksheets.gradebook.reading import FORMAT, Gradebook
from mdag_solvers.worksheets.gradebook.tables import Answer, Table, column_letters
from mdag_solvers.worksheets.layouts import inert


def _answers(table: Table) -> Iterator[Answer]:
    for answers in table.by_student().values():
        yield from answers


def _fields(table: Table, answer: Answer) -> dict[str, Any]:
    question = answer.question
    return {
        "student": answer.student.name,
        "question": question.heading,
        "student_answer": answer.cell.text,
        "key": question.key.text or None,
        "mark": answer.mark.mark,
        "reason": answer.mark.reason or None,
        "key_from": question.key_from or None,
        "problem": question.problem or None,
        "sheet": table.title or None,
        "cell": f"{column_letters(answer.column)}{answer.row}",
        "format": FORMAT,
    }


def as_json_lines(gradebook: Gradebook) -> bytes:
    rows = (_fields(table, answer) for table in gradebook.tables for answer in _answers(table))
    text = "".join(printable(json.dumps(row, ensure_ascii=False)) + "\n" for row in rows)
    return text.encode("utf-8", "backslashreplace")


def _own_headings(table: Table) -> dict[int, str]:
    """Name the teacher's other columns, so that none has the name of one of ours or of another."""
    taken = {*map(field_name, _fields(table, table.answers[0]))}
    headings = {}
    for column in table.other_columns:
        heading = table.heading_of(column)
        while field_name(heading) in taken:
            heading = f"input_{heading}"
        taken.add(field_name(heading))
        headings[column] = heading
    return headings


def as_csv(gradebook: Gradebook) -> bytes:
    """The teacher's other columns follow ours. A byte-order mark tells Excel that it is UTF-8."""
    records = []
    for table in gradebook.tables:
        rows, headings = {row.number: row for row in table.rows}, _own_headings(table)
        for answer in _answers(table):
            own = {heading: rows[answer.row].text(column) for column, heading in headings.items()}
            records.append(_fields(table, answer) | own)
    names = list(dict.fromkeys(name for record in records for name in record))
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_ALL)
    writer.writerow(map(inert, names))
    writer.writerows([inert(record.get(name) or "") for name in names] for record in records)
    return ("\ufeff" + buffer.getvalue()).encode("utf-8", "backslashreplace")
