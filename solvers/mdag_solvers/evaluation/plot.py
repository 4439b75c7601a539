"""Draws solvers' accuracies side by side."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mdag import DataError
from mdag_solvers.support.storage import replacing

_KINDS = ("png", "svg", "pdf")


def plotter(path: Path) -> Callable[[Mapping[str, Mapping[str, Any]]], None]:
    """Return a function that plots summaries to `path`, having checked now that it will work."""
    if (kind := path.suffix.lower().lstrip(".")) not in _KINDS:
        raise DataError(f"a plot's file must end in {', '.join(_KINDS)}, not {path.name}")
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError as error:
        raise DataError("a plot needs matplotlib", hint="Install mdag's `plot` extra.") from error

    def plot(summaries: Mapping[str, Mapping[str, Any]]) -> None:
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes, width = figure.subplots(), 0.8 / len(summaries)
        for number, (name, summary) in enumerate(summaries.items()):
            groups = {"all": summary} | summary["by_operations"]
            heights = [100 * group["accuracy"] for group in groups.values()]
            errors = [
                [abs(100 * (g["interval"][end] - g["accuracy"])) for g in groups.values()] for end in (0, 1)
            ]
            places = [place - 0.4 + (number + 0.5) * width for place in range(len(groups))]
            axes.bar(places, heights, width, yerr=errors, capsize=3, label=name.replace("$", r"\$"))
            axes.set_xticks(
                range(len(groups)), [f"{label}\nn = {group['rows']}" for label, group in groups.items()]
            )
        axes.set(xlabel="Operations in the gold program", ylabel="Accuracy, % (95% interval)", ylim=(0, 102))
        figure.legend(loc="outside upper center", ncols=2, frameon=False)
        with replacing(path) as draft:
            figure.savefig(draft, format=kind, dpi=150)

    return plot
