"""`mdag compare`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from mdag_solvers.cli.common import (
    FILE,
    Result,
    base_url_option,
    beam_option,
    check_outputs,
    column_option,
    encoding_option,
    load_host,
    reports,
    table,
)
from mdag_solvers.cli.scoring import (
    describe_matching,
    figure,
    files_argument,
    predict_in_parallel,
    read_gold,
    scoring_processes,
    seen_option,
    tolerance_option,
    wordings_of,
    write_records,
)
from mdag_solvers.evaluation.plot import plotter
from mdag_solvers.evaluation.predictions import require_answers
from mdag_solvers.evaluation.scores import paired_test, summarise
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.host import Host
from mdag_solvers.support.files import files_in
from mdag_solvers.support.progress import is_first_process

_PAIR = "{first} alone gets {only_first} rows, {second} alone {only_second}: p = {p_value:.3g} (McNemar)."


def _compared(
    solvers: Sequence[str], models: Sequence[str], base_url: str | None, host: Host
) -> dict[str, SolverChoice]:
    """The URL goes to each solver that can use one, or else adds one. Alone, it meets the bundled models."""
    remote = {spec.name for spec in host.solvers.values() if spec.connect} if base_url else set()
    compared = {}
    for label in solvers:
        names, _, model = label.partition("=")
        uses_a_server = not remote.isdisjoint(map(str.strip, names.split(",")))
        compared[label] = SolverChoice(names, model or None, base_url if uses_a_server else None)
    compared |= {model: SolverChoice(None, model) for model in models}
    if base_url and not any(choice.base_url for choice in compared.values()):
        [server] = SolverChoice(base_url=base_url).split(host)
        compared[str(server.solver)] = server
    if base_url and len(compared) == 1:
        compared = {"bundled": SolverChoice()} | compared
    if len(compared) < 2:
        raise click.UsageError("Name at least two different solvers or models.")
    return compared


@click.command()
@files_argument
@click.option("--solver", "solvers", metavar="NAME[=MODEL]", multiple=True, help="A solver to compare.")
@click.option("--model", "models", metavar="DIR_OR_HUB_ID", multiple=True, help="A checkpoint to compare.")
@base_url_option
@beam_option
@seen_option
@click.option("--plot", type=FILE, help="Draw the accuracies in this .png, .svg or .pdf file.")
@click.option(
    "--differences", type=FILE, help="Write the rows that not all get right or all wrong here, as JSON Lines."
)
@column_option
@tolerance_option
@encoding_option
@reports
def compare(
    files: tuple[Path, ...],
    solvers: tuple[str, ...],
    models: tuple[str, ...],
    base_url: str | None,
    beam: int,
    seen: tuple[Path, ...],
    plot: Path | None,
    differences: Path | None,
    columns: dict[str, str],
    tolerance: float | None,
    encoding: str | None,
) -> Result:
    """Score two or more solvers on the same rows, with a paired test of each two."""
    host = load_host()
    compared = _compared(solvers, models, base_url, host)
    check_outputs([plot, differences], files_in([*files, *seen]))
    draw: Callable[[Any], None] | None = plotter(plot) if plot else None
    rows = read_gold(files, host, encoding, columns, tolerance)
    require_answers(rows)
    for choice in compared.values():  # so that the last one's typo does not cost the first one's run
        choice.load(host)
    wordings = wordings_of(seen, host, encoding, columns=columns)
    with scoring_processes() as processes:
        results = {
            name: predict_in_parallel(
                rows, processes, **choice._asdict(), beam=beam, host=host, seen=wordings
            )
            for name, choice in compared.items()
        }
    summaries = {name: summarise(predictions, beam) for name, predictions in results.items()}
    pairs = [
        {"first": a, "second": b} | paired_test(results[a], results[b]) for a, b in combinations(results, 2)
    ]
    differing: list[dict[str, Any]] = [
        {"format": "mdag-difference/1"}
        | {key: row[0][key] for key in ("id", "place", "text", "gold", "tolerance")}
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
    lines += describe_matching(next(iter(summaries.values())))
    for row in differing[:10]:
        winners = ", ".join(name for name, prediction in row["solvers"].items() if prediction["correct"])
        lines.append(f"{row['place']}: only {winners}: {row['text'][:70]!r}")
    if len(differing) > 10:
        lines.append(f"… and {len(differing) - 10:,} more, which --differences writes.")
    return Result({"solvers": summaries, "pairs": pairs, "differences": differing}, "\n".join(lines))
