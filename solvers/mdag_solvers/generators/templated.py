"""Generates problems from the templates that operators declare.

A template that names its results is a statement, and statements chain, as in the CMWPA set of
the GeDe paper (appendix A.4). One that does not is a whole question.
"""

from __future__ import annotations

import math
import random
import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from mdag import (
    DataError,
    DomainError,
    Graph,
    Input,
    LimitError,
    Operation,
    format_program,
    remove_dead_steps,
)
from mdag.errors import suggest
from mdag.literals import format_literal
from mdag_operators import Operator, Registry, execute
from mdag_operators.operator_type import placeholders
from mdag_operators.ranges import Range
from mdag_operators.values import to_fraction
from mdag_solvers.plugin.rows import Row

CMWPA_OPERATORS = ("add", "sub", "mul", "div", "pow", "linsolve", "quadratic_extremum", "quadratic_integral")
_ASKS = ("Find {}.", "What is {}?", "Give the value of {}.", "Work out {}.")
_ARITHMETIC = CMWPA_OPERATORS[:4]
_ATTEMPTS = 2000
_Template = tuple[Operator, str]


def _is_statement(operator: Operator, template: str) -> bool:
    return operator.result_names(1)[0] in placeholders(template)


def _templates(operator: Operator, *, statements: bool) -> list[_Template]:
    """Return an operator's templates. Where it declares none that will do, make one from its name."""
    found = [text for text in operator.templates if not statements or _is_statement(operator, text)]
    if not found:
        [(inputs, outputs)] = operator.signature.shapes(1).items()
        results = " and ".join(f"{{{name}}}" for name in operator.result_names(outputs))
        operands = " and ".join(f"{{{index}}}" for index in range(inputs))
        found = [f"Let {results} be the {operator.name.replace('_', ' ')} of {operands}."]
    return [(operator, text) for text in found]


def _operators(registry: Registry, names: Collection[str]) -> list[Operator]:
    for name in names:
        if name not in registry:
            raise DataError(f"there is no operator {name!r}", hint=suggest(name, registry))
    return [registry[name] for name in names]


def _row(text: str, graph: Graph, registry: Registry, kind: str) -> Row | None:
    """Return the problem, unless a step is dead, undefined or out of range, or a value is unwieldy."""
    if remove_dead_steps(graph) != graph:
        return None
    try:
        run = execute(graph, registry)
    except (DomainError, LimitError):
        return None
    for step in run.steps:
        ranges = map(step.operator.range_of, range(len(step.operands)))
        if not all(r is None or r.holds(to_fraction(v)) for r, v in zip(ranges, step.operands, strict=True)):
            return None
    if not all(not value or 1e-6 < abs(to_fraction(value)) < 1e9 for value in run.values.values()):
        return None
    return Row(
        text, format_program(graph), tuple(to_fraction(answer.value) for answer in run.answers), type=kind
    )


def _first(attempts: Iterator[Row | None], what: str) -> Row:
    if (row := next(filter(None, attempts), None)) is None:
        raise DataError(f"no valid problem for {what} in {_ATTEMPTS} draws of small numbers")
    return row


