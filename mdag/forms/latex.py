"""Writes programs as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from mdag.equations import Program
from mdag.expression import Call, Expression
from mdag.forms.notation import NEG, SYMBOLS, leaf_text, needs_brackets
from mdag.graph import Graph, Operand
from mdag.signatures import Signatures

_RELATIONS = {"<=": r"\le", ">=": r"\ge"}
# For a caller who gives no signatures. Any other operator is then written as a call.
_AROUND = {
    Call("sqrt", 1): (r"\sqrt{", "}"),
    Call("abs", 1): (r"\left|", r"\right|"),
    Call("floor", 1): (r"\left\lfloor ", r"\right\rfloor "),
    Call("ceil", 1): (r"\left\lceil ", r"\right\rceil "),
}
_DIV = Call("div", 2)


def _escaped(name: str) -> str:
    return name.replace("_", r"\_")


def _leaf(leaf: Operand) -> str:
    if not isinstance(leaf, str) or len(leaf) == 1:
        return leaf_text(leaf)
    if indexed := re.fullmatch(r"([A-Za-z])_?([0-9]+)", leaf):
        return f"{indexed[1]}_{{{indexed[2]}}}"
    return r"\pi " if leaf == "pi" else rf"\mathit{{{_escaped(leaf)}}}"


def _declared(write: Callable[..., str], children: list[int]) -> list[int | str]:
    """Let an operator write itself around markers, and put its operands in their place."""
    pieces = write(*(f"\0{child}\0" for child in children)).split("\0")
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _tree(expression: Expression, signatures: Signatures) -> str:
    nodes = expression.postfix

    def layout(position: int, children: list[int]) -> list[int | str]:
        node = nodes[position]
        if not isinstance(node, Call):
            return [_leaf(node)]

        def operand(child: int) -> list[int | str]:
            last = child == children[-1]
            bare_fraction = nodes[child] == _DIV and node.operator != "pow"
            bracketed = needs_brackets(node, nodes[child], last=last) or (last and nodes[child] == NEG)
            return [r"\left(", child, r"\right)"] if bracketed and not bare_fraction else [child]

        first, final = children[0], children[-1]
        if node == _DIV:
            return [r"\frac{", first, "}{", final, "}"]
        if node == NEG:
            return ["-", *operand(first)]
        if node == Call("pow", 2):
            return [*operand(first), "^{", final, "}"]
        if node in SYMBOLS:
            return [
                *operand(first),
                r" \cdot " if node.operator == "mul" else f" {SYMBOLS[node]} ",
                *operand(final),
            ]
        if node.operator in signatures and (write := signatures[node.operator].latex):
            return _declared(write, children)
        opening, closing = _AROUND.get(node) or (
            rf"\operatorname{{{_escaped(node.operator)}}}\left(",
            r"\right)",
        )
        return [opening, *[piece for child in children for piece in (", ", child)][1:], closing]

    return "".join(expression.walk(layout)).strip()


def to_latex(program: Program | Expression, signatures: Signatures | None = None) -> str:
    """Write an expression as a formula, or a program as an `aligned` block (amsmath).

    With `signatures`, each operator is written as it declares.
    """
    tree = partial(_tree, signatures=signatures or {})
    if isinstance(program, Expression):
        return tree(program)
    rows = [(_leaf(item.name), tree(Expression([item.value]))) for item in program.inputs]
    if isinstance(program, Graph):
        for step in program.operations:
            call = Expression([*step.operands, Call(step.operator, len(step.operands))])
            rows.append((", ".join(map(_leaf, step.outputs)), tree(call)))
    else:
        rows += [(tree(left), tree(right)) for left, right in program.equations]
    lines = [f"  {left} &= {right}" for left, right in rows]
    for a, relation, b in getattr(program, "conditions", ()):
        lines.append(f"  {tree(a)} &{_RELATIONS.get(relation, relation)} {tree(b)}")
    if program.answer and program.answer != getattr(program, "default_answer", ()):
        lines.append(r"  \text{answer} &= " + ", ".join(map(_leaf, program.answer)))
    body = " \\\\\n".join(lines)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"
