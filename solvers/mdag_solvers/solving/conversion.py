"""Reads and writes a program in each form by its name, for `mdag run` and `mdag convert`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import mdag
from mdag import EquationSet, Expression, Graph, Input, Program
from mdag.literals import token_operand
from mdag_operators import Registry, execute, same, to_sympy
from mdag_solvers.question.checking import MAX_PROBLEM_CHARACTERS
from mdag_solvers.question.latex import without_latex
from mdag_solvers.question.maths.reading import read_maths
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.tidying import tidied, with_plain_characters

_NOTATIONS = {"infix": mdag.to_infix, "prefix": mdag.to_prefix, "postfix": mdag.to_postfix}
_GRAPH_FORMS: dict[str, Callable[[Graph, Registry], str]] = {
    "lowered": lambda graph, _: mdag.format_program(graph),
    "binary": lambda graph, registry: mdag.format_program(mdag.to_binary(graph, registry.signatures)),
    "pruned": lambda graph, _: mdag.format_program(mdag.remove_dead_steps(graph)),
    "canonical": lambda graph, registry: mdag.format_program(mdag.canonical(graph, registry.signatures)),
    "steps": lambda graph, _: " ".join(mdag.to_steps(graph)),
    "mermaid": lambda graph, _: mdag.to_mermaid(graph),
    "dot": lambda graph, _: mdag.to_dot(graph),
}
_PROGRAM_FORMS: dict[str, Callable[[Program, Registry], str]] = {
    "text": lambda program, _: mdag.format_program(program),
    "json": lambda program, _: mdag.to_json(program),
    "latex": lambda program, registry: mdag.to_latex(program, registry.signatures),
    "tree": lambda program, registry: " ".join(mdag.to_tree(program, registry.signatures)),
}
SOURCES = ("text", "json", *_NOTATIONS, "steps", "tree")
TARGETS = (*_PROGRAM_FORMS, *_NOTATIONS, *_GRAPH_FORMS, "sympy")


_IS_WHOLE_LINE = re.compile(r".*[\w)]\s*")  # and so an answer of its own, as `write` puts them
_WORDS_OR_LATEX = re.compile(r"(?i)[\\$]|\b(?:what is|evaluate|calculate|solve|when|where|and) |计算|解方程")


def _as_typed(text: str, registry: Registry) -> Program | None:
    """Read maths with words or LaTeX in it, as `solve` does."""
    task = read_maths(tidied(without_latex(with_plain_characters(Passage.of(text)))), registry.signatures)
    return task.direct if task and isinstance(task.direct, Graph | EquationSet) else None


def read(text: str, form: str, registry: Registry, quantities: Sequence[str] = ()) -> Program:
    """`quantities` are the values of q0, q1, … in the forms that do not state their inputs."""
    signatures, values = registry.signatures, [token_operand(word) for word in quantities]
    inputs = [Input(f"q{index}", value) for index, value in enumerate(values)]
    if form in ("steps", "tree"):
        grammar = mdag.StepsGrammar if form == "steps" else mdag.TreeGrammar
        return grammar(signatures, len(values)).parse(text.split(), values)
    if form in ("prefix", "postfix"):
        parse = mdag.parse_prefix if form == "prefix" else mdag.parse_postfix
        return mdag.from_expressions(
            [parse(line, signatures) for line in text.splitlines() if line.strip()], inputs
        )
    if form == "infix":
        if (
            len(text) <= MAX_PROBLEM_CHARACTERS
            and _WORDS_OR_LATEX.search(text)
            and (typed := _as_typed(text, registry))
        ):
            return typed
        lines = [line for line in text.splitlines() if line.strip()]
        if len(lines) > 1 and "=" not in text and all(map(_IS_WHOLE_LINE.fullmatch, lines)):
            names = [item.name for item in inputs]
            return mdag.from_expressions(
                [mdag.parse_expression(line, signatures, names=names) for line in lines], inputs
            )
        return mdag.parse_infix(text, signatures, inputs=inputs)
    program = mdag.from_json(text) if form == "json" else mdag.parse_program(text, signatures)
    program.check(signatures)
    return program


def write(program: Program, form: str, registry: Registry, *, values: bool) -> str:
    """Forms that need steps lower an equation set first. A formula form has a line for each answer."""
    if form in _PROGRAM_FORMS:
        return _PROGRAM_FORMS[form](program, registry)
    if form == "sympy":
        return "\n".join(map(str, to_sympy(program, registry, values=values)))
    if form == "infix" and isinstance(program, EquationSet):
        return _equations_in_infix(program, registry, values=values)
    graph = program if isinstance(program, Graph) else _lowered(program, registry)
    if form in _GRAPH_FORMS:
        return _GRAPH_FORMS[form](graph, registry)
    return "\n".join(map(_NOTATIONS[form], mdag.to_expressions(graph, registry.signatures, values=values)))


def _equations_in_infix(program: EquationSet, registry: Registry, *, values: bool) -> str:
    """Refuse what infix would read back as another program."""
    if program.conditions:
        raise mdag.GrammarError("the infix form has no conditions", hint="Remove the `where` lines.")
    if program.answer and set(program.answer) != set(program.unknowns):
        raise mdag.GrammarError(
            "the infix form has no `return`", hint="Remove that line, or use the text form."
        )
    given = {item.name: item.value for item in program.inputs if values}
    sides = [
        Expression(given.get(n, n) if isinstance(n, str) else n for n in s.postfix) for s in program.sides
    ]
    text = "; ".join(
        f"{mdag.to_infix(a)} = {mdag.to_infix(b)}" for a, b in zip(sides[::2], sides[1::2], strict=True)
    )
    again = mdag.parse_infix(text, registry.signatures, inputs=() if values else program.inputs)
    if not isinstance(again, EquationSet) or set(again.unknowns) != set(program.unknowns):
        raise mdag.GrammarError(
            "the infix form would have other unknowns", hint="It has no `unknown` line. Use the text form."
        )
    return text


def _lowered(equations: EquationSet, registry: Registry) -> Graph:
    """Return steps with the equations' own answers: no root twice, and none that the equations rule out."""
    graph = mdag.lower(equations, registry.signatures)
    wanted, roots = execute(equations, registry).answers, execute(graph, registry).answers
    if len(wanted) == len(roots):
        return graph
    return Graph(
        graph.inputs, graph.operations, [next(r.name for r in roots if same(r.value, wanted[0].value))]
    )
