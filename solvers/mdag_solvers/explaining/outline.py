"""What an explanation needs of a solution, and what it is made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from mdag import MdagError
from mdag_operators import Execution
from mdag_solvers.explaining.phrases import Line
from mdag_solvers.quantities import Quantity
from mdag_solvers.question.forms import AnswerForm


class Outcome(Protocol):
    """What an explanation needs of a solution."""

    @property
    def status(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def form(self) -> AnswerForm: ...
    @property
    def label(self) -> str | None: ...
    @property
    def choice(self) -> str | None: ...
    @property
    def parts(self) -> Sequence[Outcome]: ...
    @property
    def solver(self) -> str | None: ...
    @property
    def doubt(self) -> str | None: ...
    @property
    def confidence(self) -> float | None: ...
    @property
    def error(self) -> MdagError | None: ...
    @property
    def execution(self) -> Execution | None: ...
    @property
    def quantities(self) -> Sequence[Quantity]: ...
    @property
    def also_asked(self) -> Sequence[Outcome]: ...
    @property
    def agreed(self) -> Sequence[str]: ...


class Item(NamedTuple):
    """`names` are the values of the program that it is about. `label` says in words what a step finds."""

    names: tuple[str, ...]
    lines: Sequence[Line]
    label: str = ""


class Section(NamedTuple):
    key: str  # numbers, steps, assumed or unused
    title: str
    items: Sequence[Item]


class Explanation(NamedTuple):
    language: str
    problem: str
    answer: Line
    notes: Sequence[Line] = ()
    sections: Sequence[Section] = ()
