"""`mdag eval`."""

from __future__ import annotations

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
    model_option,
    reports,
    solver_option,
)
from mdag_solvers.cli.scoring import (
    describe_summary,
    files_argument,
    predict_in_parallel,
    read_gold,
    scoring_processes,
    seen_option,
    tolerance_option,
    wordings_of,
    write_records,
)
from mdag_solvers.cli.train import config_option, data_dir_option, set_option, start_option
from mdag_solvers.evaluation.folds import split_folds
from mdag_solvers.evaluation.predictions import Prediction, require_answers
from mdag_solvers.evaluation.scores import summarise
from mdag_solvers.plugin.rows import Row
from mdag_solvers.solving.host import Host
from mdag_solvers.support.files import files_in
from mdag_solvers.support.progress import note
from mdag_solvers.training.settings import Settings, read_settings


def _cross_validate(
    folds: list[list[Row]], settings: Settings, output: Path, beam: int, host: Host
) -> list[Prediction]:
    """Train on all folds but one, with a dev share of them, and score that one; for each fold."""
    predictions = []
    with scoring_processes(trains=True) as processes:
        from mdag_solvers.training.run import train

        assert processes is not None
        for number, fold in enumerate(folds, 1):
            note(f"Fold {number} of {len(folds)}")
            rest = [row for other in folds if other is not fold for row in other]
            train(settings, output / f"fold-{number}", host, processes, rest)
            seen = wordings_of(settings.train, host, settings.encoding or None, rest)
            scored = predict_in_parallel(
                fold,
                processes,
                solver=None,
                model=str(output / f"fold-{number}"),
                beam=beam,
                host=host,
                seen=seen,
            )
            predictions += [prediction | {"fold": number} for prediction in scored]
            host.unload()
    return predictions


@click.command("eval")
@files_argument
@solver_option
@model_option
@base_url_option
@beam_option
@seen_option
@click.option("--predictions", type=FILE, help="Write each row's result here, as JSON Lines.")
@click.option("--folds", type=click.IntRange(2), help="Cross-validate: train and score this many models.")
@click.option("--output", type=FILE, help="With --folds: a folder for the models.")
@config_option
@data_dir_option
@start_option
@set_option
@click.option("--seed", type=int, help="With --folds: the seed of the split and of training.")
@column_option
@tolerance_option
@encoding_option
@reports
def evaluate(
    files: tuple[Path, ...],
    solver: str | None,
    model: str | None,
    base_url: str | None,
    beam: int,
    seen: tuple[Path, ...],
    predictions: Path | None,
    folds: int | None,
    output: Path | None,
    config: Path | None,
    data_dir: Path | None,
    start: str | None,
    options: dict[str, Any],
    seed: int | None,
    columns: dict[str, str],
    tolerance: float | None,
    encoding: str | None,
) -> Result:
    """Score a solver on every row of FILES, which may be folders, against the gold answers."""
    if (
        bool(folds) != bool(output)
        or (folds and (model or base_url or seen))
        or (not folds and (config or data_dir or start or options or seed is not None))
    ):
        raise click.UsageError(
            "--folds needs --output, and takes no --model or --train. "
            "Only with it are there --output, --config, --data-dir, --from, --set and --seed."
        )
    check_outputs([predictions], [*files_in([*files, *seen]), *filter(None, [config])])
    host = load_host()
    parts = [read_gold([path], host, encoding, columns, tolerance) for path in files]
    rows = [row for part in parts for row in part]
    require_answers(rows)
    if folds and output:
        flags = {"solver": solver, "start": start, "options": options, "seed": seed, "encoding": encoding}
        settings = read_settings(config, {k: v for k, v in flags.items() if v is not None}, data_dir)
        results = _cross_validate(split_folds(parts, folds, settings.seed), settings, output, beam, host)
    else:
        with scoring_processes() as processes:
            results = predict_in_parallel(
                rows,
                processes,
                solver=solver,
                model=model,
                base_url=base_url,
                beam=beam,
                host=host,
                seen=wordings_of(seen, host, encoding, columns=columns),
            )
    write_records(predictions, results)
    summary = summarise(results, beam)
    return Result(summary, describe_summary(summary))
