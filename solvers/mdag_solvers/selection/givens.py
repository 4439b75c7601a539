"""Which numbers a program takes for granted, and which of the problem's it leaves out."""

from __future__ import annotations

import re
from fractions import Fraction

from mdag import EquationSet, Graph, Program, remove_dead_steps
from mdag.graph import Operand
from mdag.literals import NAMED_CONSTANTS

_COEFFICIENTS = ("linsolve", "quadratic_")  # there, 0 and ±1 only give a formula its shape
_ANIMALS = "legs|feet|paws|脚|腿|足"
_FACTS = [
    (Fraction(value), re.compile(cue, re.IGNORECASE), meaning)
    for value, cue, meaning in [
        ("7", "week|周|星期", "the days in a week"),
        ("12", "inch|英寸", "the inches in a foot"),
        ("12", "year|annual|年", "the months in a year"),
        ("3", "yards", "the feet in a yard"),
        ("24", "hour|小时|昼夜", "the hours in a day"),
        ("30", "month|月", "the days in a month"),
        ("52", "year|年", "the weeks in a year"),
        ("365", "year|年", "the days in a year"),
        ("60", "minute|分钟|秒|小时", "the minutes in an hour, or seconds in a minute"),
        ("3600", "second|秒", "the seconds in an hour"),
        ("100", "percent|%|百分", "the whole, in percent"),
        ("100", r"\bcents?\b", "the cents in a dollar"),
        ("100", r"centim|\bcm\b|厘米", "the step between two metric units"),
        ("1000", r"kilo|milli|\b(?:km|kg|ml|mm)\b|千米|千克|吨|毫", "the step between two metric units"),
        ("2", f"(?:hen|chicken|duck|bird|鸡|鸭).*(?:{_ANIMALS})", "the legs of an animal"),
        ("4", f"(?:rabbit|cow|goat|pig|dog|horse|sheep|兔).*(?:{_ANIMALS})", "the legs of an animal"),
        ("0.05", "nickel", "the value of a coin"),
        ("0.1", "dimes", "the value of a coin"),
        ("0.25", "quarters", "the value of a coin"),
        ("3.14", "", "an approximation of π"),
    ]
]


def _operands(program: Program) -> list[Operand]:
    """Return what the answer is computed from."""
    if isinstance(program, EquationSet):
        return [node for side in program.sides for node in side.postfix if isinstance(node, str | Fraction)]
    assert isinstance(program, Graph)
    return [
        *program.answer,
        *(
            operand
            for step in remove_dead_steps(program).operations
            for operand in step.operands
            if not (step.operator.startswith(_COEFFICIENTS) and operand in (0, 1, -1))
        ),
    ]


def assumed_constants(program: Program) -> list[Operand]:
    constants = (o for o in _operands(program) if not isinstance(o, str) or o in NAMED_CONSTANTS)
    return [constant for constant in dict.fromkeys(constants) if constant not in program.names]


def unused_inputs(program: Program) -> list[str]:
    used = set(_operands(program))
    return [item.name for item in program.inputs if item.name not in used]


def meaning_of(constant: Operand, text: str) -> str | None:
    """Say what a constant stands for, where the text has a cue for it."""
    return next(
        (meaning for value, cue, meaning in _FACTS if value == constant and cue.search(text[:2000])), None
    )
