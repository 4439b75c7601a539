"""Chooses what a problem asks and what it gives, and works out the label that connects them."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mdag import Call, Expression, to_infix
from mdag.expression import Node
from mdag_solvers.generators.situations.situation import Situation

_MOST_OPERATIONS, _MOST_EQUATION_OPERATIONS, _MOST_UNKNOWNS = 7, 14, 3
_FORWARDS, _KEEP_SPARE, _ADD_SPARE = 0.45, 0.5, 0.3
_Tree = str | Fraction | tuple["_Tree", ...]  # a call is its operator and then its operands


class Plan(NamedTuple):
    """`sides` is one expression, or the sides of equations in x, y and z. `letters` are those asked for."""

    asked: tuple[str, ...]
    given: tuple[str, ...]
    sides: tuple[_Tree, ...]
    letters: tuple[str, ...] = ()

    @property
    def constants(self) -> set[Fraction]:
        return {node for side in self.sides for node in _postfix(side) if isinstance(node, Fraction)}

    def label(self, values: Mapping[str, Fraction]) -> str:
        given: dict[str, _Tree] = {name: values[name] for name in self.given}
        sides = [to_infix(Expression(_postfix(_replaced(side, given)))) for side in self.sides]
        return "; ".join(map(" = ".join, zip(sides[::2], sides[1::2], strict=False))) or sides[0]


def _tree(expression: Expression) -> _Tree:
    def call(operator: str, operands: list[_Tree]) -> _Tree:
        return (operator, *operands)

    return expression.fold(lambda leaf: leaf, call)


def _postfix(tree: _Tree) -> list[Node]:
    if not isinstance(tree, tuple):
        return [tree]
    return [*(node for operand in tree[1:] for node in _postfix(operand)), Call(str(tree[0]), len(tree) - 1)]


def _names(tree: _Tree) -> list[str]:
    return [node for node in _postfix(tree) if isinstance(node, str)]


def _operations(tree: _Tree) -> set[_Tree]:
    return {tree}.union(*map(_operations, tree[1:])) if isinstance(tree, tuple) else set()


def _replaced(tree: _Tree, trees: Mapping[str, _Tree]) -> _Tree:
    if isinstance(tree, tuple):
        return (tree[0], *(_replaced(operand, trees) for operand in tree[1:]))
    return trees.get(tree, tree) if isinstance(tree, str) else tree


def _isolated(name: str, tree: _Tree, value: _Tree) -> _Tree | None:
    """Solve tree = value for a name that occurs once in the tree, by undoing each operation."""
    if not isinstance(tree, tuple):
        return value
    if tree[0] == "pow" and tree[2] == 2:
        return _isolated(name, tree[1], ("sqrt", value))
    if tree[0] not in ("add", "sub", "mul", "div"):
        return None
    operator, left, right = tree
    undo = {"add": "sub", "sub": "add", "mul": "div", "div": "mul"}[str(operator)]
    if name in _names(left):
        return _isolated(name, left, (undo, value, right))
    return _isolated(
        name, right, (undo, value, left) if operator in ("add", "mul") else (operator, left, value)
    )


def _propagated(formulas: Mapping[str, _Tree], given: Sequence[str]) -> dict[str, _Tree]:
    """Return an expression of the givens for each variable that follows one relation at a time."""
    known: dict[str, _Tree] = {name: name for name in given}
    for _ in formulas:
        for name, formula in formulas.items():
            missing = [other for other in _names(formula) if other not in known]
            if name not in known and not missing:
                known[name] = _replaced(formula, known)
            elif name in known and len(missing) == 1 and (found := _isolated(missing[0], formula, name)):
                known[missing[0]] = _replaced(found, known)
    return known


def _weights(situation: Situation, facts: Sequence[str], name: str) -> np.ndarray | None:
    """Return each fact's part in settling a variable, or None if they leave it open."""
    if not facts:
        return None
    basis, wanted = np.array([situation.gradients[fact] for fact in facts]).T, situation.gradients[name]
    weights = np.linalg.lstsq(basis, wanted, rcond=None)[0]
    return weights if np.abs(basis @ weights - wanted).max() < 1e-9 else None


