"""Finds plug-ins and keeps what they register."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any, NamedTuple

import pluggy

from mdag import DataError, MdagError, ModelError, PluginError
from mdag.errors import quote, suggest
from mdag_operators import Operator, Registry
from mdag_solvers.plugin import DataFormat, Solver, SolverSpec
from mdag_solvers.plugin.checkpoint import Checkpoint, is_checkpoint, open_checkpoint
from mdag_solvers.plugin.scoring import Calibration, Ranking
from mdag_solvers.quantities import RULES_VERSION
from mdag_solvers.quantities._language import LANGUAGE_NAMES
from mdag_solvers.solving import builtin, hookspecs

_Key = tuple[str | None, str | None, str | None]


@dataclass(frozen=True)
class PluginReport:
    """What a plug-in registered, or why it did not load."""

    name: str
    distribution: str = ""
    operators: tuple[str, ...] = ()
    solvers: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    error: str | None = None


class LoadedSolver(NamedTuple):
    """A solver, with what the host needs to read problems for it and to judge its answers."""

    name: str
    solver: Solver
    quantity_rules: int
    ranking: Ranking
    calibration: Calibration | None

    @classmethod
    def of(cls, name: str, solver: Solver, checkpoint: Checkpoint | None = None) -> LoadedSolver:
        """Take each setting from the solver's attribute, or else from the checkpoint."""

        def setting(attribute: str, default: Any) -> Any:
            return getattr(solver, attribute, None) or getattr(checkpoint, attribute, None) or default

        rules = setting("quantity_rules", RULES_VERSION)
        return cls(name, solver, rules, setting("ranking", Ranking()), setting("calibration", None))


@contextmanager
def as_plugin_error(culprit: str) -> Iterator[None]:
    """Turn a crash in a plug-in's code into a PluginError that names it."""
    try:
        yield
    except MdagError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"{culprit} failed with {type(error).__name__}: {error}") from error


class Host:
    """The operators, solvers and data formats in use: the built-in ones, and those of every
    installed plug-in unless `discover` is false. One that fails is listed in `plugins` with its
    error, and the rest work.
    """

    def __init__(self, *, discover: bool = True) -> None:
        self.operators = Registry(())
        self.solvers: dict[str, SolverSpec] = {}
        self.formats: dict[str, DataFormat] = {}
        self.plugins: list[PluginReport] = []
        self._loaded: dict[_Key, LoadedSolver] = {}
        self._locks: dict[_Key, threading.RLock] = {}  # one each, so that a slow load holds up no other
        self._add("builtin", "mdag", lambda: builtin)
        points = [
            (point.dist.name if point.dist else "", point) for point in metadata.entry_points(group="mdag")
        ]
        # Ours come first, so that installing a package takes over no name and no default.
        for distribution, point in sorted(points, key=lambda p: (p[0] != "mdag", p[1].name, p[0])):
            if discover or distribution == "mdag":
                try:
                    self._add(point.name, distribution, point.load)
                except MdagError as error:
                    self.plugins.append(PluginReport(point.name, distribution, error=str(error)))

    def register(self, plugin: object, name: str | None = None) -> None:
        """Add a module or object with hook implementations: all of it, or raise PluginError."""
        self._add(name or getattr(plugin, "__name__", type(plugin).__name__), "", lambda: plugin)

    def _add(self, name: str, distribution: str, load: Callable[[], object]) -> None:
        with as_plugin_error(f"the plug-in {name}"):
            manager = pluggy.PluginManager("mdag")  # its own, so that a failure leaves nothing behind
            manager.add_hookspecs(hookspecs)
            plugin = load()
            manager.register(plugin, name)
            manager.check_pending()
            if not manager.get_hookcallers(plugin):
                raise PluginError(f"the plug-in {name} implements no hook", hint="Mark each with @hookimpl.")
            taken = set(filter(self.operators.is_taken, self.operators))
            operators = _collect(name, manager.hook.mdag_register_operators(), Operator, taken)
            solvers = _collect(name, manager.hook.mdag_register_solvers(), SolverSpec, self.solvers)
            formats = _collect(name, manager.hook.mdag_register_formats(), DataFormat, self.formats)
        for operator in operators.values():
            self.operators.register(operator)
        self.solvers |= solvers
        self.formats |= formats
        self.plugins.append(PluginReport(name, distribution, (*operators,), (*solvers,), (*formats,)))

    def find_spec(self, name: str) -> SolverSpec:
        if name not in self.solvers:
            failures = [f"The plug-in {p.name} did not load: {p.error}" for p in self.plugins if p.error]
            raise PluginError(
                f"there is no solver {quote(name)}", hint="\n".join([suggest(name, self.solvers), *failures])
            )
        return self.solvers[name]

    def load_solver(
        self, name: str | None, model: str | os.PathLike[str] | None, language: str, url: str | None = None
    ) -> LoadedSolver:
        """Return a solver, which is loaded only once.

        With no name, a model gets the solver that made it, and otherwise the language decides.
        """
        model = None if model is None else os.fspath(model)
        if name is None and model is None:
            name = next((spec.name for spec in self.solvers.values() if language in spec.languages), None)
            if name is None:
                raise DataError(
                    f"no installed solver has a model for {LANGUAGE_NAMES[language]} text",
                    hint="Train one with `mdag train`, and pass it as the model.",
                )
        key = (name, model, url)
        with self._locks.setdefault(key, threading.RLock()):
            if (loaded := self._loaded.get(key)) is None:
                spec = self.find_spec(
                    open_checkpoint(model).solver if name is None and model is not None else str(name)
                )
                with as_plugin_error(f"the solver {spec.name}"):
                    try:
                        solver = (
                            spec.connect(url, model) if url is not None and spec.connect else spec.load(model)
                        )
                    except OSError as error:
                        raise ModelError(f"the solver {spec.name} can't read its model: {error}") from error
                folder = spec.bundled if model is None else model
                checkpoint = open_checkpoint(folder) if folder and is_checkpoint(folder) else None
                loaded = self._loaded[key] = LoadedSolver.of(spec.name, solver, checkpoint)
            return loaded

    def unload(self) -> None:
        """Free the models that were loaded."""
        self._loaded.clear()


def _collect(plugin: str, results: list[Any], kind: type, taken: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for item in (item for result in results for item in ([result] if isinstance(result, kind) else result)):
        if not isinstance(item, kind):
            raise PluginError(f"the plug-in {plugin} registers {item!r}, which is no {kind.__name__}")
        name = item.name  # type: ignore[attr-defined]
        if name in taken or name in found:
            raise PluginError(
                f"the plug-in {plugin} registers the {kind.__name__} {name}, whose name is taken"
            )
        found[name] = item
    return found


@cache
def default_host() -> Host:
    """Return the host that is used where none is given. It is made on first use."""
    return Host()
