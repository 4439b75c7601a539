"""The tree dialect: a prefix expression, or equations in unknowns.

program   = tree "[EOO]"  |  equations ["return" unknown+] "[EOO]"
equations = "=" tree tree  |  ";" "=" tree tree equations
tree      = operator tree+ | reference | constant | unknown

Operators are those with one result; a family appears in its smallest shape. Unknowns appear in
equations only, and an equation set has at least one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mdag.dialects.grammar import EOO, RETURN, Grammar, reference_index
from mdag.equations import Equation, EquationSet, Program
from mdag.errors import GrammarError, quote
from mdag.expression import Call, Expression, Node
from mdag.graph import Graph, Input, Operand
from mdag.limits import MAX_TREE_NODES
from mdag.literals import NAMED_CONSTANTS, format_literal, token_operand
from mdag.rewrites.binary import expand
from mdag.rewrites.trees import from_expressions, to_expressions
from mdag.signatures import Signatures

UNKNOWNS = ("x", "y", "z", "u", "v", "w")
_SHORTEST_EQUATION = 3


class TreeState(NamedTuple):
    phase: str = "start"  # then "tree"; or "joined" (after ";") and "equation"; then RETURN or EOO
    used: int = 0  # tokens spent
    slots: int = 0  # subtrees still to come in this expression or equation
    more: bool = False  # another equation must follow this one
    unknowns: frozenset[str] = frozenset()  # seen so far; after RETURN, those not yet selected
    selected: bool = False


def tree_arities(signatures: Signatures) -> dict[str, int]:
    """Return the operators that the dialect has, each with its number of operands."""
    shapes = ((name, *next(iter(signature.shapes(1).items()))) for name, signature in signatures.items())
    return {name: ins for name, ins, _ in shapes if set(signatures[name].shapes(2).values()) == {1}}


class TreeGrammar(Grammar[TreeState]):
    """The grammar of the tree dialect. `max_nodes` bounds the tokens before `return` or [EOO]."""

    def __init__(
        self,
        signatures: Signatures,
        quantities: int,
        *,
        constants: Iterable[str] | None = None,
        unknowns: Iterable[str] = UNKNOWNS,
        max_nodes: int = MAX_TREE_NODES,
    ) -> None:
        super().__init__(signatures, quantities, constants)
        self._unknowns = tuple(unknowns)
        for name in self._unknowns:
            taken = (
                name in signatures or name in (*NAMED_CONSTANTS, RETURN) or reference_index(name) is not None
            )
            if taken or not name.isidentifier():
                raise GrammarError(f"{quote(name)} can't name an unknown")
        if max_nodes < 1:
            raise GrammarError("max_nodes must be at least 1")
        self._arities = tree_arities(signatures)
        self._max_nodes = max_nodes
        self.start = TreeState()

    def is_complete(self, state: TreeState) -> bool:
        return state.phase == EOO

    def _vocabulary(self, state: TreeState) -> Iterable[str]:
        return [";", "=", *self._arities, *self._operands(self.quantities), *self._unknowns, RETURN, EOO]

    def _step(self, state: TreeState, token: str) -> TreeState | None:
        if state.phase == EOO:
            return None
        if state.phase == RETURN:
            if token in state.unknowns:
                return state._replace(unknowns=state.unknowns - {token}, selected=True)
            return TreeState(EOO) if token == EOO and state.selected else None
        if state.phase in ("tree", "equation") and not state.slots and not state.more:
            if token == RETURN and state.unknowns:
                return state._replace(phase=RETURN)
            return TreeState(EOO) if token == EOO else None
        after = self._grow(state._replace(used=state.used + 1), token)
        if after is None:
            return None
        still_needed = after.slots + _SHORTEST_EQUATION * (after.more + (after.phase == "joined"))
        lacks_unknown = after.phase == "equation" and not still_needed and not after.unknowns
        return None if lacks_unknown or after.used + still_needed > self._max_nodes else after

    def _grow(self, state: TreeState, token: str) -> TreeState | None:
        if not state.slots and self._unknowns:
            if token == "=":
                return state._replace(phase="equation", slots=2, more=state.phase == "joined")
            if token == ";" and state.phase != "joined":
                return state._replace(phase="joined", more=True)
        if state.phase == "start":
            state = state._replace(phase="tree", slots=1)
        if not state.slots:
            return None
        if token in self._arities:
            return state._replace(slots=state.slots - 1 + self._arities[token])
        if token in self._unknowns and state.phase == "equation":
            return state._replace(slots=state.slots - 1, unknowns=state.unknowns | {token})
        return state._replace(slots=state.slots - 1) if self._is_operand(token, self.quantities) else None

    def _build(self, tokens: Sequence[str], inputs: list[Input]) -> Program:
        end = tokens.index(RETURN) if RETURN in tokens else len(tokens) - 1
        trees: list[Expression] = []
        nodes: list[Node] = []
        slots = 1
        for token in tokens[:end]:
            if token not in (";", "="):
                nodes.append(
                    Call(token, self._arities[token]) if token in self._arities else token_operand(token)
                )
                slots += self._arities.get(token, 0) - 1
                if not slots:
                    trees.append(Expression.from_prefix(nodes))
                    nodes, slots = [], 1
        if len(trees) == 1:
            return from_expressions(trees, inputs)
        unknowns = dict.fromkeys(token for token in tokens if token in self._unknowns)
        return EquationSet(inputs, unknowns, map(Equation, trees[::2], trees[1::2]), tokens[end + 1 : -1])


def to_tree(program: Program, signatures: Signatures) -> tuple[str, ...]:
    """Write a program in the tree dialect. Inputs become q0, q1, …, and unknowns x, y, z, u, v, w.

    A graph must have one answer. Its operations that the dialect lacks are expanded.
    """
    arities = tree_arities(signatures)

    def words(tree: Expression, names: dict[Operand, str]) -> Iterable[str]:
        for node in tree.prefix:
            if isinstance(node, Call) and arities.get(node.operator) != node.arity:
                raise GrammarError(f"the tree dialect has no {node.operator} of {node.arity} operands")
            yield node.operator if isinstance(node, Call) else names.get(node) or format_literal(node)

    names: dict[Operand, str] = {item.name: f"q{index}" for index, item in enumerate(program.inputs)}
    if isinstance(program, Graph):
        if len(program.answer) > 1:
            raise GrammarError(f"a tree has one value, and this program has {len(program.answer)} answers")
        graph = expand(program, signatures, keep=lambda op: arities.get(op.operator) == len(op.operands))
        names |= {item.name: format_literal(item.value) for item in graph.inputs[len(program.inputs) :]}
        return (*words(to_expressions(graph, signatures)[0], names), EOO)

    if program.conditions:
        raise GrammarError("the tree dialect has no conditions", hint="Remove the `where` lines.")
    if len(program.unknowns) > len(UNKNOWNS):
        raise GrammarError(f"the tree dialect has at most {len(UNKNOWNS)} unknowns")
    names |= dict(zip(program.unknowns, UNKNOWNS, strict=False))
    tokens: list[str] = []
    for number, (left, right) in enumerate(program.equations, 1):
        if number < len(program.equations):
            tokens.append(";")
        tokens += ["=", *words(left, names), *words(right, names)]
    if program.answer:
        tokens += [RETURN, *dict.fromkeys(names[name] for name in program.answer)]
    return (*tokens, EOO)
