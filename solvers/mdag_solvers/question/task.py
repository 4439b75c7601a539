"""What is left to do for one question, once the rules have read it."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from mdag import Program
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.measures.table import Unit
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.rounding import Rounding
from mdag_solvers.question.terms import ANSWER, Term


class Task(NamedTuple):
    story: Passage  # what a solver reads
    direct: Program | Term | None = None  # the rules' own answer, where no solver is needed
    conversion: Term = ANSWER  # from the answer to the story, to the one that is asked for
    rounding: Rounding | None = None
    whole_things: Rounding | None = None  # for a count that comes out as a fraction
    split: tuple[Unit, Unit] | None = None  # the two units of an answer "in hours and minutes"
    form: AnswerForm = AnswerForm()
    doubt: str | None = None  # why no answer to this text can be sure
    factors: frozenset[Fraction] = frozenset()  # that the rules applied, so that a solver must not
    counts_things: bool = False  # so that a fraction is in doubt
    has_unlike_units: bool = False  # so that a program with no factor of its own is in doubt
