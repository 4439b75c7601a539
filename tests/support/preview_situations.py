"""Checks a file of situations, and prints problems from each for a writer to read.

Usage: python tests/support/preview_situations.py FILE [PROBLEMS_EACH [FIRST [LAST]]]
"""

import random
import re
import sys
import tomllib
from pathlib import Path

from mdag_operators import Registry
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.generators.situations import make_problem
from mdag_solvers.generators.situations.bank_files import read_situation
from mdag_solvers.generators.situations.wording import pick_wording

REGISTRY = Registry()


def check(situation, rng, count):
    """Return some problems of a situation, or raise what is wrong with it."""
    slots = {f"{p}{form}" for p in "PQR" for form in ("", ".he", ".his", ".him")}
    for slot, options in (situation.words or {}).items():
        slots |= {slot, *(f"{slot}.{n}" for n in range(2, min(o.count("/") for o in options) + 2))}
    phrases = [(situation.intro, 0), *((question, 0) for question in (situation.together or {}).values())]
    for v in situation.variables.values():
        phrases += [(v.say, 1), (v.ask, 0), (v.hint, 0), (v.tell, 0)]
        assert not v.say or v.is_percent == bool(re.search("#%|# percent", v.say)), (
            f"is it a percent? {v.say}"
        )
    for phrase, numbers in (pair for pair in phrases if pair[0]):
        assert {*re.findall(r"\{(.*?)\}", phrase)} <= slots, f"an unknown slot: {phrase}"
        for text in (pick_wording(phrase, rng) for _ in range(5)):
            is_whole = (
                text[-1:] in (".", "?", "!", "") and text.count("#") == numbers and not {*text} & {*"]|"}
            )
            assert is_whole, f"this is no sentence with {numbers} #: {text}"
    rows = [
        row for _ in range(count) if (row := make_problem(situation, rng) or make_problem(situation, rng))
    ]
    assert len(rows) == count, "the draws seldom give a problem"
    for row in rows:
        try:
            make_example(row, REGISTRY)
        except Exception as error:
            raise AssertionError(f"{error}: {row.text} => {row.label}") from error
    return rows


def main(path, count=2, first=1, last=10_000):
    entries, rng = tomllib.loads(Path(path).read_text("utf-8"))["situation"], random.Random()
    for number, entry in list(enumerate(entries, 1))[int(first) - 1 : int(last)]:
        try:
            for row in check(read_situation(entry), rng, max(int(count), 2))[: int(count)]:
                print(f"{number}. {row.text}  => {row.label} {' '.join(row.asked)}")
        except Exception as error:
            print(f"{number}. FAULT {type(error).__name__}: {error}")
    print(len(entries), "situations")


if __name__ == "__main__":
    main(*sys.argv[1:])
