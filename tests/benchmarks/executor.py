"""The executor beside sympy, on the same inputs in one run. Each side's best of three passes counts.

python tests/benchmarks/executor.py DATA_DIR
"""

import random
import sys
import time
from itertools import islice
from pathlib import Path

import sympy
from sympy.core.cache import clear_cache

from mdag import lower, parse_infix, parse_program
from mdag_operators import Registry, execute, to_sympy
from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.datasets.reading import read_rows
from mdag_solvers.generators.templated import generate_cmwpa

X = sympy.Symbol("x")


def solve_system(a, b, c, d, e, f):
    x, y = sympy.symbols("x y")
    found = sympy.solve([a * x + b * y - e, c * x + d * y - f], [x, y])
    return found[x], found[y]


def extremum(a, b, c):
    curve = a * X**2 + b * X + c
    return (curve.subs(X, sympy.solve(curve.diff(X), X)[0]),)


PLAIN_SYMPY = {
    "linsolve": solve_system,
    "quadratic_extremum": extremum,
    "quadratic_integral": lambda low, high, a, b, c: (sympy.integrate(a * X**2 + b * X + c, (X, low, high)),),
}


def run_in_sympy(graph):
    values = {item.name: sympy.Rational(item.value) for item in graph.inputs}
    for step in graph.operations:
        values.update(
            zip(step.outputs, PLAIN_SYMPY[step.operator](*(values[o] for o in step.operands)), strict=True)
        )
    return [values[name] for name in graph.answer]


def ours(program):
    return [answer.value for answer in execute(program).answers]


def timed(function, inputs):
    passes = []
    for _ in range(3):
        clear_cache()  # or sympy would remember the pass before
        started = time.process_time()
        results = [function(item) for item in inputs]
        passes.append(time.process_time() - started)
    return min(passes) / len(inputs), results


def report(title, mine, theirs):
    assert mine[1] == theirs[1], "the two sides disagree"
    print(
        f"{title}: {mine[0] * 1e6:.0f} µs against {theirs[0] * 1e6:.0f} µs, {theirs[0] / mine[0]:.0f} times faster"
    )


def main(data):
    sets = [parse_infix(row.label) for row in read_rows(Path(data) / "alg514/kushman.json", FORMATS)]
    systems = [(to_sympy(s), [sympy.Symbol(name, real=True) for name in s.unknowns]) for s in sets]
    baseline = timed(lambda s: list(map(sympy.solve(*s, dict=True)[0].get, s[1])), systems)
    report("ALG514, lowered programs", timed(ours, [lower(s) for s in sets]), baseline)
    report("ALG514, lowering and checking included", timed(ours, sets), baseline)
    graphs = [
        parse_program(row.label)
        for row in islice(generate_cmwpa(random.Random(0), Registry(), PLAIN_SYMPY), 100)
    ]
    report("Chains of advanced operators", timed(ours, graphs), timed(run_in_sympy, graphs))


if __name__ == "__main__":
    main(sys.argv[1])
