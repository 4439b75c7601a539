"""`mdag data check` and `mdag data generate`."""

from __future__ import annotations

from pathlib import Path

import click

from mdag import DataError
from mdag_solvers.cli.common import (
    FILE,
    Result,
    column_option,
    encoding_option,
    json_line,
    load_host,
    reports,
)
from mdag_solvers.datasets.alignment import constants_with
from mdag_solvers.datasets.checking import check_rows
from mdag_solvers.datasets.reading import read_rows
from mdag_solvers.generators import generating
from mdag_solvers.support.storage import write_file

constant_option = click.option(
    "--constant",
    "constants",
    metavar="NUMBER",
    multiple=True,
    help="Let labels use this number though no text states it.",
)


@click.group()
def data() -> None:
    """Check and generate data sets."""


@data.command()
@click.argument("file", type=FILE)
@click.option(
    "--against", type=FILE, multiple=True, help="Another file, to count the problems that both have."
)
@constant_option
@column_option
@encoding_option
@reports
def check(
    file: Path,
    against: tuple[Path, ...],
    constants: tuple[str, ...],
    columns: dict[str, str],
    encoding: str | None,
) -> Result:
    """Count a file's rows, and list each that can't be trained on, with the reason."""
    host = load_host()
    rows = read_rows(file, host.formats.values(), encoding, columns)
    others = {str(path): read_rows(path, host.formats.values(), encoding) for path in against}
    report = check_rows(rows, host.operators, constants_with(constants), others)
    lines = [
        item["place"] + ("" if item["id"] is None else f" (id {item['id']})") + f": {item['reason']}"
        for item in report["unusable"]
    ]
    lines.append(
        f"{report['rows']:,} rows ({', '.join(report['formats'])}): {report['usable']:,} usable "
        f"({report['usable'] / report['rows']:.1%}), {report['with_answer']:,} with an answer, "
        f"{report['causes']['wrong_label']:,} whose label misses it."
    )
    lines += (
        f"Also in {o['file']}: {o['same']:,} the same, {o['masked']:,} renumbered, {o['near']:,} near."
        for o in report["overlap"]
    )
    return Result(report, "\n".join(lines))


@data.command()
@click.argument("kind", type=click.Choice(generating.KINDS), default="cmwpa")
@click.option(
    "--output", type=FILE, required=True, help="A folder for train.jsonl, dev.jsonl and test.jsonl."
)
@click.option(
    "--sizes",
    type=click.IntRange(0),
    nargs=3,
    default=(1000, 100, 100),
    show_default=True,
    help="Of the splits.",
)
@click.option(
    "--operator", "operators", metavar="NAME", multiple=True, help="Use only these operators' templates."
)
@click.option("--seed", type=int, default=0, show_default=True)
@reports
def generate(
    kind: str, output: Path, sizes: tuple[int, ...], operators: tuple[str, ...], seed: int
) -> Result:
    """Generate problems: chains of operations (cmwpa), short typed questions, or word problems."""
    if operators and kind in generating.WRITTEN:
        raise click.UsageError(f"The {kind} do not come from operators' templates; leave out --operator.")
    counts = dict(zip(("train", "dev", "test"), sizes, strict=True))
    splits = generating.generate(kind, counts, seed, load_host().operators, operators)
    files = {
        output / f"{name}.jsonl": "".join(json_line(r) + "\n" for r in rows)
        for name, rows in splits.items()
        if rows
    }
    for path, content in files.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content.encode()):
            raise DataError(
                f"{path} exists and holds something else", hint="Choose another --output, or delete it."
            )
    for path, content in files.items():
        write_file(path, content)
    return Result(
        {"rows": counts, "files": [*map(str, files)]}, f"Wrote {sum(sizes):,} problems to {output}."
    )
