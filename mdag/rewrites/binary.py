"""From a graph of any operators (mDAG) to one of binary arithmetic (bDAG)."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from mdag.builder import Builder
from mdag.errors import GrammarError, MdagError, PluginError
from mdag.graph import Graph, Operand, Operation, as_operand, at_step
from mdag.rewrites.simplifying import remove_dead_steps
from mdag.signatures import Signature, Signatures

BINARY_OPERATORS = frozenset({"add", "sub", "mul", "div", "pow"})
T = TypeVar("T")
_Method = Callable[["_Term", object], "_Term"]


def _recorder(operator: str) -> tuple[_Method, _Method]:
    def forward(term: _Term, other: object) -> _Term:
        return _Term(term.tracer, term.tracer.call(operator, [term.value, term.tracer.value_of(other)]))

    def reflected(term: _Term, other: object) -> _Term:
        return forward(_Term(term.tracer, term.tracer.value_of(other)), term)

    return forward, reflected


class _Tracer(NamedTuple):
    leaf: Callable[[Operand], Any]
    call: Callable[[str, list[Any]], Any]

    def value_of(self, part: object) -> Any:
        if isinstance(part, _Term):
            return part.value
        if isinstance(part, int | Fraction):
            return self.leaf(as_operand(part))
        raise TypeError(f"an expansion may use only its operands, ints and Fractions, not {part!r}")


class _Term:
    """Stands for a value inside an expansion, and passes on the arithmetic done with it."""

    def __init__(self, tracer: _Tracer, value: Any) -> None:
        self.tracer = tracer
        self.value = value

    __add__, __radd__ = _recorder("add")
    __sub__, __rsub__ = _recorder("sub")
    __mul__, __rmul__ = _recorder("mul")
    __truediv__, __rtruediv__ = _recorder("div")
    __pow__, __rpow__ = _recorder("pow")

    def __neg__(self) -> _Term:
        return self.__rsub__(0)

    def __bool__(self) -> bool:
        raise TypeError("an expansion can't branch on a value")

    def __eq__(self, other: object) -> bool:
        return bool(self)


def to_binary(graph: Graph, signatures: Signatures) -> Graph:
    """Rewrite a graph with add, sub, mul, div and pow alone, by each operator's expansion.

    Names are kept and dead steps dropped. An operator with no expansion raises GrammarError.
    """
    return expand(graph, signatures, keep=lambda operation: operation.operator in BINARY_OPERATORS)


def expand(graph: Graph, signatures: Signatures, *, keep: Callable[[Operation], bool]) -> Graph:
    """Replace by its expansion every live operation that `keep` rejects."""
    graph.check(signatures)
    live = set(remove_dead_steps(graph).operations)
    builder = Builder(graph.inputs, reserved=graph.names)
    new: dict[Operand, Operand] = {}
    rename = {item.name: item.name for item in graph.inputs}

    def record(operator: str, operands: list[Operand]) -> Operand:
        return builder.apply(operator, operands)[0]

    for index, operation in enumerate(graph.operations):
        if operation not in live:
            continue
        operands = [new.get(operand, operand) for operand in operation.operands]
        try:
            if keep(operation):
                results = [*builder.apply(operation.operator, operands, len(operation.outputs))]
            else:
                traced = trace(signatures[operation.operator], operands, as_operand, record)
                results = [builder.name(result) for result in traced]
        except MdagError as error:
            raise at_step(error, index, operation) from error.__cause__
        for name, result in zip(operation.outputs, results, strict=True):
            new[name] = result
            rename.setdefault(result, name)
    return remove_dead_steps(builder.build([new.get(name, name) for name in graph.answer], rename))


def trace(
    signature: Signature, operands: list[T], leaf: Callable[[Operand], T], call: Callable[[str, list[T]], T]
) -> list[T]:
    """Run an expansion on values of any kind. `leaf` makes one from a constant, and `call` combines two."""
    if signature.expansion is None:
        raise GrammarError(f"{signature.name} declares no expansion into binary operations")
    tracer = _Tracer(leaf, call)
    try:
        traced = signature.expansion(*(_Term(tracer, operand) for operand in operands))
        results = [
            tracer.value_of(term) for term in (traced if isinstance(traced, tuple | list) else [traced])
        ]
    except MdagError:
        raise
    except Exception as error:
        raise PluginError(f"the expansion of {signature.name} failed: {error}") from error
    expected = signature.output_count(len(operands))
    if len(results) != expected:
        raise PluginError(f"the expansion of {signature.name} gave {len(results)} results, not {expected}")
    return results
