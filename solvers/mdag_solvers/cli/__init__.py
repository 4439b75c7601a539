"""The `mdag` command."""

from __future__ import annotations

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Any

import click

from mdag_solvers.cli import compare, data, evaluate, listings, mark, mcp, programs, serve, solve, train
from mdag_solvers.support.terminal import printable


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except click.UsageError as error:
            if (message := error.format_message()) == printable(message):
                raise
            raise click.UsageError(printable(message), error.ctx) from None
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            # What is still in the buffer would fail again when Python exits.
            with suppress(io.UnsupportedOperation):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.ClickException(f"can't write the output: {error.strerror}") from error


@click.group(cls=_Commands, context_settings={"max_content_width": 110})
@click.version_option(package_name="mdag")
def main() -> None:
    """Turn a math word problem into a small exact program, run it, and show the steps."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack × or Chinese


for command in (
    solve.solve,
    solve.quantities,
    mark.mark,
    programs.run,
    programs.convert,
    serve.serve,
    mcp.mcp,
    listings.operators,
    listings.plugins,
    data.data,
    train.train,
    evaluate.evaluate,
    compare.compare,
):
    main.add_command(command)
