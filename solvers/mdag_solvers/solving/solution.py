"""The result of solving a problem or running a program."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from mdag import MdagError, format_program
from mdag_operators import Answer, Execution, Step
from mdag_operators.values import exact_text
from mdag_solvers.explaining.display import display
from mdag_solvers.explaining.explanation import explain
from mdag_solvers.explaining.rendering import FORMATS, plain
from mdag_solvers.quantities import Quantity, detect_language
from mdag_solvers.question.forms import AnswerForm, read_form
from mdag_solvers.selection.givens import assumed_constants, unused_inputs
from mdag_solvers.selection.voting import Support

Status = Literal["solved", "unsure", "refused", "error"]


class ShownAnswer(Answer):
    """An answer with its `display`: the value as a person would write it for this question."""

    display: str

    def to_dict(self) -> dict[str, str | float | None]:
        return super().to_dict() | {"display": self.display}


def _shown(run: Execution, form: AnswerForm, text: str) -> tuple[ShownAnswer, ...]:
    language = detect_language(text)
    answers = tuple(ShownAnswer(*answer) for answer in run.answers)
    for answer in answers:
        answer.display = plain(display(answer.value, form, run, language))
    return answers


@dataclass(frozen=True, kw_only=True)
class Solution:
    """An outcome. `refused` and `error` have an `error` and no answers.

    `doubt` says why it is `unsure`. `alternatives` are the runs of lower-ranked candidates that reach other
    answers. `also_asked` has the outcomes of a chain's other solvers. `parts` has the outcome of each part
    of the question, with its `label`. `choice` is the label of the option that the answer matches.
    `agreed` names the solver of each independent vote for the answer, where there was a vote.
    """

    status: Status
    execution: Execution | None = None
    confidence: float | None = None
    quantities: tuple[Quantity, ...] = ()
    solver: str | None = None
    alternatives: tuple[Execution, ...] = ()
    error: MdagError | None = None
    doubt: str | None = None
    text: str = ""
    also_asked: tuple[Solution, ...] = ()
    parts: tuple[Solution, ...] = ()
    label: str | None = None
    choice: str | None = None
    agreed: tuple[str, ...] = ()
    _form: AnswerForm | None = field(default=None, repr=False)
    _support: Support = field(default_factory=Support, repr=False)

    @property
    def form(self) -> AnswerForm:
        """How the answer is written. Not part of the public interface."""
        return self._form or read_form(self.text)

    @cached_property
    def answers(self) -> tuple[ShownAnswer, ...]:
        if not self.parts or self.error:
            return _shown(self.execution, self.form, self.text) if self.execution else ()
        answers = [answer for part in self.parts for answer in part.answers]
        if self.execution is None:
            return tuple(answers)
        named = tuple(ShownAnswer(*answer) for answer in self.execution.answers)
        for new, old in zip(named, answers, strict=True):
            new.display = old.display
        return named

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.execution.steps if self.execution else ()

    @property
    def program(self) -> str | None:
        """The program in the text form. Run again, it gives the same answers."""
        return format_program(self.execution.program) if self.execution else None

    @property
    def unit(self) -> str | None:
        """The unit that the question names, if there is one answer."""
        return self.form.unit if len(self.answers) == 1 else None

    def explain(self, form: str = "text", *, language: str | None = None) -> str:
        """Return the answer and its working for people, as `text`, `markdown`, `latex` or `html`.

        `language` is "en" or "zh", and by default the problem's.
        """
        if form not in FORMATS:
            raise ValueError(f"form must be one of {', '.join(FORMATS)}, not {form!r}")
        return FORMATS[form](explain(self, language))

    def _repr_html_(self) -> str:
        return self.explain("html")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.explain())

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints."""
        result: dict[str, Any] = {
            "status": self.status,
            "answers": [answer.to_dict() for answer in self.answers],
            "unit": self.unit,
            "confidence": self.confidence,
            "doubt": self.doubt,
            "quantities": [quantity_dict(quantity) for quantity in self.quantities],
            "program": self.program,
            "steps": [_step_dict(step) for step in self.steps],
            "solver": self.solver,
            "error": self.error and error_dict(self.error),
            "choice": self.choice,
            "agreed": [*self.agreed],
            "parts": [*map(_part_dict, self.parts)],
        }
        if self.execution and self.text:
            program = self.execution.equations or self.execution.program
            result["assumed"] = [*map(str, assumed_constants(program) if self.quantities else ())]
            result["unused"] = unused_inputs(program)
            result["alternatives"] = [
                {
                    "answers": [answer.to_dict() for answer in _shown(run, self.form, self.text)],
                    "program": format_program(run.program),
                }
                for run in self.alternatives
            ]
        if self.also_asked:
            fields = ("solver", "status", "confidence", "answers", "error")
            result["also_asked"] = [
                {key: other[key] for key in fields} for other in map(Solution.to_dict, self.also_asked)
            ]
        if self.execution and self.execution.solutions:
            result["solutions"] = [[answer.to_dict() for answer in row] for row in self.execution.solutions]
            result["undetermined"] = list(self.execution.undetermined)
        return result


def _part_dict(part: Solution) -> dict[str, Any]:
    return {"label": part.label} | {key: value for key, value in part.to_dict().items() if key != "parts"}


def quantity_dict(quantity: Quantity) -> dict[str, Any]:
    fields = {key: getattr(quantity, key) for key in ("name", "text", "start", "end")}
    return fields | {"exact": str(quantity.value)}


def error_dict(error: MdagError) -> dict[str, Any]:
    places = {key: getattr(error, key) for key in ("line", "column", "step", "token")}
    return {"kind": error.kind, "message": str(error)} | {
        key: n for key, n in places.items() if n is not None
    }


def _step_dict(step: Step) -> dict[str, Any]:
    return {
        "operator": step.operation.operator,
        "operands": [exact_text(value) for value in step.operands],
        "results": [answer.to_dict() for answer in map(Answer, step.operation.outputs, step.results)],
        "text": step.text,
    }
