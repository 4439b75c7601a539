"""A table of a class's answers, whichever way its sheet lays them out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mdag.errors import quote
from mdag_solvers.marking.amounts import Mark
from mdag_solvers.marking.spelling import folded
from mdag_solvers.support.files.workbook import BLANK, Cell
from mdag_solvers.worksheets.gradebook.grids import Row
from mdag_solvers.worksheets.gradebook.headings import Heading, Role, is_problem, split_label


@dataclass(eq=False)
class Question:
    """`heading` is as typed. One that `is_doubtful` may be no question, and is marked only with a key."""

    heading: str
    label: str = ""
    problem: str = ""
    key: Cell = BLANK
    key_from: Literal["teacher", "solver", ""] = ""
    is_doubtful: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def short_name(self) -> str:
        return self.heading if len(self.heading) <= 40 else self.heading[:39] + "…"


@dataclass(eq=False)
class Student:
    name: str


@dataclass(eq=False)
class Answer:
    student: Student
    question: Question
    row: int
    column: int
    cell: Cell
    mark: Mark = field(default=Mark("blank"))


class PassedRow(NamedTuple):
    row: Row
    reason: str


@dataclass
class Table:
    """Each row of a sheet that is not blank is in one table's header, `keys`, `rows` or `passed`.

    `used` has the columns that name a student, a question or a key.
    """

    title: str
    headings: list[Heading]
    header: list[Row]
    keys: list[Row] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    passed: list[PassedRow] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    used: set[int] = field(default_factory=set)
    has_a_row_for_each_student: bool = False
    notes: list[str] = field(default_factory=list)

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, heading in enumerate(self.headings) if heading.role in roles]

    @property
    def row_counts(self) -> dict[str, int]:
        return {
            "headings": len(self.header),
            "key": len(self.keys),
            "answers": len(self.rows),
            "passed": len(self.passed),
        }

    @property
    def questions(self) -> list[Question]:
        return list(dict.fromkeys(answer.question for answer in self.answers))

    @property
    def students(self) -> list[Student]:
        return list(dict.fromkeys(answer.student for answer in self.answers))

    @property
    def answer_columns(self) -> list[int]:
        return sorted({answer.column for answer in self.answers})

    @property
    def other_columns(self) -> list[int]:
        """The columns that have something in them, and play no part in the marks."""
        taken = self.used.union(self.answer_columns)
        filled = {column for row in (*self.header, *self.rows) for column in row.filled}
        return sorted(filled - taken)

    def by_student(self) -> dict[Student, list[Answer]]:
        groups: dict[Student, list[Answer]] = {}
        for answer in self.answers:
            groups.setdefault(answer.student, []).append(answer)
        return groups

    def by_question(self) -> dict[Question, list[Answer]]:
        groups: dict[Question, list[Answer]] = {}
        for answer in self.answers:
            groups.setdefault(answer.question, []).append(answer)
        return groups

    def heading_of(self, column: int) -> str:
        return self.headings[column].text or f"column {column_letters(column)}"

    def name_in(self, row: Row) -> str:
        """Return a row's student by name, or else by number or email address."""
        name = " ".join(filter(None, map(row.text, self.columns("name"))))
        return name or next(filter(None, map(row.text, reversed(self.columns("id")))), "")


def column_letters(column: int) -> str:
    """Name a column, counted from 0, as a spreadsheet does: A, B, … Z, AA."""
    higher, last = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def new_question(names: Sequence[str], key: Cell = BLANK) -> Question:
    """Make a question from the texts that name it, such as its number and its problem."""
    label = next(filter(None, (split_label(name)[0] for name in names)), "")
    problem = re.sub(r"\A\d{4,}: ", "", next(filter(is_problem, names), ""))  # Canvas puts an ID first
    return Question(names[0], label, problem, key, "teacher" if key.text else "")


def with_unit(key: Cell, unit: str) -> Cell:
    text = f"{key.text} {unit}"
    return Cell(text, text, key.doubt) if key.text and unit else key


def distinct(cells: Iterable[Cell]) -> list[Cell]:
    """Return the cells that are not blank, without those that repeat a text."""
    return list({folded(cell.text): cell for cell in cells if cell.text}.values())


def opening(row: Row) -> str:
    """Return the start of a row, by which a message can point to it."""
    return quote(", ".join(map(row.text, row.filled[:4])))
