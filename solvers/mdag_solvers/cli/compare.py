"""`mdag compare`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from mdag_solvers.cli.common import (
    FILE,
    Result,
    beam_option,
    encoding_option,
    load_host,
    refuse_overwriting,
    reports,
    table,
)
from mdag_solvers.cli.scoring import (
    figure,
    files_argument,
    predict_in_parallel,
    scoring_processes,
    seen_option,
    wordings_of,
    write_records,
)
from mdag_solvers.datasets.reading import read_files
from mdag_solvers.evaluation.plot import plotter
from mdag_solvers.evaluation.predictions import require_answers
from mdag_solvers.evaluation.scores import paired_test, summarise
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.support.progress import is_first_process

_PAIR = "{first} alone gets {only_first} rows, {second} alone {only_second}: p = {p_value:.3g} (McNemar)."


@click.command()
@files_argument
@click.option("--solver", "solvers", metavar="NAME[=MODEL]", multiple=True, help="A solver to compare.")
@click.option("--model", "models", metavar="DIR_OR_HUB_ID", multiple=True, help="A checkpoint to compare.")
@beam_option
@seen_option
@click.option("--plot", type=FILE, help="Draw the accuracies in this .png, .svg or .pdf file.")
@click.option(
    "--differences", type=FILE, help="Write the rows that not all get right or all wrong here, as JSON Lines."
)
@encoding_option
@reports
def compare(
    files: tuple[Path, ...],
    solvers: tuple[str, ...],
    models: tuple[str, ...],
    beam: int,
    seen: tuple[Path, ...],
    plot: Path | None,
    differences: Path | None,
    encoding: str | None,
) -> Result:
    """Score two or more solvers on the same rows, with a paired test of each two."""
    compared: dict[str, tuple[str | None, str | None]] = {name: (None, name) for name in models}
    compared = {name: (name.partition("=")[0], name.partition("=")[2] or None) for name in solvers} | compared
    if len(compared) < 2:
        raise click.UsageError("Name at least two different solvers or models.")
    refuse_overwriting([plot, differences], [*files, *seen])
    draw: Callable[[Any], None] | None = plotter(plot) if plot else None
    host = load_host()
    rows = read_files(files, host.formats.values(), encoding)
    require_answers(rows)
    for solver, model in compared.values():  # so that the last one's typo does not cost the first one's run
        SolverChoice(solver, model).load(host)
    wordings = wordings_of(seen, host, encoding)
    with scoring_processes() as processes:
        results = {
            name: predict_in_parallel(
                rows, processes, solver=solver, model=model, beam=beam, host=host, seen=wordings
            )
            for name, (solver, model) in compared.items()
        }
    summaries = {name: summarise(predictions, beam) for name, predictions in results.items()}
    pairs = [
        {"first": a, "second": b} | paired_test(results[a], results[b]) for a, b in combinations(results, 2)
    ]
    differing: list[dict[str, Any]] = [
        {"format": "mdag-difference/1"}
        | {key: row[0][key] for key in ("id", "place", "text", "gold")}
        | {
            "solvers": {
                n: {k: p[k] for k in ("correct", "answers", "program")}
                for n, p in zip(results, row, strict=True)
            }
        }
        for row in zip(*results.values(), strict=True)
        if len({prediction["correct"] for prediction in row}) > 1
    ]
    write_records(differences, differing)
    if draw and is_first_process():
        draw(summaries)
    scores = ((name, *figure(s), f"{s['latency_ms']['median']:.1f}") for name, s in summaries.items())
    lines = [table(("Solver", "Accuracy", "95% interval", "Right", "Median ms"), scores), ""]
    for pair in pairs:
        lines.append(_PAIR.format_map(pair))
    for row in differing[:10]:
        winners = ", ".join(name for name, prediction in row["solvers"].items() if prediction["correct"])
        lines.append(f"{row['place']}: only {winners}: {row['text'][:70]!r}")
    if len(differing) > 10:
        lines.append(f"… and {len(differing) - 10:,} more, which --differences writes.")
    return Result({"solvers": summaries, "pairs": pairs, "differences": differing}, "\n".join(lines))
