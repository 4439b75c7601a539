"""Makes a program over the problem's quantities from the lines that a model wrote."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from mdag import (
    Call,
    Equation,
    EquationSet,
    Expression,
    GrammarError,
    Graph,
    Input,
    LimitError,
    MdagError,
    Operand,
    Operation,
    Program,
    format_literal,
    remove_dead_steps,
)
from mdag_plugins.llm.lines import ANSWER, Line, parse_line
from mdag_plugins.llm.literals import Literals, Nodes, rounded_from
from mdag_solvers.plugin import Candidate, Problem

MAX_LINES = 80
_GENERATED = re.compile(r"q\d+")
_RESERVED = {"pi", "e", "format", "return", "unknown", "equation", "where"}


class _Reader:
    """Each name of the model's means a value of the program: an input, a constant, a step or an unknown."""

    def __init__(self, problem: Problem, lines: Sequence[str]) -> None:
        self.problem, self.literals = problem, Literals(problem.quantities)
        self.words = re.findall(r"\w+", "\n".join(lines))
        self.inputs = [Input(quantity.name, quantity.value) for quantity in problem.quantities]
        self.meanings: dict[str, Expression] = {i.name: Expression([i.name]) for i in self.inputs}
        self.taken = {*self.meanings, *_RESERVED}
        self.definitions: list[Line] = []
        self.equations: list[Equation] = []
        self.unknowns: list[str] = []
        self.first_unknown = ""  # as the model named it
        self.answer: list[str] = []
        self.values: dict[str, Fraction | None] = {}
        self.used: set[Call | Operand] = set()

    def new_name(self, wish: str) -> str:
        if _GENERATED.fullmatch(wish):
            names = (f"q{number}" for number in itertools.count())
        else:
            names = (f"{wish}_{number}" if number > 1 else wish for number in itertools.count(1))
        name = next(name for name in names if name not in self.taken)
        self.taken.add(name)
        return name

    def note_results(self) -> None:
        """Keep the value of each unknown and definition, as soon as the lines so far settle it."""
        names = [*self.unknowns, *(name for line in self.definitions for name in line.names)]
        if len(self.equations) < len(self.unknowns):
            return
        for name in names:
            if name not in self.values:
                with suppress(GrammarError):
                    values = self.problem.answers(Candidate.from_program(self.program([name])))
                    self.values[name] = values[0] if len(values) == 1 else None

    def results(self) -> list[tuple[str, Fraction]]:
        """Return the values so far: the unknowns, and then the definitions from the last one back."""
        names = [*self.unknowns, *reversed(self.values)]
        return [(name, value) for name in names if (value := self.values.get(name)) is not None]

    def tie(self, number: Fraction) -> Nodes:
        """A model may copy a result from its working. One that nothing uses is the likeliest meaning."""
        results = self.results()
        equal = [name for name, value in results if value == number]
        unused = [name for name in equal if name not in self.used and self.words.count(name) <= 1]
        if unused and not self.literals.has_unused(number):
            nodes: Nodes | None = [unused[0]]
        elif not (nodes := self.literals.tie(number)) and (unused or not self.literals.is_known(number)):
            nodes = [equal[0]] if equal else rounded_from(number, results)
        self.used.update(nodes or ())
        return nodes or [number]

    def resolve(self, side: Expression) -> Expression:
        if any(isinstance(node, Fraction) for node in side.postfix):
            self.note_results()

        def leaf(operand: Operand) -> Nodes:
            if isinstance(operand, Fraction):
                return self.tie(operand)
            if operand == "pi":
                return [operand]
            if operand not in self.meanings:
                self.first_unknown = self.first_unknown or operand
                self.unknowns.append(self.new_name(operand))
                self.meanings[operand] = Expression(self.unknowns[-1:])
            return list(self.meanings[operand].postfix)

        def call(operator: str, operands: list[Nodes]) -> Nodes:
            if operator == "neg" and operands[0][-1] == Call("neg", 1):
                return operands[0][:-1]
            if operator == "div" and operands[0][1:] == [100, Call("mul", 2)] and operands[1] == [100]:
                return operands[0][:1]  # a percentage that was read as q * 100
            return [*itertools.chain(*operands), Call(operator, len(operands))]

        return Expression(side.fold(leaf, call))

    def as_result(self, side: Expression) -> Expression:
        """An answer that is a bare number is a result, if it can be, even where the problem has it too."""
        number = side.postfix[0]
        if isinstance(number, Fraction) and side.postfix[1:] in ((), (Call("neg", 1),)):
            self.note_results()
            number, results = -number if side.postfix[1:] else number, self.results()
            equal: list[Nodes] = [[name] for name, value in results if value == number]
            if nodes := equal[0] if equal else rounded_from(number, results[:1]):
                return Expression(nodes)
        return self.resolve(side)

    def define(self, names: Sequence[str], value: Expression) -> list[str]:
        new = [self.new_name(name) for name in names]
        self.definitions.append(Line(tuple(new), (value,)))
        return new

    def read(self, line: Line) -> None:
        name, *others = line.names or [""]
        sides = [self.as_result(side) if name == ANSWER else self.resolve(side) for side in line.sides]
        value, known = sides[0], self.meanings.get(name)
        is_plain = len(value.postfix) == 1
        if not name:
            self.equations.append(Equation(*sides))
        elif name == ANSWER:
            results = {name for line in self.definitions for name in line.names} | {*self.unknowns}
            self.answer = [
                str(side.postfix[0])
                if len(side.postfix) == 1 and side.postfix[0] in results
                else self.define([ANSWER if self.unknowns else "q0"], side)[0]
                for side in sides
            ]
            self.meanings[ANSWER] = Expression(self.answer[:1])
        elif given := next((item for item in self.inputs if item.name == name), None):
            if self.value_of(value) != given.value:
                raise GrammarError(f"{name} is {format_literal(given.value)}, and can't be changed")
        elif known and self.unknowns and not others and not {*known.names} & {*value.names}:
            # `total = x + y` and then `total = 30` is an equation; `x = 5` after one is the model's own root.
            if not (is_plain and self.equations and known.postfix[0] in self.unknowns):
                self.equations.append(Equation(known, value))
        elif is_plain and not others:
            self.meanings[name] = value
        else:
            new = self.define(line.names, value)
            self.meanings.update((old, Expression([one])) for old, one in zip(line.names, new, strict=True))

    def value_of(self, value: Expression) -> Fraction | None:
        values = {item.name: item.value for item in self.inputs}
        found = values.get(str(value.postfix[0])) if len(value.postfix) == 1 else None
        return found if isinstance(found, Fraction) else None

    def graph(self, answer: Sequence[str]) -> Graph:
        inputs, steps = list(self.inputs), list[Operation]()
        free = (name for number in itertools.count() if (name := f"q{number}") not in self.taken)

        def call(operator: str, operands: list[Operand]) -> Operand:
            steps.append(Operation(operator, operands, [next(free)]))
            return steps[-1].outputs[0]

        for names, (value,) in self.definitions:
            result = value.fold(lambda leaf: leaf, call)
            if len(value.postfix) > 1:
                steps[-1] = Operation(steps[-1].operator, steps[-1].operands, names)
            elif len(names) > 1:
                raise GrammarError(f"one value can't have the {len(names)} names {', '.join(names)}")
            elif result in self.taken - _RESERVED:
                answer = [str(result) if name == names[0] else name for name in answer]
            else:
                inputs.append(Input(names[0], result))
        return remove_dead_steps(Graph(inputs, steps, answer))

    def program(self, answer: Sequence[str]) -> Program:
        """With no `answer`, it is the unknowns, or else the last definition."""
        if not self.unknowns:
            if not (answer := answer or (self.definitions[-1].names if self.definitions else ())):
                raise GrammarError("the program computes nothing")
            return self.graph(answer)
        if not self.equations:
            raise GrammarError(f"{self.first_unknown!r} is not defined", hint="An unknown needs an equation.")
        if any(len(line.names) > 1 for line in self.definitions):
            raise GrammarError("an operator with several results can't be used beside equations")
        needed = {*answer, *(name for one in self.equations for name in (*one.left.names, *one.right.names))}
        defined: dict[str, Equation] = {}
        for (name,), (value,) in reversed(self.definitions):
            if name in needed:
                needed.update(value.names)
                defined = {name: Equation(Expression([name]), value)} | defined
        equations = [*defined.values(), *self.equations]
        return EquationSet(self.inputs, [*self.unknowns, *defined], equations, answer or self.unknowns)


