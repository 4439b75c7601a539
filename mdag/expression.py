"""Expression trees, kept flat in postfix order so that nothing recurses on their depth."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeVar

from mdag.errors import GrammarError, LimitError
from mdag.graph import Operand, as_operand
from mdag.limits import MAX_TREE_NODES
from mdag.literals import format_decimal

T = TypeVar("T")


class Call(NamedTuple):
    """An inner node: an operator with one result, and how many operands it has here."""

    operator: str
    arity: int


Node = Call | Operand


def spelled(node: Node | int) -> list[Node]:
    """Return a node as infix would spell it, in postfix: -1/3 is div(neg(1), 3)."""
    if isinstance(node, Call):
        return [node]
    value = as_operand(node)
    if isinstance(value, str):
        return [value]
    sign: list[Node] = [Call("neg", 1)] if value < 0 else []
    if format_decimal(value) is not None:
        return [abs(value), *sign]
    return [Fraction(abs(value.numerator)), *sign, Fraction(value.denominator), Call("div", 2)]


@dataclass(frozen=True, slots=True, init=False)
class Expression:
    """A tree of names, unsigned decimals and calls. Other numbers are stored as calls on those."""

    postfix: tuple[Node, ...]

    def __init__(self, postfix: Iterable[Node | int]) -> None:
        nodes = tuple(part for node in postfix for part in spelled(node))
        if len(nodes) > MAX_TREE_NODES:
            raise LimitError(f"the expression has more than {MAX_TREE_NODES:,} nodes")
        depth = 0
        for node in nodes:
            if isinstance(node, Call):
                if not 0 < node.arity <= depth:
                    raise GrammarError(f"{node.operator} lacks an operand")
                depth -= node.arity
            depth += 1
        if depth != 1:
            raise GrammarError(f"an expression must come to one value, not {depth}")
        object.__setattr__(self, "postfix", nodes)

    @classmethod
    def from_prefix(cls, prefix: Iterable[Node]) -> Expression:
        postfix: list[Node] = []
        calls: list[Call] = []
        missing: list[int] = []
        for node in prefix:
            if isinstance(node, Call):
                calls.append(node)
                missing.append(node.arity)
                continue
            postfix.append(node)
            while missing and missing[-1] == 1:
                missing.pop()
                postfix.append(calls.pop())
            if missing:
                missing[-1] -= 1
        if calls:
            raise GrammarError(f"{calls[-1].operator} lacks an operand")
        return cls(postfix)

    @property
    def names(self) -> tuple[str, ...]:
        """The names in the expression, in order of first appearance."""
        return tuple(dict.fromkeys(node for node in self.postfix if isinstance(node, str)))

    def fold(self, leaf: Callable[[Operand], T], call: Callable[[str, list[T]], T]) -> T:
        """Combine the tree from its leaves up."""
        stack: list[T] = []
        for node in self.postfix:
            if isinstance(node, Call):
                stack[-node.arity :] = [call(node.operator, stack[-node.arity :])]
            else:
                stack.append(leaf(node))
        return stack[0]

    def walk(self, layout: Callable[[int, list[int]], Iterable[int | T]]) -> Iterator[T]:
        """Yield pieces from the root down, in linear time.

        `layout` gets the positions in `postfix` of a node and its children. It returns pieces,
        with a child's position wherever that child's own pieces belong.
        """
        children: list[list[int]] = []
        roots: list[int] = []
        for position, node in enumerate(self.postfix):
            first = len(roots) - (node.arity if isinstance(node, Call) else 0)
            children.append(roots[first:])
            roots[first:] = [position]
        todo: list[int | T] = [*roots]
        while todo:
            item = todo.pop()
            if isinstance(item, int):
                todo.extend(reversed(list(layout(item, children[item]))))
            else:
                yield item

    @property
    def prefix(self) -> tuple[Node, ...]:
        return tuple(self.walk(lambda position, children: [self.postfix[position], *children]))
