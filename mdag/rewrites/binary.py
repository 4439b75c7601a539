"""From a graph of any operators (mDAG) to one of binary arithmetic (bDAG)."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from mdag.builder import Builder
from mdag.errors import GrammarError, MdagError, PluginError
from mdag.graph import Graph, Operand, Operation, as_operand, at_step
from mdag.rewrites.simplifying import remove_dead_steps
from mdag.signatures import Signature, Signatures

BINARY_OPERATORS = frozenset({"add", "sub", "mul", "div", "pow"})
_Method = Callable[["_Term", object], "_Term"]


def _recorder(operator: str) -> tuple[_Method, _Method]:
    def forward(term: _Term, other: object) -> _Term:
        return _Term(term.builder, *term.builder.apply(operator, (term.operand, _operand(other))))

    def reflected(term: _Term, other: object) -> _Term:
        return forward(_Term(term.builder, _operand(other)), term)

    return forward, reflected


class _Term:
    """Stands for a value inside an expansion, and records the arithmetic done with it."""

    def __init__(self, builder: Builder, operand: Operand) -> None:
        self.builder = builder
        self.operand = operand

    __add__, __radd__ = _recorder("add")
    __sub__, __rsub__ = _recorder("sub")
    __mul__, __rmul__ = _recorder("mul")
    __truediv__, __rtruediv__ = _recorder("div")
    __pow__, __rpow__ = _recorder("pow")

    def __neg__(self) -> _Term:
        return _Term(self.builder, *self.builder.apply("sub", (Fraction(0), self.operand)))

    def __bool__(self) -> bool:
        raise TypeError("an expansion can't branch on a value")

    def __eq__(self, other: object) -> bool:
        return bool(self)


def _operand(value: object) -> Operand:
    if isinstance(value, _Term):
        return value.operand
    if isinstance(value, int | Fraction):
        return as_operand(value)
    raise TypeError(f"an expansion may use only its operands, ints and Fractions, not {value!r}")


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
    for index, operation in enumerate(graph.operations):
        if operation not in live:
            continue
        operands = [new.get(operand, operand) for operand in operation.operands]
        try:
            if keep(operation):
                results = [*builder.apply(operation.operator, operands, len(operation.outputs))]
            else:
                results = _trace(builder, signatures[operation.operator], operands)
        except MdagError as error:
            raise at_step(error, index, operation) from error.__cause__
        for name, result in zip(operation.outputs, results, strict=True):
            new[name] = result
            rename.setdefault(result, name)
    return remove_dead_steps(builder.build([new.get(name, name) for name in graph.answer], rename))


def _trace(builder: Builder, signature: Signature, operands: list[Operand]) -> list[str]:
    if signature.expansion is None:
        raise GrammarError(f"{signature.name} declares no expansion into binary operations")
    try:
        traced = signature.expansion(*(_Term(builder, operand) for operand in operands))
        results = [_operand(term) for term in (traced if isinstance(traced, tuple | list) else [traced])]
    except MdagError:
        raise
    except Exception as error:
        raise PluginError(f"the expansion of {signature.name} failed: {error}") from error
    expected = signature.output_count(len(operands))
    if len(results) != expected:
        raise PluginError(f"the expansion of {signature.name} gave {len(results)} results, not {expected}")
    return [builder.name(result) for result in results]
