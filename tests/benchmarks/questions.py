"""Scores `solve` on questions as people type them, by kind.

Usage: python tests/benchmarks/questions.py FILE [--faults]. A row has `text`, `kind`, and `answers`, `clock` or
`not_solved`; an option's label is in `choice`. `--faults` prints the wrong rows, so never use it on a test file.
"""

import json
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

from mdag_operators.values import to_fraction
from mdag_solvers import solve


def is_right(row, solution):
    if row.get("not_solved"):
        return solution.status != "solved"
    values = [to_fraction(answer.value) for answer in solution.answers]
    if row.get("clock"):
        hour, minute = map(int, row["clock"].split(":"))
        gold = [Fraction(60 * hour + minute)]
    else:
        gold = [Fraction(str(answer)) for answer in row["answers"]]
    # The gold answer to "what percent" is a number of percent, and a program may give the share.
    shown = [
        value * 100 if answer.display.endswith("%") and value not in gold else value
        for value, answer in zip(values, solution.answers, strict=True)
    ]
    pairs = zip(sorted(shown), sorted(gold), strict=False)
    is_close = len(shown) == len(gold) and all(abs(a - b) < Fraction(1, 10_000) for a, b in pairs)
    return is_close and row.get("choice", solution.choice) == solution.choice


def main(path, *flags):
    counts = defaultdict(Counter)
    for row in map(json.loads, Path(path).read_text("utf-8").splitlines()):
        solution = solve(row["text"])
        right, solved = is_right(row, solution), solution.status == "solved"
        for kind in (row.get("kind", ""), "all"):
            counts[kind].update(rows=1, right=right, solved=solved, wrong=solved and not right)
        if not right and "--faults" in flags:
            found = [answer.display for answer in solution.answers] or solution.error
            print(solution.status, solution.solver, found, row.get("answers"), repr(row["text"]))
    print("Kind | Rows | Right | Solved | Solved and wrong")
    for kind, count in sorted(counts.items(), key=lambda item: item[0] == "all"):
        print(kind, *(count[key] for key in ("rows", "right", "solved", "wrong")), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
