"""Reads the lines of a working back, with none of the code that wrote them."""

import ast
import operator
import re
from fractions import Fraction
from xml.etree import ElementTree

import sympy

from mdag_solvers.explaining.explanation import explain
from mdag_solvers.explaining.formulas import Formula
from mdag_solvers.explaining.rendering import plain

SIGNS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
ANYWHERE = [{"x": Fraction(x), "y": Fraction(y)} for x, y in ((101, 17), (-53, 211), (997, -89))]
MOVES = {
    "Add {} to both sides": operator.add,
    "Subtract {} from both sides": operator.sub,
    "Multiply both sides by {}": operator.mul,
    "Divide both sides by {}": operator.truediv,
}


def value(text, at):
    """Read school notation with Python's own parser."""
    text = text.translate(str.maketrans({"−": "-", "×": "*", "÷": "/", "²": "**2", " ": ""}))
    text = re.sub(r"(?<=[\da-z)])(?=[a-z(√])", "*", re.sub(r"√([\d.]+)", r"√(\1)", text)).replace("√", "R")

    def walk(node):
        if isinstance(node, ast.BinOp):
            return SIGNS[type(node.op)](walk(node.left), walk(node.right))
        if isinstance(node, ast.UnaryOp):
            return -walk(node.operand)
        if isinstance(node, ast.Call):
            return sympy.sqrt(walk(node.args[0]))
        return at[node.id] if isinstance(node, ast.Name) else Fraction(ast.get_source_segment(text, node))

    return walk(ast.parse(text, mode="eval").body)


def from_latex(latex):
    text = re.sub(r"\\left|\\right| ", "", latex).replace(r"\times", "×").replace(r"\div", "÷")
    text = text.replace(r"\pm", "±").replace("^{2}", "²").replace("\\,", ",").replace(",\\", ",")
    while "{" in text:
        shorter = re.sub(r"\\sqrt{([^{}]*)}", r"√(\1)", text)
        shorter = re.sub(r"\\frac{([^{}]*)}{([^{}]*)}", r"((\1)/(\2))", shorter)
        assert shorter != text
        text = shorter
    return text


def from_mathml(element):
    shape = {"mfrac": "(({})/({}))", "msup": "({})**{}", "msqrt": "√({})"}.get(element.tag)
    parts = [*map(from_mathml, element)]
    return shape.format(*parts) if shape else element.text or "".join(parts)


def holds(statement, at):
    """With ± in it, one of the signs must do."""
    for sign in "+-":
        first, *others = (value(side, at) for side in statement.replace("±", sign).split("="))
        if all(first == other or sympy.expand(first - other) == 0 for other in others):
            return True
    return False


def lines_of(solution, language="en"):
    [section] = (section for section in explain(solution, language).sections if section.key == "steps")
    return [line for item in section.items for line in item.lines]


def steps(solution, language="en"):
    return [*map(plain, lines_of(solution, language))]


def assert_true_in_every_form(solution, planted):
    """Each equation holds at each planted solution, or one of them does where a line says "or"."""
    for read in (
        lambda formula: formula.text,
        lambda formula: from_latex(formula.latex),
        lambda formula: from_mathml(ElementTree.fromstring(formula.mathml)),
    ):
        for at in map(dict, planted):
            for line in lines_of(solution):
                formulas = [read(part) for part in line if isinstance(part, Formula)]
                statements = [one for formula in formulas for one in formula.split(",") if "=" in one]
                if plain(line).startswith("Use the quadratic formula"):
                    at |= {one.split("=")[0].strip(): value(one.split("=")[1], {}) for one in statements}
                quantifier = any if "  or  " in line else all
                assert quantifier(holds(statement, at) for statement in statements), plain(line)
    assert not re.search("[A-Za-z]{3}", " ".join(steps(solution, "zh")))


def assert_each_line_does_what_it_says(lines):
    numbered, before = {}, None
    for line in lines:
        line, _, label = line.partition("  … ")
        said, _, equation = re.sub("^(Solve|and) ", r"\1: ", line).partition(": ")
        if said in ("Solution", "Check") or re.match("Find|One of|Only|Take the sq|Use the quad", said):
            if not said.startswith("Find"):
                return
            continue
        left, right = equation.split(" = ")[:2]
        after = [value(side, at) for at in ANYWHERE for side in (left, right)]
        assert after == expected_sides(said, before, after, numbered), line
        before = numbered[label] = after


def expected_sides(said, before, after, numbered):
    """Do what a line says to the values that the earlier sides have at some arbitrary points."""
    for phrase, move in MOVES.items():
        if found := re.fullmatch(phrase.format("(.*)"), said):
            return [move(side, value(found[1], ANYWHERE[n // 2])) for n, side in enumerate(before)]
    if said == "Swap the sides":
        return [before[n + (-1) ** n] for n in range(len(before))]
    if found := re.fullmatch(r"Multiply (\S+) by (\d+)", said):
        return [side * int(found[2]) for side in numbered[found[1]]]
    if found := re.match(r"\w+ the equations, (\S+) (.) (\S+),", said):
        return [
            *map(operator.add if found[2] == "+" else operator.sub, numbered[found[1]], numbered[found[3]])
        ]
    if found := re.fullmatch(r"(Tidy|Take|Rearrange) (\S+)", said):
        before = numbered[found[2]]
    if said.startswith(("Rearrange", "Move every term")):
        old, new = ([a - b for a, b in zip(s[::2], s[1::2], strict=True)] for s in (before, after))
        return after if new in (old, [-difference for difference in old]) else None
    return after if re.match(r"Solve|and|Put .* into", said) else before