def _choose_facts(
    situation: Situation, asked: Sequence[str], rng: random.Random
) -> tuple[list[str], list[str]]:
    """Return the facts that settle what is asked, and spare ones. None of them follows from the others."""
    offered = [name for name, variable in situation.variables.items() if variable.say and name not in asked]
    rng.shuffle(offered)
    if rng.random() < _FORWARDS:
        offered.sort(key=lambda name: situation.variables[name].formula is not None)
    facts: list[str] = []
    for name in offered:
        if _weights(situation, facts, name) is None:
            facts.append(name)
    parts = [weights for name in asked if (weights := _weights(situation, facts, name)) is not None]
    if len(parts) < len(asked):
        return [], []
    needed = [name for name, part in zip(facts, np.abs(parts).sum(0), strict=True) if part > 1e-7]
    spare = [name for name in facts if name not in needed]
    return needed, spare[: (rng.random() < _KEEP_SPARE) + (rng.random() < _ADD_SPARE)]


def _system(
    situation: Situation, formulas: Mapping[str, _Tree], known: Mapping[str, _Tree], asked: Sequence[str]
) -> tuple[list[_Tree], tuple[str, ...]] | None:
    """State the open relations as equations, with later unknowns put into them until two are left.

    A mere multiple of another is put in too, as a person would write x + 3x.
    """
    unknowns = [name for name in situation.ancestry([*known, *asked]) if name not in known]
    relations = {
        n: f for n, f in formulas.items() if n in (*known, *unknowns) and {n, *_names(f)} & {*unknowns}
    }
    for name in reversed(unknowns.copy()):
        is_multiple = name in relations and _postfix(relations[name])[-1] in (Call("mul", 2), Call("div", 2))
        if name in relations and name not in asked and (len(unknowns) > 2 or is_multiple):
            formula = relations.pop(name)
            relations = {other: _replaced(tree, {name: formula}) for other, tree in relations.items()}
            unknowns.remove(name)
    if not len(relations) == len(unknowns) <= _MOST_UNKNOWNS:
        return None
    trees = {**known, **dict(zip(unknowns, "xyz", strict=False))}
    pairs = ((formula, name) if name in known else (name, formula) for name, formula in relations.items())
    return [_replaced(side, trees) for pair in pairs for side in pair], tuple(
        str(trees[name]) for name in asked
    )


def make_plan(situation: Situation, rng: random.Random) -> Plan | None:
    """Return a plan, or None if this draw has no short label."""
    questions = [(name,) for name, variable in situation.variables.items() if variable.ask]
    asked = rng.choice([*questions, *(situation.together or ())])
    needed, spare = _choose_facts(situation, asked, rng)
    if not needed:
        return None
    formulas = {
        name: _tree(formula)
        for name in situation.ancestry([*needed, *asked])
        if (formula := situation.variables[name].formula)
    }
    known, given = _propagated(formulas, needed), (*needed, *spare)
    percents = [situation.variables[name].is_percent for name in asked]
    if len(asked) == 1 and asked[0] in known:
        tree = ("mul", known[asked[0]], Fraction(100)) if percents[0] else known[asked[0]]
        return Plan(asked, given, (tree,)) if 0 < len(_operations(tree)) <= _MOST_OPERATIONS else None
    if (
        any(percents)
        or known.keys() & {*asked}
        or (system := _system(situation, formulas, known, asked)) is None
    ):
        return None
    sides, letters = system
    is_short = len(set().union(*map(_operations, sides))) <= _MOST_EQUATION_OPERATIONS
    return Plan(asked, given, tuple(sides), letters) if is_short else None
