"""Finds programs for rows that have only an answer, by searching with the model that training starts from.

A wide search meets many values, so it may reach an answer by luck. Such a program would teach nonsense.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mdag import DataError, LimitError, MdagError, Program, format_program
from mdag_operators import Registry, execute
from mdag_solvers.datasets.matching import matches
from mdag_solvers.plugin import Candidate
from mdag_solvers.plugin.rows import Row
from mdag_solvers.question.checking import read_problem
from mdag_solvers.selection.choosing import comparable
from mdag_solvers.selection.givens import unused_inputs
from mdag_solvers.solving.asking import make_problem, proposals
from mdag_solvers.solving.host import LoadedSolver
from mdag_solvers.support.progress import progress_bar
from mdag_solvers.training.devices import Processes

_BEAM = 16
_LEAST_CHANCE = 0.002
_LEAST_CHANCE_OF_A_COMMON_ANSWER = 0.05
_LARGEST_COMMON_ANSWER = 12
_LEAD = 4  # how many times likelier the program must be than one that computes something else


def on_other_numbers(program: Program, registry: Registry) -> object:
    """Two programs that agree here too are one formula, in two forms."""
    inputs = {item.name: 3 * Fraction(item.value) + 2**place for place, item in enumerate(program.inputs)}
    try:
        return comparable(execute(program, registry, inputs=inputs).answers)
    except MdagError:
        return None


def find_program(row: Row, loaded: LoadedSolver, registry: Registry) -> Program:
    """Return a program that reaches the row's answer, or raise the DataError that says why there is none."""
    quantities = read_problem(row.text, loaded.quantity_rules)
    problem, run = make_problem(row.text, quantities, registry, _BEAM, loaded.ranking)

    def is_right(candidate: Candidate) -> bool:
        return problem.runs(candidate) and matches(run(candidate), row)

    # Most rows are easy, and a program this likely leads all that a wide search could add.
    for first in proposals(loaded, replace(problem, beam=1))[:1]:
        if is_right(first) and math.exp(first.log_prob or 0.0) > _LEAD / (_LEAD + 1):
            return run(first).equations or run(first).program
    # A search prunes against the prior, so with this one a likely wrong program does not end it.
    steered = replace(problem, prior=lambda candidate: 0.0 if is_right(candidate) else -math.inf)
    right = sorted(filter(is_right, proposals(loaded, steered)), key=lambda one: -(one.log_prob or 0.0))
    if not right:
        raise DataError("the search found no program that reaches its answer")
    programs = [execution.equations or execution.program for execution in map(run, right)]
    formulas = [on_other_numbers(program, registry) for program in programs]
    chances = [math.exp(candidate.log_prob or 0.0) for candidate in right]
    chance = sum(one for one, formula in zip(chances, formulas, strict=True) if formula == formulas[0])
    program, values = programs[0], {quantity.value for quantity in quantities}
    is_common = all(
        gold in values or (gold.denominator == 1 and abs(gold) <= _LARGEST_COMMON_ANSWER)
        for gold in row.answers
    )
    is_easy_to_hit = is_common or len(unused_inputs(program)) > 1
    least = _LEAST_CHANCE_OF_A_COMMON_ANSWER if is_easy_to_hit else _LEAST_CHANCE
    if chance < max(least, _LEAD * (sum(chances) - chance)):
        raise DataError("the program that reaches its answer may do so by luck")
    return program


def with_programs(
    rows: Sequence[Row], loaded: LoadedSolver, registry: Registry, processes: Processes
) -> list[Row]:
    """Give each row that has only an answer its label, or else a fault. The processes share the search."""
    wanted = [index for index, row in enumerate(rows) if row.answers and not (row.label.strip() or row.fault)]
    share, found = wanted[processes.rank :: processes.size], []
    with progress_bar("Finding programs", len(share)) as advance:
        for index in share:
            try:
                found.append((index, format_program(find_program(rows[index], loaded, registry)), ""))
            except (DataError, LimitError) as error:
                found.append((index, "", error.message))
            advance()
    labelled = list(rows)
    for part in processes.gather(found):
        for index, label, fault in part:
            labelled[index] = replace(rows[index], label=label, fault=fault)
    return labelled
