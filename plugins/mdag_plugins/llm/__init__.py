"""Any language model as a solver. It works a problem in its own words, and is held to a program."""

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
    from mdag_plugins.llm.hub import find_gguf, is_gguf
    from mdag_plugins.llm.solver import LlmSolver

    if model is not None and not is_gguf(model):
        with _needs("llm-local"):
            from mdag_plugins.llm.local import LocalModel

        return LlmSolver(LocalModel(model))
    with _needs("llm-cpp"):
        from mdag_plugins.llm.llama import LlamaModel

    return LlmSolver(LlamaModel(find_gguf(model)))


def _connect(url: str, model: str | None) -> Solver:
    from mdag_plugins.llm.solver import LlmSolver

    with _needs("llm"):
        from mdag_plugins.llm.server import Server

    return LlmSolver(Server(url, model))


@hookimpl
def mdag_register_solvers() -> list[SolverSpec]:
    summary = "A language model: on this computer, or on an OpenAI-compatible server."
    return [SolverSpec("llm", _load, help=summary, languages=(), connect=_connect, checks_answers=True)]
