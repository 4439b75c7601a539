"""What a language model may write: lines of the text form, as a GBNF grammar and as a reader.

The grammar has a rule for each number of values that exist, so it knows which names a line may use
and must define. That number only grows, up to a bound, so every reply ends.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from mdag import (
    GrammarError,
    Graph,
    Input,
    Operand,
    Operation,
    ParseError,
    Signature,
    format_literal,
    parse_literal,
    parse_program,
    to_steps,
)
from mdag_solvers.plugin import Candidate, Problem

# A model that could write any number could write the answer, and leave nothing to check.
CONSTANTS = (
    *("0", "1", "-1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "12", "16", "24", "30", "52", "60"),
    *("100", "180", "360", "365", "1000", "3600", "0.01", "0.05", "0.1", "0.25", "0.5", "3.14", "pi"),
)
MAX_RESULTS = 20
MAX_ANSWERS = 4
_FAMILY_SIZES = 4
_CONSTANT_VALUES = {parse_literal(text) if text != "pi" else text for text in CONSTANTS}
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_FENCED = re.compile(r"```[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)


def _either(texts: Iterable[str]) -> str:
    return " | ".join(f'"{text}"' for text in texts)


def grammar_of(signatures: Mapping[str, Signature], quantities: int) -> str:
    """Return the grammar of the replies to a problem with this many quantities."""
    shapes: dict[int, dict[int, list[str]]] = {}  # operators by their numbers of results and of operands
    for name, signature in signatures.items():
        for operands, results in signature.shapes(_FAMILY_SIZES).items():
            shapes.setdefault(results, {}).setdefault(operands, []).append(name)
    last = quantities + MAX_RESULTS
    rules = {"root": f"after-{quantities}", "constant": _either(CONSTANTS)}
    for known in range(quantities, last + 1):
        lines = []
        for results, operators in shapes.items():
            if known + results <= last:
                names = ", ".join(f"q{known + offset}" for offset in range(results))
                calls = " | ".join(
                    f'({_either(group)}) "(" operand-{known}' + f' ", " operand-{known}' * (count - 1)
                    for count, group in operators.items()
                )
                lines.append(f'"{names} = " ({calls}) ")\\n" after-{known + results}')
        lines.append(f'"return " name-{known}' + f' (", " name-{known})?' * (MAX_ANSWERS - 1))
        rules[f"after-{known}"] = " | ".join(lines)
        rules[f"operand-{known}"] = f"name-{known} | constant"
        rules[f"name-{known}"] = _either(f"q{index}" for index in range(known))
    return "".join(f"{name} ::= {body}\n" for name, body in rules.items())


def read_reply(reply: str, problem: Problem) -> Candidate:
    """Return the program in a reply, or raise an MdagError that tells the model what is wrong.

    A model with no grammar may fence its program, restate the quantities, choose its own names, and
    write a quantity's value in place of its name.
    """
    reply = _THINKING.sub("", reply)
    code = (_FENCED.findall(reply) or [reply])[-1].strip()
    if not code:
        raise ParseError("the reply is empty")
    defined = set(re.findall(r"^\s*(q\d+)\s*=[^(\n#]*(?:#.*)?$", code, re.MULTILINE))
    given = "".join(f"{q.name} = {q.value}\n" for q in problem.quantities if q.name not in defined)
    try:
        program = parse_program(given + code, problem.signatures)
    except (ParseError, GrammarError) as error:
        error.line = error.line and error.line - given.count("\n")
        raise
    if not isinstance(program, Graph):
        raise GrammarError("write operations, not equations")

    values = {quantity.name: quantity.value for quantity in problem.quantities}
    by_value = {value: name for name, value in reversed(values.items())}

    def resolve(value: Operand) -> Operand:
        if value in _CONSTANT_VALUES:
            return value
        if isinstance(value, Fraction) and value in by_value:
            return by_value[value]
        raise GrammarError(
            f"{format_literal(value)} is neither a quantity nor an allowed constant",
            hint="Compute it with an operation.",
        )

    aliases: dict[Operand, Operand] = {name: name for name in program.names}
    for item in program.inputs:
        if item.name not in values:
            aliases[item.name] = by_value.get(item.value) or resolve(item.value)  # type: ignore[arg-type]
        elif item.value != values[item.name]:
            raise GrammarError(f"{item.name} is {format_literal(values[item.name])}, and can't be changed")
    steps = [
        Operation(
            step.operator, [aliases[o] if o in aliases else resolve(o) for o in step.operands], step.outputs
        )
        for step in program.operations
    ]
    answer = [aliases[name] for name in program.answer]
    if not all(name in program.names for name in answer):
        raise GrammarError("the answer is a constant", hint="Compute it from the quantities.")
    return Candidate(to_steps(Graph(map(Input, values, values.values()), steps, map(str, answer))))
