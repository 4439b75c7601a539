"""What the commands share: `--json`, exit statuses, and options."""

from __future__ import annotations

import functools
import json
import os
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import click
from rich.cells import cell_len, set_cell_size

from mdag import DataError, MdagError
from mdag_solvers.datasets.columns import COLUMN_ROLES
from mdag_solvers.explaining.phrases import LANGUAGES
from mdag_solvers.solving.asking import DEFAULT_BEAM, MAX_BEAM
from mdag_solvers.solving.host import Host, default_host
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.progress import is_first_process, note
from mdag_solvers.support.storage import real_path, require_writable, working_files
from mdag_solvers.support.terminal import printable

FILE = click.Path(path_type=Path, readable=False)  # a missing file is the input's fault, not wrong usage
solver_option = click.option(
    "--solver",
    metavar="NAME",
    help="The solver, or several to ask in turn: gede,llm. By default the model or the language chooses.",
)
model_option = click.option(
    "--model",
    metavar="DIR_OR_HUB_ID",
    help="A checkpoint in place of the bundled model, or a language model.",
)
base_url_option = click.option(
    "--base-url",
    metavar="URL",
    help="An OpenAI-compatible server for the llm solver. Problems are sent to it.",
)
language_option = click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    help="The language of the steps. By default, the problem's.",
)
beam_option = click.option(
    "--beam",
    type=click.IntRange(1, MAX_BEAM),
    default=DEFAULT_BEAM,
    show_default=True,
    help="The beam's width.",
)


def _known_encoding(_context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"there is no text encoding {name!r}") from None
    return name or None


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    help="Of the input, such as gbk. By default, detected.",
)


def _columns(_context: click.Context, _parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    columns = {role.strip().lower(): name for role, _, name in (pair.partition("=") for pair in pairs)}
    if columns.keys() - COLUMN_ROLES.keys() or not all(columns.values()):
        raise click.BadParameter(f"write ROLE=NAME, with one of the roles {', '.join(COLUMN_ROLES)}")
    if len(columns) < len(pairs):
        raise click.BadParameter("each role takes one column")
    return columns


column_option = click.option(
    "--column",
    "columns",
    metavar="ROLE=NAME",
    multiple=True,
    callback=_columns,
    help="A column with an unusual name: text=Prompt, answer=Gold. Also equation, id and type.",
)


class Result(NamedTuple):
    """What a command found, for programs and for people."""

    data: dict[str, Any] | None
    text: str = ""
    failed: bool = False


def json_line(data: object, encoding: str | None = "utf-8") -> str:
    return json.dumps(data, ensure_ascii=(encoding or "").lower() != "utf-8", allow_nan=False)


def reports(function: Callable[..., Result | Solution]) -> Callable[..., None]:
    """Add `--json` to a command, print its result, and exit with 1 where the input is at fault.

    A solution is printed as the command's options `layout` and `language` say.
    """

    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @functools.wraps(function)
    def command(*args: Any, as_json: bool, **options: Any) -> None:
        parent = click.get_current_context().parent
        as_json = as_json or bool(parent and parent.params.get("as_json"))
        try:
            outcome = function(*args, **options)
        except MdagError as error:
            outcome = Solution(status="error", error=error)
        if isinstance(outcome, Solution):
            if outcome.error and not (as_json and is_first_process()):
                lead = "Refused" if outcome.status == "refused" else "Error"
                click.echo(printable(f"{lead} ({outcome.error.kind}): {outcome.error}"), err=True)
            text = ""
            if (outcome.execution or outcome.parts) and not as_json:
                text = outcome.explain(options.get("layout") or "text", language=options.get("language"))
            outcome = Result(outcome.to_dict(), text, outcome.error is not None)
        if is_first_process() and outcome.data is not None and (as_json or outcome.text):
            click.echo(printable(json_line(outcome.data, sys.stdout.encoding) if as_json else outcome.text))
        if outcome.failed:
            sys.exit(1)

    return command


def load_host() -> Host:
    """Return the host, with a warning for each plug-in that did not load."""
    host = default_host()
    for plugin in host.plugins:
        if plugin.error:
            note(f"Warning: the plug-in {plugin.name} did not load: {plugin.error}")
    return host


def _file_behind(source: Path | TextIO) -> tuple[int, int] | None:
    """Return the device and the inode of a regular file, which all its names and open streams share."""
    try:
        status = real_path(source).stat() if isinstance(source, Path) else os.fstat(source.fileno())
    except (OSError, ValueError):  # there is no such file yet, or the stream has none
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def refuse_overwriting(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that is being read, or twice to one file.

    This sees through symbolic and hard links, and through the shell's `<` and `>>`.
    """
    taken = {_file_behind(sys.stdin if str(path) == "-" else path) or real_path(path) for path in inputs}
    if _file_behind(sys.stdout) in taken:
        raise DataError("standard output leads to a file that this command reads")
    for path in filter(None, outputs):
        if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises for a name that is too long)
            raise DataError(f"can't write {path}: it is a folder")
        written = {_file_behind(one) or real_path(one) for one in (path, *working_files(path))}
        if written & taken:
            raise DataError(f"writing {path} would overwrite another of this command's files")
        taken |= written


def check_outputs(outputs: Sequence[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse, before the work starts, an output that would destroy a file or that can't be written."""
    refuse_overwriting(outputs, inputs)
    for path in filter(None, outputs):
        require_writable(path)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Align rows of cells under a header, as plain text."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(cell_len(line[column]) for line in lines) for column in range(len(header))]
    return "\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)
