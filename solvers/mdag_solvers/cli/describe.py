"""A solution as people read it in a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import click

from mdag import format_program, to_infix
from mdag_operators import Answer, Value
from mdag_operators.values import display, is_approximate, to_fraction
from mdag_solvers.quantities import Quantity
from mdag_solvers.solution import Solution

_MOST_STEPS = 200


def _number(value: Value) -> str:
    """Write a value, with its decimal form where the exact one is a fraction or a root."""
    text = display(value)
    if is_approximate(value) or (isinstance(value, Fraction) and "/" not in text):
        return text
    number = to_fraction(value)
    return f"{text} ≈ {Decimal(number.numerator) / Decimal(number.denominator):.8g}"


def _named(answers: Sequence[Answer]) -> str:
    return ", ".join(f"{answer.name} = {_number(answer.value)}" for answer in answers)


def describe_quantities(quantities: Sequence[Quantity]) -> list[str]:
    return [
        f"{q.name} = {display(q.value)}"
        + (f'  ("{" ".join(q.text.split())}")' if q.text != display(q.value) else "")
        for q in quantities
    ]


def describe(solution: Solution) -> str:
    """Return the answer, the numbers found and the steps; nothing if there is no answer."""
    if (run := solution.execution) is None:
        return ""
    if run.solutions:
        width = len({answer.name for answer in run.answers})
        answer = "  or  ".join(_named(run.answers[i : i + width]) for i in range(0, len(run.answers), width))
    else:
        answer = _number(run.answers[0].value) if len(run.answers) == 1 else _named(run.answers)
    lines = [
        click.style(
            f"{'Best guess (unsure)' if solution.status == 'unsure' else 'Answer'}: {answer}", bold=True
        )
    ]
    if conditions := getattr(run.program, "conditions", ()):
        met = ", ".join(f"{to_infix(a)} {relation} {to_infix(b)}" for a, relation, b in conditions)
        lines.append(f"Chosen by {met} from: {'  or  '.join(map(_named, run.solutions))}")
    if run.undetermined:
        lines.append(f"Undetermined: {', '.join(run.undetermined)}")
    if solution.confidence is not None:
        lines.append(f"Confidence: {solution.confidence:.0%} ({solution.solver})")
    steps = [f"{', '.join(step.operation.outputs)}: {step.text}" for step in run.steps[:_MOST_STEPS]]
    if len(run.steps) > _MOST_STEPS:
        steps.append(f"… and {len(run.steps) - _MOST_STEPS:,} more, which --json lists")
    sections = {"Numbers": describe_quantities(solution.quantities), "Steps": steps}
    if solution.quantities and run.solutions and not steps:
        sections["Program"] = format_program(run.program).splitlines()
    for title, body in sections.items():
        lines += [f"{title}:", *(f"  {line}" for line in body)] if body else []
    return "\n".join(lines)
