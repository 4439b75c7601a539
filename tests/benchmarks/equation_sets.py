"""Runs every published equation set, and sorts those that miss their gold answer.

python tests/benchmarks/equation_sets.py DATA_DIR [--list]
"""

import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from mdag import DomainError, LimitError, MdagError, parse_infix
from mdag.literals import format_literal
from mdag_operators import Registry, execute
from mdag_operators.values import display, to_fraction
from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.datasets.matching import matches
from mdag_solvers.datasets.reading import read_files

SETS = {
    "ALG514": ["alg514/kushman.json"],
    "DRAW": ["draw/draw.json"],
    "HMWP": ["hmwp/hmwp.json"],
    "CM17K": ["cm17k/valid.json", "cm17k/test.json"],
}
SIGNATURES = Registry().signatures


def rounds_to(value, gold):
    """The gold is this value, rounded to the digits that the gold has."""
    places = len(format_literal(gold).partition(".")[2])
    return abs(to_fraction(value) - gold) <= min(Fraction(1, 2 * 10**places), abs(gold) / 20)


def outcome(row):
    if not row.answers:
        return "label: no gold answer", ""
    try:
        execution = execute(parse_infix(row.label, SIGNATURES))
    except LimitError as error:
        return "our limit: size", error.message
    except DomainError as error:
        return "label: no solution, or undetermined", error.message
    except MdagError as error:
        return ("our limit: a = b = c" if "one '='" in error.message else "label: malformed"), error.message
    if matches(execution, row):
        return "reproduced", ""
    values = [answer.value for answer in execution.answers]
    gives = ", ".join(map(display, values))
    if all(any(rounds_to(value, gold) for value in values) for gold in row.answers):
        return "rounded", gives
    if any(
        matches(execution, replace(row, answers=tuple(g * k for g in row.answers)))
        for k in (100, Fraction(1, 100))
    ):
        return "label: gold is off by a factor of 100", gives
    return "label: gold is another number", gives


def main(data, listing=False):
    for name, files in SETS.items():
        rows, counts = read_files([Path(data) / file for file in files], FORMATS), Counter()
        for row in rows:
            kind, detail = outcome(row)
            counts[kind] += 1
            if listing and kind != "reproduced":
                print(
                    f"  {row.id} {kind} | {row.label} | {detail} | gold {', '.join(map(display, row.answers))}"
                )
        close, rounded = counts["reproduced"] / len(rows), counts["rounded"] / len(rows)
        print(
            f"{name}: {len(rows)} sets, {close:.2%} reproduced, {close + rounded:.2%} with rounded gold; {dict(counts)}"
        )


if __name__ == "__main__":
    main(sys.argv[1], "--list" in sys.argv)
