"""Reads a text that is all sums and equations as a program."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from mdag import (
    Condition,
    DataError,
    EquationSet,
    Graph,
    Input,
    MdagError,
    Operation,
    Program,
    parse_expression,
    parse_infix,
    parse_literal,
)
from mdag.signatures import Signatures
from mdag_solvers.question.forms import AnswerForm, read_form
from mdag_solvers.question.maths.ambiguity import settled, with_mixed_numbers, with_products_bracketed
from mdag_solvers.question.maths.clauses import LETTER, SIGN_OF_ROOT, VULGAR, read_clauses
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.task import Task

_TWO_READINGS = "the notation can be read in two ways"
_ASSIGNMENT = re.compile(r"([A-Za-z]) ?= ?\(?(-?\d*\.?\d+(?:/[1-9]\d*)?)\)?")
_BOUND = re.compile(r"([a-z]) ?([<>]) ?(-?\d*\.?\d+)")
_SEVERAL_RESULTS = re.compile(r"(share|divmod)\(([\d., ()]+)\)")


def _sum(clause: str, signatures: Signatures) -> Program:
    if not (call := _SEVERAL_RESULTS.fullmatch(clause)):
        return parse_infix(clause, signatures)
    operands = [parse_literal(number) or Fraction(0) for number in re.findall(r"\d*\.?\d+", call[2])]
    shares = [f"share{number}" for number in range(1, len(operands))]
    return Graph(
        [], [Operation(call[1], operands, shares if call[1] == "share" else ["quotient", "remainder"])]
    )


def _equations(equations: list[str], asked: list[str], signatures: Signatures) -> Program:
    """An asked expression, such as 4t - 1, becomes one more unknown, unless all its letters have values."""
    given = [_ASSIGNMENT.fullmatch(equation) for equation in equations]
    if len(asked) == 1 and all(given):
        inputs = [Input(match[1], parse_literal(match[2]) or 0) for match in filter(None, given)]
        return parse_infix(asked[0], signatures, inputs=inputs)
    if not re.search(LETTER, re.sub(r"[a-z]{2,}\(| of |(?<=[\d ])x(?= ?\d)", "", "".join(equations))):
        hint = "Leave out the result to have it worked out."
        raise DataError("the text states a sum, and asks nothing", hint=hint)
    names = [one if re.fullmatch(r"[A-Za-z]\d?", one) else f"answer{n or ''}" for n, one in enumerate(asked)]
    definitions = [f"{name} = {one}" for name, one in zip(names, asked, strict=True) if name != one]
    program = parse_infix("; ".join(equations + definitions), signatures)
    assert isinstance(program, EquationSet)
    return replace(program, answer=tuple(dict.fromkeys(names)))


def _with_conditions(program: EquationSet, bounds: list[str], text: str) -> EquationSet:
    """Keep the solutions with "x > 0", or "the positive root"."""
    relations = [match.groups() for bound in bounds if (match := _BOUND.fullmatch(bound))]
    if root := SIGN_OF_ROOT.search(text):
        is_positive = (root[1] or root[2]).lower() in ("positive", "正")
        relations.append((program.unknowns[0], ">" if is_positive else "<", "0"))
    conditions = [Condition(parse_expression(a), sign, parse_expression(b)) for a, sign, b in relations]
    return replace(program, conditions=tuple(conditions))


def _form(text: str, maths: str) -> AnswerForm:
    """With no wish stated, the answer is written as the question is."""
    if style := read_form(re.sub("[.,] ", " ", text)).style:
        return AnswerForm(style=style)
    if re.fullmatch(r"[\d./() ]+:[\d./() ]+", maths):
        return AnswerForm(style="ratio")
    if len(signs := set(re.findall("[$£€₹]", text))) == 1 and not re.search("[/÷] ?[$£€₹]", text):
        return AnswerForm(signs.pop())
    has_fractions = re.search(rf"\d/\d|[{VULGAR}]|分之", maths + text) and not re.search(r"\d\.\d|百分", text)
    return AnswerForm(style="fraction" if has_fractions else None)


def _task(passage: Passage, clauses: list[str], signatures: Signatures) -> Task | None:
    equations = [clause for clause in clauses if "=" in clause]
    bounds = [clause for clause in clauses if equations and _BOUND.fullmatch(clause)]
    asked = [clause for clause in clauses if clause not in equations + bounds]
    if re.search("[<>≤≥≠]", "".join(equations + asked)):
        raise DataError("inequalities are not supported")
    form = _form(passage.text, " ".join(clauses))
    if not equations:
        if len(asked) > 1:
            return None
        clause, is_a_guess = settled(asked[0], passage.text, passage.is_chinese)
        # Like the bundled models, English answers "what percent" with 25, and Chinese with 0.25.
        clause = f"({clause}) × 100" if form.style == "percent" and not passage.is_chinese else clause
        return Task(passage, _sum(clause, signatures), form=form, doubt=_TWO_READINGS if is_a_guess else None)
    if not all(re.search(LETTER, one) for one in asked):
        return None
    if not asked and re.search(r"(?i)\b(?:when|if|where|given)\b|当", passage.text):  # y = 3x + 2 when x = 4
        given = {match[1] for match in map(_ASSIGNMENT.fullmatch, equations) if match}
        letters = re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", " ".join(equations))
        asked = [letter for letter in dict.fromkeys(letters) if given and letter not in given]
    program = _equations(
        [*map(with_mixed_numbers, equations)] if passage.is_chinese else equations, asked, signatures
    )
    if isinstance(program, EquationSet):
        program = _with_conditions(program, bounds, passage.text)
    return Task(passage, program, form=form)


def read_maths(passage: Passage, signatures: Signatures) -> Task | None:
    """Return None for a text with other words in it. Raises the parser's error for faulty maths."""
    clauses = read_clauses(passage, signatures)
    likelier = [*map(with_products_bracketed, clauses)]
    try:
        task = _task(passage, likelier, signatures) if clauses else None
    except MdagError:
        if re.search(r"[-+*/×÷^=<>≤≥]", passage.text):
            raise
        return None
    return task._replace(doubt=_TWO_READINGS) if task and likelier != clauses else task