def generate_cmwpa(
    rng: random.Random, registry: Registry, names: Collection[str] = CMWPA_OPERATORS
) -> Iterator[Row]:
    """Yield problems that name six values, then two to four operations on them, and ask for the last."""
    choices = [_templates(operator, statements=True) for operator in _operators(registry, names)]

    def attempts() -> Iterator[Row | None]:
        # A chain gets several draws, or the easy ones would crowd out the rest.
        for _ in range(_ATTEMPTS // 50):
            chain = [rng.choice(rng.choice(choices)) for _ in range(rng.randint(2, 4))]
            yield from (_named_chain(rng, chain, registry) for _ in range(50))

    while True:
        yield _first(attempts(), ", ".join(names))


def _named_chain(rng: random.Random, chain: Sequence[_Template], registry: Registry) -> Row | None:
    count = max(6, *(operator.template_size(text) for operator, text in chain))
    # Small whole numbers are there for exponents and counts, and keep powers rational.
    numbers = [Fraction(n) for n in rng.sample(range(2, 6), 2)] + [
        Fraction(n, 10) for n in rng.sample(range(51, 400), count - 2)
    ]
    numbers = (
        [Fraction(n) for n in rng.sample(range(2, 30 + count), count)] if rng.random() < 0.3 else numbers
    )
    inputs = [Input(f"q{index}", number) for index, number in enumerate(rng.sample(numbers, count))]
    # An operator with ranges gets numbers from them to choose from.
    ranges = [
        bounds
        for operator, text in chain
        for n in range(operator.template_size(text))
        if (bounds := operator.range_of(n))
    ]
    for index, bounds in enumerate(ranges[:count]):
        inputs[index] = Input(f"q{index}", _in_range(rng, bounds, int(inputs[index].value)))
    names = [item.name for item in inputs]
    sentences = [f"Given {', '.join(map(str, inputs))}."]
    operations: list[Operation] = []
    for operator, template in chain:
        operands = rng.sample(names, operator.template_size(template))
        read = {operand for step in operations for operand in step.operands} | {*operands}
        if unread := [step for step in operations if read.isdisjoint(step.outputs)]:
            operands[rng.randrange(len(operands))] = rng.choice(unread[0].outputs)
        outputs = [
            f"q{len(names) + offset}" for offset in range(operator.signature.output_count(len(operands)))
        ]
        sentences.append(operator.fill(template, operands, outputs))
        operations.append(Operation(operator.name, operands, outputs))
        names += outputs
    answer = rng.choice(operations[-1].outputs)
    text = " ".join([*sentences, rng.choice(_ASKS).format(answer)])
    return _row(text, Graph(inputs, operations, [answer]), registry, chain[-1][0].name)


def generate_typed(rng: random.Random, registry: Registry, names: Collection[str] = ()) -> Iterator[Row]:
    """Yield short problems as people type them, for each of these operators (or all) in turn."""
    operators = _operators(registry, names or registry)
    arithmetic = [
        t for name in _ARITHMETIC if name in registry for t in _templates(registry[name], statements=True)
    ]
    while True:
        for operator in operators:
            chain = [rng.choice(_templates(operator, statements=False))]
            if _is_statement(*chain[0]) and arithmetic and rng.random() < 0.4:
                chain.append(rng.choice(arithmetic))
            yield _first((_typed_chain(rng, chain, registry) for _ in range(_ATTEMPTS)), operator.name)


def _in_range(rng: random.Random, bounds: Range | None, number: int) -> int | Fraction:
    """Keep a number that lies in an operand's range, or else draw one. People mostly write positive ones."""
    if bounds is None or bounds.holds(Fraction(number)):
        return number
    wholes = range(math.ceil(bounds.low), math.floor(bounds.high) + 1)
    wholes = range(max(wholes.start, 1), wholes.stop) or wholes
    if bounds.is_whole or (wholes.stop - wholes.start) > 3:
        return rng.randrange(wholes.start, wholes.stop)
    return bounds.low + (bounds.high - bounds.low) * Fraction(rng.randint(1, 19), 20)


def _typed_chain(rng: random.Random, chain: Sequence[_Template], registry: Registry) -> Row | None:
    sizes = [operator.template_size(template) for operator, template in chain]
    numbers = rng.sample(range(2, rng.choice([10, 30, 100]) + sum(sizes)), sum(sizes))
    letters = [
        f"{letter}{'_' * repeat}"
        for repeat in range(4)
        for letter in rng.choice(["mnkrst", "ABCDEF", "uvwzrs"])
    ]
    sentences: list[str] = []
    operations: list[Operation] = []
    for (operator, template), size in zip(chain, sizes, strict=True):
        operands: list[str | Fraction] = [
            Fraction(_in_range(rng, operator.range_of(index), numbers.pop())) for index in range(size)
        ]
        if operations:
            operands[rng.randrange(size)] = rng.choice(operations[-1].outputs)
        outputs = [letters.pop(0) for _ in range(operator.signature.output_count(size))]
        words = [format_literal(operand) for operand in operands]
        for place in re.findall(r"\+ \{(\w+)\}", template):  # people write x - 3, not x + -3
            index = (
                int(place)
                if place.isdecimal()
                else operator.parameters.index(place)
                if place in operator.parameters
                else -1
            )
            if (
                index >= 0
                and isinstance(value := operands[index], Fraction)
                and size > 2
                and rng.random() < 0.3
            ):
                template, operands[index] = template.replace(f"+ {{{place}}}", f"- {{{place}}}"), -value
        sentences.append(operator.fill(template, words, outputs))
        operations.append(Operation(operator.name, operands, outputs))
    answer = list(operations[-1].outputs)
    if _is_statement(*chain[-1]):
        answer = [rng.choice(answer)]
        sentences.append(rng.choice(_ASKS).format(*answer))
    return _row(" ".join(sentences), Graph([], operations, answer), registry, chain[0][0].name)
