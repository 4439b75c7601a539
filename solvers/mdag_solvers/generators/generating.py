"""Builds a generated data set: train, dev and test splits that share no problem."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from mdag import DataError, GrammarError, LimitError, format_program, to_binary, to_tree
from mdag_operators import Registry
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.generators.templated import CMWPA_OPERATORS, generate_cmwpa, generate_typed
from mdag_solvers.plugin.rows import Row
from mdag_solvers.support.progress import progress_bar

WRITTEN = ("stories", "situations", "curves")
KINDS = ("cmwpa", "typed", *WRITTEN)
_MOST_MISSES = 2_000


def _source(kind: str, rng: random.Random, registry: Registry, operators: Collection[str]) -> Iterator[Row]:
    if kind in WRITTEN:  # these load numpy
        from mdag_solvers.generators.curves import generate_curves
        from mdag_solvers.generators.situations import generate_situations

        return (
            generate_curves(rng) if kind == "curves" else generate_situations(rng, stories=kind == "stories")
        )
    if kind == "typed":
        return generate_typed(rng, registry, operators)
    added = sorted(registry.keys() - Registry().keys())
    return generate_cmwpa(rng, registry, operators or [*CMWPA_OPERATORS, *added])


def answer_text(value: Fraction) -> str:
    """Write a gold value exactly, unless it is unwieldy or stands for an irrational number."""
    return (
        str(value) if value.denominator < 10**30 else f"{Decimal(value.numerator) / value.denominator:.20g}"
    )


def _record(row: Row, registry: Registry) -> dict[str, Any] | None:
    try:
        example = make_example(row, registry)
    except (DataError, LimitError):
        return None
    record = {"text": row.text, "program": format_program(example.program), "binary": None, "prefix": None}
    if example.graph:
        with suppress(GrammarError, LimitError):  # not every operator has an expansion
            binary = to_binary(example.graph, registry.signatures)
            record["binary"] = format_program(binary)
            record["prefix"] = " ".join(to_tree(binary, registry.signatures)[:-1])
    return record | {"answer": [*map(answer_text, row.answers)], "type": row.type}


def generate(
    kind: str, sizes: Mapping[str, int], seed: int, registry: Registry, operators: Collection[str] = ()
) -> dict[str, list[dict[str, Any]]]:
    """Return the records of each split. The same seed and operators give the same ones."""
    rows, seen = _source(kind, random.Random(seed), registry, operators), set()
    splits: dict[str, list[dict[str, Any]]] = {name: [] for name in sizes}
    with progress_bar("Generating", sum(sizes.values())) as advance:
        for name, records in splits.items():
            misses = 0
            while len(records) < sizes[name]:
                row = next(rows)
                if row.text not in seen and (record := _record(row, registry)):
                    records.append({"format": "mdag-data/1", "id": f"{name}-{len(records) + 1}"} | record)
                    seen.add(row.text)
                    misses = 0
                    advance()
                elif (misses := misses + 1) > _MOST_MISSES:
                    raise DataError(
                        f"the templates gave only {len(seen):,} different problems", hint="Ask for fewer."
                    )
    return splits
