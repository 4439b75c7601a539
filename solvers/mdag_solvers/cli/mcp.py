"""`mdag mcp`."""

from __future__ import annotations

import click

from mdag import MdagError
from mdag_solvers.cli.common import base_url_option, load_host, model_option, solver_option
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.support.terminal import printable


@click.command()
@solver_option
@model_option
@base_url_option
def mcp(solver: str | None, model: str | None, base_url: str | None) -> None:
    """Offer solve, run and mark to an agent, over standard input and output."""
    try:
        from mdag_solvers.serving.mcp.server import create_server
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"this command needs {error.name}. In a clone of mdag, run `pip install '.[mcp]'`."
        ) from error

    host, choice = load_host(), SolverChoice(solver, model, base_url)
    try:
        choice.split(host)  # a client waits only seconds for the start, so a model loads on its first use
    except MdagError as error:
        raise click.ClickException(printable(str(error))) from error
    create_server(host, choice).run("stdio")
