"""`mdag serve`."""

from __future__ import annotations

import re
import socket
import sys
from contextlib import suppress

import click

from mdag import DataError
from mdag.errors import quote
from mdag_solvers.cli.common import (
    Result,
    base_url_option,
    json_line,
    load_host,
    model_option,
    reports,
    solver_option,
)
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.support.progress import note

_SITE = re.compile(r"(https?://(?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?)/?")


def _listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = socket.create_server((address, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        raise DataError(
            f"can't listen on {address}, port {port}: {error}", hint="Try another --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _origin(site: str) -> str:
    """Write a site as a browser names it in a request."""
    if not (match := _SITE.fullmatch(site.lower())):
        raise DataError(
            f"--allow-origin can't take {quote(site)}",
            hint="Name one site, with no path, such as https://school.example or http://localhost:5173.",
        )
    return match[1].removesuffix(":443" if match[1].startswith("https") else ":80")


@click.command()
@click.option("--host", "address", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option(
    "--allow-origin",
    "sites",
    metavar="URL",
    multiple=True,
    help="A site whose pages may call the API from a browser. It may be given again.",
)
@solver_option
@model_option
@base_url_option
@reports
def serve(
    address: str,
    port: int,
    sites: tuple[str, ...],
    solver: str | None,
    model: str | None,
    base_url: str | None,
) -> Result:
    """Serve the page and the HTTP API."""
    try:
        import uvicorn

        from mdag_solvers.serving.http.app import create_app
        from mdag_solvers.serving.http.guard import is_loopback
    except ModuleNotFoundError as error:
        raise DataError(
            f"serving needs {error.name}", hint="In a clone of mdag, run `pip install '.[web]'`."
        ) from error

    origins, choice = [*map(_origin, sites)], SolverChoice(solver, model, base_url)
    with _listen(address, port) as listener:
        bound, port = listener.getsockname()[:2]
        app = create_app(load_host(), choice, loopback=is_loopback(bound), origins=origins)
        url = f"http://[{bound}]:{port}" if ":" in bound else f"http://{bound}:{port}"
        if not is_loopback(bound):
            note("Warning: there is no login. Anyone who can reach this address can use the solvers.")
        as_json = click.get_current_context().params["as_json"]
        click.echo(json_line({"url": url}, sys.stdout.encoding) if as_json else f"Serving on {url}")
        with suppress(KeyboardInterrupt):
            config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
            uvicorn.Server(config).run([listener])
    return Result(None)
