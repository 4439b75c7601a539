"""Plants one small bug at a time in the built-in operators' source."""

import ast
import copy
import itertools
import random
import types
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mdag import DomainError, MdagError
from mdag_operators import Operator, Registry, same
from mdag_operators.testing import OperatorFailure, check_operator

OPPOSITES = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.USub: ast.UAdd}
NEIGHBOURS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq}
REFUSALS = ("{first} == 0", "{first} < 0", "{last} == 1", "{first} > 20", "len({all}) > 4")


class Mutant(NamedTuple):
    name: str
    kind: str
    change: str
    tree: ast.Module

    def build(self):
        """The whole module is run again, so a helper that an expansion shares has the bug there too."""
        module = types.ModuleType("mutant")
        exec(compile(ast.fix_missing_locations(self.tree), "mutant", "exec"), vars(module))  # noqa: S102
        return next(op for op in vars(module).values() if isinstance(op, Operator) and op.name == self.name)


def changes(node):
    """Yield a kind of bug, and what takes the node's place."""
    if isinstance(node, ast.BinOp):
        if not isinstance(node.op, ast.Add | ast.Mult):
            yield "swapped operands", ast.BinOp(node.right, node.op, node.left)
        if type(node.op) in OPPOSITES:
            yield "sign", ast.BinOp(node.left, OPPOSITES[type(node.op)](), node.right)
        yield from (("dropped term", side) for side in (node.left, node.right))
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield "sign", node.operand
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in NEIGHBOURS:
        yield (
            "boundary",
            ast.Compare(node.left, [NEIGHBOURS[type(node.ops[0])](), *node.ops[1:]], node.comparators),
        )
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (("boundary", ast.Constant(node.value + step)) for step in (1, -1))
    elif (
        isinstance(node, ast.Call | ast.Tuple)
        and len(parts := getattr(node, "args", None) or getattr(node, "elts", [])) > 1
    ):
        if not isinstance(getattr(node, "ctx", None), ast.Store):
            for kind, new in (
                ("swapped operands", [parts[1], parts[0], *parts[2:]]),
                ("dropped term", parts[:-1]),
            ):
                yield (
                    kind,
                    ast.Tuple(new, ast.Load())
                    if isinstance(node, ast.Tuple)
                    else ast.Call(node.func, new, node.keywords),
                )
    elif isinstance(node, ast.Raise):
        yield "dropped refusal", ast.Pass()


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants_of(operator):
    tree = ast.parse(Path(operator.function.__code__.co_filename).read_text("utf-8"))
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    own = functions[operator.function.__name__]
    reached = [own]
    for function in reached:  # the operator, and the helpers that it calls
        names = {node.id for line in function.body for node in ast.walk(line) if isinstance(node, ast.Name)}
        reached += [
            f for name, f in functions.items() if name in names and f not in reached and not f.decorator_list
        ]

    def replaced(old, new):
        copied, old, new = copy.deepcopy((tree, old, new))
        return Replace(old, new).visit(copied)

    for node in (node for function in reached for line in function.body for node in ast.walk(line)):
        for kind, new in changes(node):
            change = f"{ast.unparse(node)} -> {ast.unparse(new)}"
            yield Mutant(operator.name, kind, change, replaced(node, new))
    operands = f"({', '.join(operator.parameters)},)"
    for refusal in REFUSALS:
        condition = refusal.format(first=f"{operands}[0]", last=f"{operands}[-1]", all=operands)
        guard = ast.parse(
            f"if {condition}:\n    from mdag import DomainError as Refusal\n    raise Refusal('no')"
        )
        new = copy.copy(own)
        new.body = [own.body[0], *guard.body, *own.body[1:]]
        yield Mutant(operator.name, "false refusal", condition, replaced(own, new))


def all_mutants():
    return [mutant for operator in Registry().values() for mutant in mutants_of(operator)]


def outcome(operator, operands):
    try:
        return operator(*operands)
    except MdagError as error:
        return DomainError if isinstance(error, DomainError) else type(error)


@cache
def samples(name):
    """Operands that owe nothing to the kit or to the declaration, with the right outcome for each."""
    operator, rng = Registry()[name], random.Random(0)
    draws = [
        lambda: Fraction(rng.randint(-3, 3)),
        lambda: Fraction(rng.randint(0, 40)),
        lambda: Fraction(rng.randint(-200, 200), rng.choice([1, 2, 3, 4, 8, 10])),
    ]
    counts = [count for count in operator.signature.shapes(8) if count <= 12]
    drawn = (
        tuple(rng.choice(kinds)() for _ in range(count))
        for count, kinds in itertools.islice(
            itertools.cycle(itertools.product(counts, [draws, *([d] for d in draws)])), 400
        )
    )
    return [(operands, outcome(operator, operands)) for operands in dict.fromkeys(drawn)]


def verdict(mutant):
    """Return "same" for a mutant that changes no behaviour on the samples, and else "caught" or "missed"."""
    operator = mutant.build()

    def agrees(operands, right):
        found = outcome(operator, operands)
        return found is right or (
            isinstance(found, tuple) and isinstance(right, tuple) and all(map(same, found, right))
        )

    if all(itertools.starmap(agrees, samples(mutant.name))):
        return "same"
    try:
        check_operator(operator)
    except OperatorFailure:
        return "caught"
    return "missed"
