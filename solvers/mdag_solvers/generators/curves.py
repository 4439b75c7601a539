"""Generates questions about a quadratic, with its formula as people type it.

The settings are situations, in `situations/curves`. Their `topic` is the curve's shape: `down`, `up`, `any`,
or `area` for one that stays above zero. Their questions are named after the labels below. This module fills
the slots {formula}, its right side {expression}, two inputs {p} and {q}, and a number of no use, {n}.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from mdag import DomainError, parse_program
from mdag.literals import format_literal
from mdag_operators import execute
from mdag_operators.values import to_fraction
from mdag_solvers.generators.situations.bank_files import load_situations
from mdag_solvers.generators.situations.situation import Situation
from mdag_solvers.generators.situations.wording import draw_slots, fill_slots, pick_wording
from mdag_solvers.plugin.rows import Row
from mdag_solvers.quantities import find_quantities

LABELS = {
    "extremum": "y = quadratic_extremum({a}, {b}, {c})",
    "vertex": "x = quadratic_vertex({a}, {b}, {c})",
    "both": "x = quadratic_vertex({a}, {b}, {c})\ny = quadratic_extremum({a}, {b}, {c})\nreturn x, y",
    "integral": "y = quadratic_integral({p}, {q}, {a}, {b}, {c})",
    "from_zero": "y = quadratic_integral(0, {q}, {a}, {b}, {c})",
    "roots": "u, v = quadratic_roots({a}, {b}, {c})",
    "last_root": "u, v = quadratic_roots({a}, {b}, {c})\nreturn v",
}
_INTEGRALS = ("integral", "from_zero")


def _coefficients(shape: str, kind: str, rng: random.Random) -> list[Fraction]:
    size = Fraction(rng.choice(["1"] * 5 + ["2", "3", "4", "5", "6", "8", "16", "4.9", "0.5", "0.2", "0.01"]))
    a = size * {"down": -1, "up": 1}.get(shape, rng.choice((1, 1, -1)))
    b, c = (
        Fraction(rng.randint(2, rng.choice((12, 12, 120)))),
        Fraction(rng.randint(2, rng.choice((15, 500)))),
    )
    if kind == "roots":
        first, second = (rng.randint(-9 if shape == "any" else 1, 12) for _ in range(2))
        return [a, -a * (first + second), a * first * second]
    if kind in _INTEGRALS:  # any term may be missing
        b *= rng.choice((1, 1, -1))
        terms = (a, b if rng.random() < 0.85 else b / abs(b), c)
        return [value if rng.random() < 0.72 else Fraction(0) for value in terms]
    if shape == "any":
        b = rng.choice((1, -1)) * (b if rng.random() < 0.85 else Fraction(rng.randint(0, 1)))
    else:
        b *= -1 if a > 0 else 1  # the vertex lies at a positive input
    return [a, b, c * rng.choice((1, 1, 0, -1 if kind != "last_root" and shape != "up" else 1))]


def typed(coefficients: Sequence[Fraction], x: str, rng: random.Random) -> str:
    """Write a polynomial in one of the usual styles, without its zero terms and its factors of 1."""
    square, times = rng.choice(("^2", "^2", "^2", "²", "²", "**2")), rng.choice([""] * 8 + ["*", " * ", " "])
    gap, minus = rng.choice((" ", " ", " ", "")), rng.choice("---−")
    terms = [term for term in zip(coefficients, (x + square, x, ""), strict=True) if term[0]]
    if rng.random() < 0.25:
        terms = terms[::-1] if rng.random() < 0.7 else [*terms[1:2], *terms[:1], *terms[2:]]
    text = ""
    for value, power in terms:
        if text:
            text += gap + (minus if value < 0 else "+") + gap
        elif value < 0:
            text += minus
        if not power:
            text += format_literal(abs(value))
        else:
            text += power if abs(value) == 1 else format_literal(abs(value)) + times + power
    return text


def _label(kind: str, numbers: Mapping[str, Fraction], text: str) -> str:
    """Refer to the text's quantities by name: a missing term's 0 is not the 0 of "from 0 to 3"."""
    quantities = find_quantities(text)
    names = {quantity.value: quantity.name for quantity in quantities}
    lines, operands = [f"{quantity.name} = {quantity.value}" for quantity in quantities], {}
    for letter, value in numbers.items():
        if letter in "abc" and abs(value) in (0, 1):
            operands[letter] = str(value)
        elif letter in "abc" and value not in names:  # the minus stands between two terms
            lines.append(f"{letter} = neg({names[-value]})")
            operands[letter] = letter
        elif value in names:
            operands[letter] = names[value]
    return "\n".join([*lines, LABELS[kind].format_map(operands)])


def ask_about(curve: Situation, kind: str, rng: random.Random) -> Row | None:
    """Return one problem, or None if its numbers make no sense."""
    a, b, c = coefficients = _coefficients(curve.topic, kind, rng)
    p = rng.randint(-3 if curve.topic == "any" else 0, 5)
    numbers = {"a": a, "b": b, "c": c, "p": Fraction(p), "q": Fraction(max(p, 0) + rng.randint(1, 7))}
    numbers["n"] = Fraction(rng.randint(13, 95))
    words = draw_slots(curve, rng) | {name: format_literal(value) for name, value in numbers.items()}
    x, y = words["letter"], words["letter.2"]
    words["expression"] = typed(coefficients, x, rng)
    words["formula"] = (
        rng.choice((f"{y} = ", f"{y}({x}) = ", f"{y}({x}) = ", f"{y}({x})=")) + words["expression"]
    )
    text = pick_wording(f"{curve.intro} {curve.variables[kind].ask}", rng)
    sizes = [
        abs(v)
        for name, v in numbers.items()
        if (name in "abc" or f"{{{name}}}" in text) and abs(v) not in (0, 1)
    ]
    if not (a or b) or len(set(sizes)) < len(sizes):
        return None
    text = fill_slots(text, words)
    label = _label(kind, numbers, text)
    try:
        answers = tuple(to_fraction(answer.value) for answer in execute(parse_program(label)).answers)
    except DomainError:
        return None
    start = 0 if kind == "from_zero" else p
    inputs = [start + (numbers["q"] - start) * step / 20 for step in range(21)] if kind in _INTEGRALS else []
    if (
        curve.topic != "any"
        and min([*answers, *(a * t * t + b * t + c + Fraction(1, 100) for t in inputs)]) <= 0
    ):
        return None
    return Row(text, label, answers, type=kind)


def generate_curves(rng: random.Random) -> Iterator[Row]:
    """Yield problems without end, going through all the questions before any comes again."""
    questions = [(curve, kind) for curve in load_situations("curves") for kind in curve.variables]
    while True:
        rng.shuffle(questions)
        for question in questions:
            if row := next(filter(None, (ask_about(*question, rng) for _ in range(50))), None):
                yield row
