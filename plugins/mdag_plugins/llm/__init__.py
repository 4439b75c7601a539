"""Any language model as a solver. It writes a program over the problem's quantities, and no answer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from mdag import ModelError
from mdag_solvers.plugin import Solver, SolverSpec, hookimpl


@contextmanager
def _needs(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f"the llm solver needs {error.name}", hint=f"In a clone of mdag, run `pip install '.[{extra}]'`."
        ) from error


def _load(model: str | None) -> Solver:
    if model is None:
        raise ModelError(
            "the llm solver has no model of its own",
            hint="Name a Hugging Face model with --model, or a server with --base-url.",
        )
    from mdag_plugins.llm.solver import LlmSolver

    with _needs("llm-local"):
        from mdag_plugins.llm.local import LocalModel

    return LlmSolver(LocalModel(model))


def _connect(url: str, model: str | None) -> Solver:
    from mdag_plugins.llm.solver import LlmSolver

    with _needs("llm"):
        from mdag_plugins.llm.server import Server

    return LlmSolver(Server(url, model))


@hookimpl
def mdag_register_solvers() -> list[SolverSpec]:
    summary = "A local Hugging Face language model, or one on an OpenAI-compatible server."
    return [SolverSpec("llm", _load, help=summary, languages=(), connect=_connect)]
