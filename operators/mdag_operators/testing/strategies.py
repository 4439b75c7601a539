"""Hypothesis strategies. Each builds valid data and filters none, and shrinks towards the simplest."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from itertools import cycle, islice
from typing import Any

from hypothesis import strategies as st

from mdag import EOO, EOS, Grammar, Graph, Input, Operation, Signature
from mdag_operators.operator_type import Operator
from mdag_operators.powers import real_power
from mdag_operators.registry import Registry
from mdag_operators.values import Value, named_constant, normalise

_MAX_SIZE = 3  # of a family in a graph
_MOST_OPERANDS = 12  # with which a larger size is tried alone


def values(*, irrational: bool = False) -> st.SearchStrategy[Value]:
    """Small whole numbers and fractions, shrinking to 0; with `irrational`, also roots and pi."""
    rationals = st.integers(-5, 5).map(Fraction) | st.builds(
        Fraction, st.integers(-1000, 1000), st.integers(1, 12)
    )
    if not irrational:
        return rationals
    roots = st.sampled_from([2, 3, 5]).map(lambda n: real_power(Fraction(n), Fraction(1, 2)))
    return rationals | st.builds(
        lambda a, b: normalise(a + b), rationals, roots | st.builds(named_constant, st.just("pi"))
    )


def operands(operator: Operator, *, irrational: bool = False) -> st.SearchStrategy[tuple[Value, ...]]:
    """Operands for an operator: by the strategy or the ranges that it declares, or else any."""
    if operator.strategy is not None:
        declared: st.SearchStrategy[Any] = operator.strategy(st)
        return declared.map(lambda drawn: tuple(map(normalise, drawn)))
    counts = [*operator.signature.shapes(2 if irrational else _MOST_OPERANDS)]
    counts = [count for size, count in enumerate(counts) if size < _MAX_SIZE or count <= _MOST_OPERANDS]

    def operand(index: int) -> st.SearchStrategy[Value]:
        if (bounds := operator.range_of(index)) is None:
            return values(irrational=irrational)
        if bounds.is_whole:
            return st.integers(int(bounds.low), int(bounds.high)).map(Fraction)
        return st.fractions(
            bounds.low, bounds.high, max_denominator=12 * bounds.low.denominator * bounds.high.denominator
        )

    return st.one_of([st.tuples(*map(operand, range(count))) for count in counts])


@st.composite
def graphs(
    draw: st.DrawFn, signatures: Mapping[str, Signature] | None = None, *, max_steps: int = 6
) -> Graph:
    """Graphs that fit the signatures, shrinking to one step. They may be undefined when run."""
    known = list((Registry().signatures if signatures is None else signatures).values())
    inputs = [
        Input(f"q{index}", value)
        for index, value in enumerate(draw(st.lists(values(), min_size=1, max_size=4)))
    ]
    names = [item.name for item in inputs]
    # No draw depends on another, so that Hypothesis can delete any step or operand.
    shapes = st.sampled_from([(s.name, *shape) for s in known for shape in s.shapes(_MAX_SIZE).items()])
    step = st.tuples(shapes, st.lists(st.integers(0, 20) | values(), min_size=1))
    operations = []
    for (name, arity, results), pool in draw(st.lists(step, min_size=1, max_size=max_steps)):
        drawn = islice(cycle(pool), arity)
        arguments = [names[-1 - item % len(names)] if isinstance(item, int) else item for item in drawn]
        operations.append(
            Operation(name, arguments, [f"q{len(names) + offset}" for offset in range(results)])
        )
        names += operations[-1].outputs
    answer = draw(st.lists(st.integers(0, 20), max_size=2))
    return Graph(inputs, operations, [names[-1 - place % len(names)] for place in answer])


@st.composite
def token_sequences(draw: st.DrawFn, grammar: Grammar[Any]) -> tuple[str, ...]:
    """Sequences that the grammar's masks allow, shrinking to short ones."""
    state, tokens = grammar.start, []
    while not grammar.is_complete(state):
        ending_first = sorted(
            grammar.allowed(state), key=lambda token: (token != EOO, token != EOS, not token[-1].isdigit())
        )
        tokens.append(draw(st.sampled_from(ending_first)))
        state = grammar.advance(state, tokens[-1])
    return tuple(tokens)
