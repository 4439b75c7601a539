"""The conversation that a language model is asked to continue. The operators in it are the registry's."""

from __future__ import annotations

import re

from mdag import format_literal
from mdag_plugins.llm.language import CONSTANTS
from mdag_solvers.plugin import Problem

Message = dict[str, str]
_RULES = """\
You turn a math word problem into a program. You never calculate: the program is run for you.
The problem's numbers are named q0, q1, and so on. Each line applies one operator, and gives each \
result the next free name. An operand is an earlier name or one of these constants: {constants}.
Calls can't be nested. The last line returns what the question asks for. Reply with the program alone.

Operators:
{operators}"""
_EXAMPLES = (
    (
        "Jo has 6 jars of 15 olives each, and eats 11. How many are left?\nq0 = 6\nq1 = 15\nq2 = 11",
        "q3 = mul(q0, q1)\nq4 = sub(q3, q2)\nreturn q4",
    ),
    (
        "A rack holds 19 bicycles and tricycles, with 45 wheels. How many are tricycles?\nq0 = 19\nq1 = 45",
        "q2, q3 = linsolve(1, 1, 2, 3, q0, q1)\nreturn q3",
    ),
    (
        "A coat costs $80. It is 15% off. What does it cost now?\nq0 = 80\nq1 = 0.15 (15%)",
        "q2 = sub(1, q1)\nq3 = mul(q0, q2)\nreturn q3",
    ),
)


def conversation(problem: Problem) -> list[Message]:
    operators = "\n".join(problem.usages.get(name, name) for name in problem.signatures)
    messages = [
        {"role": "system", "content": _RULES.format(constants=", ".join(CONSTANTS), operators=operators)}
    ]
    for question, program in _EXAMPLES:
        if all(name in problem.signatures for name in re.findall(r"(\w+)\(", program)):
            messages += [{"role": "user", "content": question}, {"role": "assistant", "content": program}]
    lines = [problem.text.strip()]
    for quantity in problem.quantities:
        value = format_literal(quantity.value)
        lines.append(f"{quantity.name} = {value}" + ("" if quantity.text == value else f" ({quantity.text})"))
    return [*messages, {"role": "user", "content": "\n".join(lines)}]


def correction(reply: str, fault: str) -> list[Message]:
    """Return the turns that ask again."""
    return [
        {"role": "assistant", "content": reply[-2000:].strip() or "(nothing)"},
        {
            "role": "user",
            "content": f"That program fails: {fault}\nReply with the whole corrected program alone.",
        },
    ]
