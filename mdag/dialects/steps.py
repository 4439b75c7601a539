"""The steps dialect: a program as its operations, one after another.

program   = (operation "[EOS]")* (operation | selection) "[EOO]"
operation = operator operand+
selection = "return" reference+
operand   = reference | constant

The references q0, q1, … are the quantities and then each result in turn.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mdag.dialects.grammar import EOO, EOS, RETURN, Grammar, reference_index
from mdag.errors import GrammarError
from mdag.graph import Graph, Input, Operand, Operation
from mdag.limits import MAX_OPERATIONS
from mdag.literals import format_literal, token_operand
from mdag.signatures import Signatures


class StepsState(NamedTuple):
    values: int  # references that exist
    steps: int = 0  # operations finished
    head: str = ""  # the open operation's operator, or RETURN; EOO at the end; "" between operations
    operands: int = 0


class StepsGrammar(Grammar[StepsState]):
    """The grammar of the steps dialect for a problem with this many quantities.

    The budgets are operations (`max_steps`), references (`max_values`), the size of a family
    (`max_size`) and the names after `return` (`max_answers`).

    >>> from mdag import Signature
    >>> grammar = StepsGrammar({"neg": Signature("neg", 1)}, 1, constants=["pi"])
    >>> grammar.allowed(grammar.advance(grammar.start, "neg"))
    ('q0', 'pi')
    """

    def __init__(
        self,
        signatures: Signatures,
        quantities: int,
        *,
        constants: Iterable[str] | None = None,
        max_steps: int = MAX_OPERATIONS,
        max_values: int = 10 * MAX_OPERATIONS,
        max_size: int = 32,
        max_answers: int = 32,
    ) -> None:
        super().__init__(signatures, quantities, constants)
        if min(max_size, max_answers) < 1:
            raise GrammarError("max_size and max_answers must be at least 1")
        self._shapes = {name: signature.shapes(max_size) for name, signature in signatures.items()}
        self._max_steps = max_steps
        self._max_values = max_values
        self._max_answers = max_answers
        self.start = StepsState(quantities)
        if not self.allowed(self.start):
            raise GrammarError("no program fits these operators and budgets")

    def is_complete(self, state: StepsState) -> bool:
        return state.head == EOO

    def _vocabulary(self, state: StepsState) -> Iterable[str]:
        return [*self._operands(state.values), EOS, EOO] if state.head else [*self._shapes, RETURN]

    def _has_room(self, state: StepsState, operator: str) -> bool:
        """Say whether the operator has a shape with another operand whose results still fit."""
        room = self._max_values - state.values
        return any(ins > state.operands and outs <= room for ins, outs in self._shapes[operator].items())

    def _step(self, state: StepsState, token: str) -> StepsState | None:
        values, steps, head, operands = state
        if head == EOO:
            return None
        if not head:
            if token == RETURN:
                opens = values > 0
            else:
                opens = token in self._shapes and steps < self._max_steps and self._has_room(state, token)
            return StepsState(values, steps, token) if opens else None
        if head == RETURN:
            if token == EOO and operands:
                return StepsState(values, steps, EOO)
            fits = operands < self._max_answers and reference_index(token) is not None
        elif token in (EOS, EOO):
            results = self._shapes[head].get(operands)
            if results is None or values + results > self._max_values:
                return None
            return StepsState(values + results, steps + 1, EOO if token == EOO else "")
        else:
            fits = self._has_room(state, head)
        return (
            StepsState(values, steps, head, operands + 1)
            if fits and self._is_operand(token, values)
            else None
        )

    def _build(self, tokens: Sequence[str], inputs: list[Input]) -> Graph:
        operations: list[Operation] = []
        values = len(inputs)
        for head, *operands, _ in split_steps(tokens):
            if head == RETURN:
                return Graph(inputs, operations, operands)
            outputs = [f"q{values + offset}" for offset in range(self._shapes[head][len(operands)])]
            operations.append(Operation(head, map(token_operand, operands), outputs))
            values += len(outputs)
        return Graph(inputs, operations)


def split_steps(tokens: Sequence[str]) -> list[tuple[str, ...]]:
    """Cut a sequence after each [EOS] and [EOO]."""
    ends = [index + 1 for index, token in enumerate(tokens) if token in (EOS, EOO)]
    return [tuple(tokens[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def to_steps(graph: Graph) -> tuple[str, ...]:
    """Write a graph in the steps dialect. Its inputs become q0, q1, … in order.

    >>> from mdag import parse_program
    >>> " ".join(to_steps(parse_program("a = 5\\nb = neg(a)\\nc = mul(b, 2)\\nreturn b")))
    'neg q0 [EOS] mul q1 2 [EOS] return q1 [EOO]'
    """
    references: dict[Operand, str] = {name: f"q{index}" for index, name in enumerate(graph.names)}
    tokens: list[str] = []
    for operation in graph.operations:
        tokens += [
            operation.operator,
            *(references.get(o) or format_literal(o) for o in operation.operands),
            EOS,
        ]
    if graph.answer != graph.default_answer:
        tokens += [RETURN, *(references[name] for name in graph.answer), EOS]
    return (*tokens[:-1], EOO)
