"""Cuts MathQA's train and dev splits to the kind of rows that its filtered test split has."""

import json
import re
from collections import defaultdict

from mdag_operators import Registry
from mdag_solvers.datasets.alignment import COMMON_CONSTANTS
from mdag_solvers.datasets.checking import check_rows
from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.datasets.reading import read_rows

ARITHMETIC = {"add", "subtract", "multiply", "divide", "power"}
COPIES = 2  # of one wording and formula. GeDe sees no digits, so to it they are one example


def _arithmetic(path):
    rows = json.loads(path.read_bytes())
    return [row for row in rows if {*re.findall(r"(\w+)\(", row["linear_formula"])} <= ARITHMETIC]


def _few_copies(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[re.sub(r"\d+(?:[,.]\d+)*", "0", row["Problem"]), row["linear_formula"].strip("|")].append(row)
    return [row for group in groups.values() for row in group[:COPIES]]


def _rightly_labelled(records, path):
    """Keep the records whose formula reaches the right option. `path` holds them all."""
    rows = read_rows(path, FORMATS)
    report = check_rows(rows, Registry(), COMMON_CONSTANTS, {})
    wrong = {item["place"] for item in report["unusable"] if item["cause"] != "label"}
    return [
        record for record, row in zip(records, rows, strict=True) if row.answers and row.place not in wrong
    ]


def write(source, output):
    """Return the paths of the new train and dev files. Train has no answers to check its formulas by."""
    output.mkdir(parents=True, exist_ok=True)
    train, dev = output / "mathqa-train.json", output / "mathqa-dev.json"
    train.write_text(json.dumps(_few_copies(_arithmetic(source / "train_rebuilt.json")), indent=0))
    records = _arithmetic(source / "dev.json")
    dev.write_text(json.dumps(records, indent=0))
    dev.write_text(json.dumps(_rightly_labelled(records, dev), indent=0))
    return train, dev
