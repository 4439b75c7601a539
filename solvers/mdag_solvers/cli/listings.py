"""`mdag operators` and `mdag plugins`."""

from __future__ import annotations

from dataclasses import asdict

import click

from mdag import PluginError
from mdag.signatures import look_up
from mdag_solvers.cli.common import Result, load_host, reports, table
from mdag_solvers.solving.host import default_host


@click.group(invoke_without_command=True)
@reports
def operators() -> Result:
    """List the operators, or check them."""
    if click.get_current_context().invoked_subcommand:
        return Result(None)
    found = load_host().operators.values()
    rows = [(f"{op.name}({', '.join(op.parameters)})", op.help.partition("\n")[0]) for op in found]
    return Result({"operators": [op.to_dict() for op in found]}, table(("Operator", "What it does"), rows))


@operators.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--examples", type=click.IntRange(1), default=100, show_default=True, help="Inputs tried on each."
)
@reports
def check(names: tuple[str, ...], examples: int) -> Result:
    """Property-test operators (by default all), and print the smallest counterexample."""
    try:
        from mdag_operators.testing import OperatorFailure, check_operator
    except ModuleNotFoundError as error:
        raise PluginError(
            f"checking operators needs {error.name}", hint="Install mdag's `testing` extra."
        ) from error

    registry = load_host().operators
    results, lines = [], []
    for name in [look_up(registry.signatures, name).name for name in names] or registry:
        try:
            checks = check_operator(registry[name], examples=examples)
            results.append({"name": name, "ok": True, "checks": checks})
            lines.append(f"ok    {name}: {', '.join(checks)}")
        except OperatorFailure as failure:
            example = [str(operand) for operand in failure.operands]
            results.append(
                {
                    "name": name,
                    "ok": False,
                    "check": failure.check,
                    "counterexample": example,
                    "message": str(failure),
                    "reproduction": failure.reproduction,
                }
            )
            lines.append(f"FAIL  {failure}")
    return Result(
        {"operators": results}, "\n".join(lines), failed=not all(result["ok"] for result in results)
    )


@click.command()
@reports
def plugins() -> Result:
    """List the plug-ins, with what each registered or why it did not load."""
    host = default_host()
    lines = []
    for plugin in host.plugins:
        lines.append(f"{plugin.name} (from {plugin.distribution})")
        if plugin.error:
            lines.append(f"  did not load: {plugin.error}")
        lines += (f"  solver {name}: {host.solvers[name].help}" for name in plugin.solvers)
        lines += (
            f"  {kind}: {', '.join(names)}"
            for kind in ("operators", "formats")
            if (names := getattr(plugin, kind))
        )
    return Result({"plugins": [*map(asdict, host.plugins)]}, "\n".join(lines))
