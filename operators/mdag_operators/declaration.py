"""Declaring an operator: one decorated function gives everything that mdag knows of it."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import overload

from mdag import GrammarError, PluginError, Signature
from mdag_operators.operator_type import Function, Operator, Wording
from mdag_operators.ranges import Bound, Range


@overload
def operator(function: Function, /) -> Operator: ...


@overload
def operator(
    *,
    name: str | None = ...,
    inputs: Callable[[int], int] | None = ...,
    outputs: Sequence[str] | Callable[[int], int] = ...,
    commutative: bool = ...,
    wording: Wording | Mapping[str, Wording] | None = ...,
    latex: str | Callable[..., str] | None = ...,
    sympy: Function | None = ...,
    domain: Function | None = ...,
    ranges: Mapping[str, tuple[Bound, Bound]] | None = ...,
    expansion: Function | None = ...,
    laws: Iterable[Function] = ...,
    oracle: Function | None = ...,
    strategy: Function | None = ...,
    templates: Iterable[str] = ...,
) -> Callable[[Function], Operator]: ...


def operator(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    inputs: Callable[[int], int] | None = None,
    outputs: Sequence[str] | Callable[[int], int] = ("result",),
    commutative: bool = False,
    wording: Wording | Mapping[str, Wording] | None = None,
    latex: str | Callable[..., str] | None = None,
    sympy: Function | None = None,
    domain: Function | None = None,
    ranges: Mapping[str, tuple[Bound, Bound]] | None = None,
    expansion: Function | None = None,
    laws: Iterable[Function] = (),
    oracle: Function | None = None,
    strategy: Function | None = None,
    templates: Iterable[str] = (),
) -> Operator | Callable[[Function], Operator]:
    """Declare an operator. The function's parameters give its arity, and its docstring the help.

    Args:
        name: The operator's name, if not the function's.
        inputs: For a function with `*operands`: how many it takes at size n. By default, one more
            at each size.
        outputs: The names of the results or, for a family, how many there are at size n.
        commutative: The order of the operands makes no difference.
        wording: A step for people, such as "{a} + {b}", or a function of the operands' texts; or one
            of those for each language, as in {"en": …, "zh": …}.
        latex: Its LaTeX, with #1, #2, … for the operands, or a function of theirs.
        sympy: A function of the sympy module and the operands, such as `lambda sp, a: sp.floor(a)`.
        domain: A function of the operands, true exactly where there is a result.
        ranges: The least and the greatest value of some operands, by name, for tests and training
            problems. Between two ints lie whole numbers alone.
        expansion: The same function in `+ - * / **` alone, for conversion to binary operations.
        laws: Functions of the operands and then the results, each true for a right result.
        oracle: An independent implementation to compare with. It may return floats.
        strategy: A function from `hypothesis.strategies` to a strategy for tuples of operands.
        templates: Problems to train solvers on, with operands in braces. One that names its
            results, as in "Let {result} be {a} plus {b}.", can be chained with others.

    >>> @operator(commutative=True, wording="the midpoint of {a} and {b}")
    ... def midpoint(a, b):
    ...     return (a + b) / 2
    >>> midpoint(3, 4)
    (Fraction(7, 2),)
    """

    def declare(function: Function) -> Operator:
        label = name or getattr(function, "__name__", "")
        try:
            parameters, count = _parameters(function, inputs)
            names = () if callable(outputs) else _strings(outputs)
            declared = Operator(
                Signature(
                    label,
                    count,
                    outputs if callable(outputs) else len(names),
                    commutative=commutative,
                    expansion=expansion,
                    latex=partial(_with_operands, latex) if isinstance(latex, str) else latex,
                ),
                function,
                parameters,
                names,
                dict(wording) if isinstance(wording, Mapping) else {"en": wording} if wording else {},
                tuple(laws),
                oracle,
                strategy,
                _strings(templates),
                sympy,
                domain,
                {name: Range.of(*bounds) for name, bounds in (ranges or {}).items()},
            )
            _check_names(declared, latex)
            _check_texts(declared)
        except (GrammarError, TypeError, ValueError) as error:
            raise PluginError(f"the operator {label} is declared wrongly: {error}") from error
        return declared

    return declare if function is None else declare(function)


def _with_operands(template: str, *operands: str) -> str:
    return re.sub(r"#([1-9])", lambda match: operands[int(match[1]) - 1], template)


def _strings(items: Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(items)


def _parameters(
    function: Function, inputs: Callable[[int], int] | None
) -> tuple[tuple[str, ...], int | Callable[[int], int]]:
    names: list[str] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind == parameter.VAR_POSITIONAL:
            return (*names, f"*{parameter.name}"), inputs or (lambda size: max(1, len(names)) + size - 1)
        if parameter.default is not parameter.empty or parameter.kind > parameter.VAR_POSITIONAL:
            raise ValueError(f"its parameter {parameter.name} must be positional, with no default")
        names.append(parameter.name)
    if inputs is not None:
        raise ValueError("only a function with *operands can be a family")
    return tuple(names), len(names)


def _check_names(declared: Operator, latex: object) -> None:
    if not set(declared.parameters).isdisjoint(declared.output_names):
        raise ValueError("a result has the name of an operand")
    if strays := declared.ranges.keys() - {name.lstrip("*") for name in declared.parameters}:
        raise ValueError(f"it has a range for {min(strays)}, which is no operand")
    for number in re.findall(r"#([1-9])", latex) if isinstance(latex, str) else ():
        if int(number) > min(declared.signature.shapes(1)):
            raise ValueError(f"its LaTeX names #{number}, which it does not have")


def _check_texts(declared: Operator) -> None:
    wording = [text for text in declared.wording.values() if isinstance(text, str)]
    for text in (*declared.templates, *wording):
        size = declared.template_size(text)
        operands = [f"<{index}>" for index in range(size)]
        results = [] if text in wording else ["r"] * declared.signature.output_count(size)
        try:
            filled = declared.fill(text, operands, results)
        except (LookupError, AttributeError) as error:
            raise ValueError(f"{text!r} names {error}, which it does not have") from None
        if text not in wording and not all(operand in filled for operand in operands):
            raise ValueError(f"the template {text!r} leaves out an operand")
