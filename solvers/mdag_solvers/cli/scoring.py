"""What `mdag eval` and `mdag compare` share."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mdag_solvers.cli.common import (
    FILE,
    json_line,
    table,
)
from mdag_solvers.cli.train import needs_training_extra
from mdag_solvers.datasets.overlap import Wordings
from mdag_solvers.datasets.reading import Columns, read_files
from mdag_solvers.evaluation.predictions import Prediction, predict
from mdag_solvers.plugin.rows import Row
from mdag_solvers.solving.host import Host
from mdag_solvers.support.progress import is_first_process
from mdag_solvers.support.storage import write_file

if TYPE_CHECKING:
    from mdag_solvers.training.devices import Processes

files_argument = click.argument("files", type=FILE, nargs=-1, required=True)
seen_option = click.option(
    "--train", "seen", type=FILE, multiple=True, help="Training data, to tell seen wordings from unseen."
)


def _tolerance(_context: click.Context, _parameter: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    with suppress(ValueError):
        if 0 <= (share := float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) < 1:
            return share
    raise click.BadParameter(f"{text!r} is no share from 0 to below 1, such as 0.01 or 1%")


tolerance_option = click.option(
    "--tolerance",
    metavar="SHARE",
    callback=_tolerance,
    help="How far an answer may be off, as a share of the gold one: 0.01 or 1%. By default, the format's.",
)


def read_gold(
    files: Sequence[Path], host: Host, encoding: str | None, columns: Columns, tolerance: float | None
) -> list[Row]:
    rows = read_files(files, host.formats.values(), encoding, columns)
    if tolerance is None:
        return rows
    return [replace(row, tolerance=tolerance, has_chosen_tolerance=True) for row in rows]


@contextmanager
def scoring_processes(*, trains: bool = False) -> Iterator[Processes | None]:
    """Join torchrun's processes. Scoring in one process needs no torch."""
    if not trains and os.environ.get("WORLD_SIZE", "1") == "1":
        yield None
        return
    with needs_training_extra():
        from mdag_solvers.training.devices import start_distributed

    with start_distributed() as processes:
        yield processes


def predict_in_parallel(rows: Sequence[Row], processes: Processes | None, **options: Any) -> list[Prediction]:
    if processes is None:
        return predict(rows, **options)
    parts = processes.gather(predict(rows[processes.rank :: processes.size], **options))
    return [parts[index % processes.size][index // processes.size] for index in range(len(rows))]


def wordings_of(
    paths: Sequence[Path | str],
    host: Host,
    encoding: str | None,
    rows: Sequence[Row] = (),
    columns: Columns | None = None,
) -> Wordings | None:
    text_column = {role: name for role, name in (columns or {}).items() if role == "text"}
    texts = [row.text for row in (*rows, *read_files(paths, host.formats.values(), encoding, text_column))]
    return Wordings(texts) if texts else None


def write_records(path: Path | None, records: Sequence[Any]) -> None:
    if path and is_first_process():
        write_file(path, "".join(json_line(record) + "\n" for record in records))


def figure(score: dict[str, Any]) -> tuple[str, str, str]:
    low, high = score["interval"]
    return (
        f"{score['accuracy']:.1%}",
        f"{low:.1%} to {high:.1%}",
        f"{score['correct']:,} of {score['rows']:,}",
    )


def describe_matching(summary: dict[str, Any]) -> Iterator[str]:
    for rule in summary["matching"]:
        bounds = filter(None, [rule["absolute"], rule["relative"] and f"{100 * rule['relative']:g}%"])
        within = " or ".join(map(str, bounds)) or "0"
        yield f"{rule['rows']:,} rows are right if {rule['meaning']}, within {within}."


def describe_summary(summary: dict[str, Any]) -> str:
    groups = [("all", summary)] + [
        (f"{key[3:]}: {name}", score)
        for key in summary
        if key.startswith("by_")
        for name, score in summary[key].items()
    ]
    lines = [
        table(
            ("Rows", "Accuracy", "95% interval", "Right"), ((name, *figure(score)) for name, score in groups)
        ),
        "",
    ]
    lines.append(
        "Among the first k answers: "
        + ", ".join(f"k={k} {share:.1%}" for k, share in summary["top_k"].items())
    )
    lines.append(
        "Latency: {median:.1f} ms at the median, {p95:.1f} ms at the 95th percentile.".format(
            **summary["latency_ms"]
        )
    )
    lines += describe_matching(summary)
    if summary["without_gold"]:
        lines.append(f"{summary['without_gold']:,} rows have no readable gold answer, and count as wrong.")
    return "\n".join(lines)
