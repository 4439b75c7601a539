"""Writes expressions in infix, prefix and postfix, and reads the last two back."""

from __future__ import annotations

import re

from mdag.errors import GrammarError, MdagError, ParseError, quote
from mdag.expression import Call, Expression, Node
from mdag.forms.scanner import check_length, locate
from mdag.graph import Operand
from mdag.literals import format_decimal, parse_literal
from mdag.signatures import Signatures, check_shape

SYMBOLS = {
    Call("add", 2): "+",
    Call("sub", 2): "-",
    Call("mul", 2): "*",
    Call("div", 2): "/",
    Call("pow", 2): "^",
}
NEG = Call("neg", 1)
_CALLS = {symbol: call for call, symbol in SYMBOLS.items()}
_BINDING = {_CALLS["+"]: 1, _CALLS["-"]: 1, _CALLS["*"]: 2, _CALLS["/"]: 2, NEG: 3, _CALLS["^"]: 4}
_WITH_ARITY = re.compile(r"(\w+)/([0-9]{1,6})")


def leaf_text(leaf: Operand) -> str:
    return leaf if isinstance(leaf, str) else format_decimal(leaf) or str(leaf)


def needs_brackets(parent: Call, child: Node, *, last: bool) -> bool:
    """Say whether infix would read another tree if this operand had no brackets."""
    if not isinstance(child, Call) or child not in _BINDING or parent not in _BINDING:
        return False
    if child == NEG and last:
        return False
    groups_this_way = last == (parent.operator == "pow")
    return _BINDING[child] < _BINDING[parent] + (not groups_this_way)


def to_infix(expression: Expression) -> str:
    """Write an expression with the fewest brackets that parse back to the same tree.

    >>> from mdag import parse_expression
    >>> to_infix(parse_expression("((a - (b - c)) * (d ^ (2)))"))
    '(a - (b - c)) * d^2'
    """
    nodes = expression.postfix

    def layout(position: int, children: list[int]) -> list[int | str]:
        node = nodes[position]
        if not isinstance(node, Call):
            return [leaf_text(node)]
        parts: list[list[int | str]] = [
            ["(", child, ")"] if needs_brackets(node, nodes[child], last=child == children[-1]) else [child]
            for child in children
        ]
        if node == NEG:
            return ["-", *parts[0]]
        if node in SYMBOLS:
            return [*parts[0], "^" if node.operator == "pow" else f" {SYMBOLS[node]} ", *parts[1]]
        return [f"{node.operator}(", *[piece for child in children for piece in (", ", child)][1:], ")"]

    return "".join(expression.walk(layout))


def _word(node: Node) -> str:
    if isinstance(node, Call):
        return SYMBOLS.get(node) or f"{node.operator}/{node.arity}"
    return leaf_text(node)


def to_prefix(expression: Expression) -> str:
    """Write words in prefix order. An operator with no sign carries its operand count: `sqrt/1`."""
    return " ".join(map(_word, expression.prefix))


def to_postfix(expression: Expression) -> str:
    """Write the same words as `to_prefix`, each operator after its operands."""
    return " ".join(map(_word, expression.postfix))


def _nodes(text: str, signatures: Signatures | None) -> list[Node]:
    check_length(text)
    nodes: list[Node] = []
    for match in re.finditer(r"\S+", text):
        try:
            nodes.append(_node(match[0], signatures))
        except MdagError as error:
            raise locate(error, text, *match.span()) from None
    return nodes


def _node(word: str, signatures: Signatures | None) -> Node:
    if word in _CALLS:
        return _CALLS[word]
    if (value := parse_literal(word)) is not None:
        return value
    if word.isidentifier():
        return word
    call = _WITH_ARITY.fullmatch(word)
    if call is None or not call[1].isidentifier():
        raise ParseError(f"{quote(word)} is no number, name or operator", hint="Put spaces between words.")
    if int(call[2]) == 0:
        raise GrammarError(f"{call[1]} needs an operand")
    if signatures is not None:
        check_shape(signatures, call[1], int(call[2]), 1)
    return Call(call[1], int(call[2]))


def parse_prefix(text: str, signatures: Signatures | None = None) -> Expression:
    """Read what `to_prefix` writes."""
    return Expression.from_prefix(_nodes(text, signatures))


def parse_postfix(text: str, signatures: Signatures | None = None) -> Expression:
    """Read what `to_postfix` writes."""
    return Expression(_nodes(text, signatures))
