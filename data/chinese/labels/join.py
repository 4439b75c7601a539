"""Joins our labels to the CCF-TAL problems, and sets some problems aside as a dev set.

Usage: python data/chinese/labels/join.py DATA. It writes two files into DATA/ccf-tal-zh.
"""

import json
import sys
from pathlib import Path

from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.datasets.overlap import Wordings
from mdag_solvers.datasets.reading import read_files

DEV_EVERY = 15
SHARE_PROBLEMS = ("math23k/train_rebuilt.json", "ape210k/valid.ape.json", "unbiasedmwp/train.csv")


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")


def join(data):
    """An empty label marks a problem that is broken or has no program, so that none is searched for."""
    labels = {label["id"]: label for label in read(Path(__file__).with_name("ccf-tal.jsonl"))}
    trained_on = Wordings(row.text for row in read_files([data / name for name in SHARE_PROBLEMS], FORMATS))
    train, dev = [], []
    for place, row in enumerate(read(data / "ccf-tal-zh/train.jsonl")):
        label = labels.get(row["id"])
        if place % DEV_EVERY == 0 and trained_on.likeness(row["question"]) != "same":
            dev.append(row)
        elif label is None or label["equation"]:
            train.append(row | {"equation": "", "asked": ""} | (label or {}))
    write(data / "ccf-tal-zh/joined-train.jsonl", train)
    write(data / "ccf-tal-zh/joined-dev.jsonl", dev)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    join(Path(sys.argv[1]))
