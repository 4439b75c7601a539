"""Splits rows for cross-validation."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence

from mdag import DataError
from mdag_solvers.datasets.overlap import fingerprint
from mdag_solvers.plugin.rows import Row


def split_folds(files: Sequence[Sequence[Row]], count: int, seed: int) -> list[list[Row]]:
    """As many files as folds are taken as published folds. Otherwise the rows are dealt out, and
    rows of one wording stay together."""
    if len(files) == count:
        return [list(rows) for rows in files]
    wordings = defaultdict(list)
    for row in (row for rows in files for row in rows):
        wordings[fingerprint(row.text)[0]].append(row)
    if len(wordings) < count:
        raise DataError(f"{len(wordings)} different wordings can't fill {count} folds")
    folds: list[list[Row]] = [[] for _ in range(count)]
    for group in random.Random(seed).sample([*wordings.values()], len(wordings)):
        min(folds, key=len).extend(group)
    return folds