def _operands(program: Program) -> Iterator[Call | Operand]:
    if isinstance(program, EquationSet):
        yield from (node for side in program.sides for node in side.postfix)
    else:
        yield from (operand for step in program.operations for operand in step.operands)
        typed = [item for item in program.inputs if item.name in program.answer]
        yield from (item.value for item in typed)


def read_program(lines: Sequence[str], problem: Problem) -> Candidate:
    """Return the program, or raise an MdagError that tells the model what is wrong.

    The candidate has a doubt if the program holds a number that the model may have worked out itself.
    """
    if len(lines) > MAX_LINES:
        raise LimitError(f"the program has more than {MAX_LINES} lines")
    reader = _Reader(problem, lines)
    for number, text in enumerate(lines, 1):
        try:
            if line := parse_line(reader.literals.name_fractions(text), reader.meanings):
                reader.read(line)
        except MdagError as error:
            error.line = number
            raise
    program = reader.program(reader.answer)
    program.check(problem.signatures)
    candidate, operands = Candidate.from_program(program), list(_operands(program))
    numbers = [operand for operand in operands if isinstance(operand, Fraction)]
    if strays := [number for number in numbers if not reader.literals.is_known(number)]:
        doubt = f"{format_literal(strays[0])} is neither in the problem nor a known constant"
        return replace(candidate, doubt=doubt)
    if {item.name for item in reader.inputs}.isdisjoint(operands):
        said = f"{format_literal(numbers[0])} is" if len(operands) == len(numbers) == 1 else "the answer is"
        return replace(candidate, doubt=f"{said} not computed from the problem's numbers")
    return candidate
