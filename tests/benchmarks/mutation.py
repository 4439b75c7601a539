"""Measures the test kit: the share of bugs planted in the built-in operators that it finds.

Usage: PYTHONPATH=tests/support python tests/benchmarks/mutation.py
"""

from collections import Counter, defaultdict

from mutants import all_mutants, verdict


def main():
    counts = defaultdict(Counter)
    for mutant in all_mutants():
        found = verdict(mutant)
        for kind in (mutant.kind, "all"):
            counts[kind][found] += 1
        if found == "missed":
            print(f"Missed in {mutant.name}: {mutant.change}", flush=True)
    print("Kind | Change behaviour | Caught | No change found")
    for kind, count in sorted(counts.items(), key=lambda item: item[0] == "all"):
        print(kind, count["caught"] + count["missed"], count["caught"], count["same"], sep=" | ")


if __name__ == "__main__":
    main()
