"""The JSON form of a program. Numbers are strings, so that they stay exact."""

from __future__ import annotations

import json
from typing import Any

from mdag.equations import Condition, Equation, EquationSet, Program
from mdag.errors import ParseError, quote
from mdag.expression import Expression
from mdag.forms.infix import parse_expression
from mdag.forms.notation import to_infix
from mdag.forms.scanner import check_length
from mdag.graph import Graph, Input, Operation
from mdag.literals import format_literal, token_operand

JSON_VERSION = 1


def to_json(program: Program) -> str:
    """Write a program as a JSON object with a `version`."""
    body: dict[str, Any] = {
        "format": "mdag-program",
        "version": JSON_VERSION,
        "inputs": [{"name": item.name, "value": format_literal(item.value)} for item in program.inputs],
    }
    if isinstance(program, Graph):
        body["operations"] = [
            {"operator": op.operator, "operands": [*map(format_literal, op.operands)], "outputs": op.outputs}
            for op in program.operations
        ]
    else:
        body["unknowns"] = program.unknowns
        body["equations"] = [{"left": to_infix(a), "right": to_infix(b)} for a, b in program.equations]
        if program.conditions:
            body["conditions"] = [
                {"left": to_infix(a), "relation": relation, "right": to_infix(b)}
                for a, relation, b in program.conditions
            ]
    return json.dumps(body | {"answer": program.answer}, ensure_ascii=False)


def _field(record: Any, key: str, kind: type) -> Any:
    if not isinstance(record, dict) or not isinstance(record.get(key), kind):
        raise ParseError(f"the JSON program lacks a field {key!r} of type {kind.__name__}")
    return record[key]


def _strings(record: Any, key: str) -> list[str]:
    items: list[str] = _field(record, key, list)
    if not all(isinstance(item, str) for item in items):
        raise ParseError(f"the field {key!r} of the JSON program must hold strings")
    return items


def from_json(text: str) -> Program:
    """Read what `to_json` writes."""
    check_length(text)
    try:
        body = json.loads(text)
    except RecursionError:
        raise ParseError("the JSON is nested too deeply to be a program") from None
    except ValueError as error:
        raise ParseError(f"the program is not valid JSON: {error}") from None
    if (version := _field(body, "version", int)) != JSON_VERSION:
        raise ParseError(f"this release reads JSON programs of version {JSON_VERSION}, not {quote(version)}")
    inputs = [
        Input(_field(item, "name", str), token_operand(_field(item, "value", str)))
        for item in _field(body, "inputs", list)
    ]
    if "equations" not in body:
        operations = [
            Operation(
                _field(op, "operator", str),
                map(token_operand, _strings(op, "operands")),
                _strings(op, "outputs"),
            )
            for op in _field(body, "operations", list)
        ]
        return Graph(inputs, operations, _strings(body, "answer"))
    unknowns = _strings(body, "unknowns")
    names = {*unknowns, *(item.name for item in inputs)}

    def side(item: Any, key: str) -> Expression:
        return parse_expression(_field(item, key, str), names=names)

    equations = [
        Equation(side(item, "left"), side(item, "right")) for item in _field(body, "equations", list)
    ]
    conditions = [
        Condition(side(item, "left"), _field(item, "relation", str), side(item, "right"))
        for item in _field({"conditions": []} | body, "conditions", list)
    ]
    return EquationSet(inputs, unknowns, equations, _strings(body, "answer"), conditions)
