"""Formulas, each written three ways at once: as plain text, LaTeX and MathML."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from mdag_operators import Operator

_RELATION, _SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = range(6)
_SIGNS = {  # the LaTeX of each, and how tightly it binds
    "+": ("+", _SUM),
    "−": ("-", _SUM),
    "±": (r"\pm", _SUM),
    "×": (r"\times", _PRODUCT),
    "÷": (r"\div", _PRODUCT),
    "≈": (r"\approx", _RELATION),
    "≤": (r"\le", _RELATION),
    "≥": (r"\ge", _RELATION),
}
_FENCES = {
    "abs": ("|", "|", "|", "|"),
    "": ("(", ")", "(", ")"),
}
_ARITHMETIC = {"add": "+", "sub": "−", "mul": "×", "div": "÷"}
SIGNED = frozenset({*_ARITHMETIC, "pow", "neg", "abs", "sqrt", "factorial"})  # those that infix has signs for


class Formula(NamedTuple):
    """`mathml` is one element."""

    text: str
    latex: str
    mathml: str
    binding: int = _ATOM


def _row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _mo(symbol: str) -> str:
    return f"<mo>{html.escape(symbol)}</mo>"


def digits(text: str) -> Formula:
    """Write a decimal, such as -2.5 or 1.2e+30."""
    if text.startswith("-"):
        return negative(digits(text[1:]))
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return joined(digits(mantissa), "×", power(digits("10"), digits(str(int(exponent)))))
    return Formula(text, text, f"<mn>{text}</mn>")


def in_words(identifier: str) -> str:
    """Return total_baked as "total baked". An index, as in x_1, stays."""
    if re.fullmatch(r"._.{1,2}|_.*|.*_", identifier):
        return identifier
    return re.sub("_+", " ", identifier)


def name(identifier: str) -> Formula:
    text = in_words(identifier)
    if indexed := re.fullmatch(r"([A-Za-z])([0-9]+)", text):
        letter, index = indexed.groups()
        return Formula(text, f"{letter}_{{{index}}}", f"<msub><mi>{letter}</mi><mn>{index}</mn></msub>")
    if text == "pi":
        return Formula("π", r"\pi ", "<mi>π</mi>")
    style = "mathit" if text.isascii() else "text"
    latex = text if re.fullmatch("[A-Za-z]", text) else f"\\{style}{{{text}}}".replace("_", r"\_")
    return Formula(text, latex.replace(" ", r"\ "), f"<mi>{html.escape(text)}</mi>")


def _fenced(inner: Formula, kind: str = "") -> Formula:
    left, right, latex_left, latex_right = _FENCES[kind]
    return Formula(
        left + inner.text + right,
        rf"\left{latex_left}{inner.latex}\right{latex_right}",
        _row(_mo(left), inner.mathml, _mo(right)),
    )


def _operand(part: Formula, binding: int, *, first: bool = False) -> Formula:
    """Bracket a part that binds less tightly, or whose sign would follow another."""
    if part.binding < binding or (part.text.startswith("-") and not first):
        return _fenced(part)
    if part.binding == _FRACTION and binding >= _PRODUCT:  # a stacked fraction needs none
        return part._replace(text=f"({part.text})")
    return part


def joined(left: Formula, symbol: str, right: Formula) -> Formula:
    """Put an operator or a relation between two formulas."""
    latex, binding = _SIGNS.get(symbol, (symbol, _RELATION))
    if binding > _RELATION:
        left = _operand(left, binding, first=True)
        if (binding, right.binding) != (_SUM, _FRACTION) or right.text.startswith("-"):
            right = _operand(right, binding + 1)
    return Formula(
        f"{left.text} {symbol} {right.text}",
        f"{left.latex} {latex} {right.latex}",
        _row(left.mathml, _mo(symbol), right.mathml),
        binding,
    )


def equal(*parts: Formula) -> Formula:
    """Chain formulas with =, leaving out one that repeats the one before."""
    distinct = [part for i, part in enumerate(parts) if not i or part.text != parts[i - 1].text]
    return reduce(lambda left, right: joined(left, "=", right), distinct)


def listed(parts: Sequence[Formula]) -> Formula:
    if len(parts) == 1:
        return parts[0]
    texts, latex, mathml, _ = zip(*parts, strict=True)
    return Formula(", ".join(texts), r",\ ".join(latex), _row(_mo(",").join(mathml)), _RELATION)


def negative(part: Formula) -> Formula:
    part = part if part.binding == _FRACTION and part.text[0] != "-" else _operand(part, _PRODUCT)
    return Formula(f"-{part.text}", f"-{part.latex}", _row(_mo("−"), part.mathml), min(part.binding, _POWER))


def over(above: Formula, below: Formula) -> Formula:
    return Formula(
        f"{_operand(above, _PRODUCT, first=True).text}/{_operand(below, _ATOM).text}",
        rf"\frac{{{above.latex}}}{{{below.latex}}}",
        f"<mfrac>{above.mathml}{below.mathml}</mfrac>",
        _FRACTION,
    )


def power(base: Formula, exponent: Formula) -> Formula:
    base = _operand(base, _ATOM)
    raised = {"2": "²", "3": "³"}.get(exponent.text) or f"^{_operand(exponent, _ATOM).text}"
    mathml = f"<msup>{base.mathml}{exponent.mathml}</msup>"
    return Formula(base.text + raised, f"{base.latex}^{{{exponent.latex}}}", mathml, _POWER)


def beside(factor: Formula, part: Formula) -> Formula:
    """Write a product with no sign, as in 2x or 3√2."""
    factor = _operand(factor, _PRODUCT, first=True)
    part = _operand(part, _PRODUCT) if part.binding <= _SUM else part
    return Formula(
        factor.text + part.text, f"{factor.latex} {part.latex}", _row(factor.mathml, part.mathml), _PRODUCT
    )


def call(operator: str, operands: Sequence[Formula]) -> Formula:
    """Write a use of an operator with its sign of infix, or else as a call."""
    first = operands[0]
    if operator in _ARITHMETIC:
        return joined(first, _ARITHMETIC[operator], operands[1])
    if operator == "pow":
        return power(*operands)
    if operator == "neg":
        return negative(first)
    if operator in _FENCES:
        return _fenced(first, operator)
    if operator == "sqrt":
        text = f"√{_operand(first, _ATOM).text}"
        return Formula(text, rf"\sqrt{{{first.latex}}}", f"<msqrt>{first.mathml}</msqrt>", _POWER)
    if operator == "factorial":
        first = _operand(first, _ATOM)
        return Formula(f"{first.text}!", f"{first.latex}!", _row(first.mathml, _mo("!")), _POWER)
    return beside(name(operator), _fenced(listed(operands)))._replace(binding=_ATOM)


def declared(operator: Operator, operands: Sequence[Formula], language: str | None = None) -> Formula:
    """Write a use of an operator with its own LaTeX, and in its wording if a language is given."""
    formula = call(operator.name, operands)
    if operator.signature.latex:
        formula = formula._replace(latex=operator.signature.latex(*(part.latex for part in operands)))
    if language and operator.name not in SIGNED:
        text = operator.in_words([part.text for part in operands], language)
        formula = formula._replace(text=text, mathml=f"<mtext>{html.escape(text)}</mtext>")
    return formula
