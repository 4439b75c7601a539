"""Times the question's rules on plain stories, beside the whole of solving them.

Usage: python tests/benchmarks/reading_time.py
"""

import json
import statistics
import time
from pathlib import Path

from mdag_operators import Registry
from mdag_solvers import solve
from mdag_solvers.question.reading import read_question, read_task

STORIES = Path(__file__).parent / "problems/everyday-dev.jsonl"
SIGNATURES = Registry().signatures


def median_milliseconds(work, texts):
    seconds = []
    for text in [*texts, *texts]:  # the first pass loads and compiles
        started = time.perf_counter()
        work(text)
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds[len(texts) :])


def main():
    texts = [json.loads(line)["text"] for line in STORIES.read_text("utf-8").splitlines()]
    rules = median_milliseconds(lambda text: read_task(read_question(text).whole, SIGNATURES), texts)
    whole = median_milliseconds(solve, texts)
    print(f"The rules take {rules:.2f} ms at the median, which is {rules / whole:.1%} of solving.")


if __name__ == "__main__":
    main()
