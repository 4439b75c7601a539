"""Saves and restores a run in progress: one safetensors file, replaced in one step."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from mdag import DataError, ModelError
from mdag_solvers.support.storage import replacing

STATE_FILE = "training-state.safetensors"
STATE_VERSION = 1


@dataclass
class Progress:
    run: str  # a digest of the settings and the data
    step: int = 0
    loss: float = 0.0  # summed over the epoch so far
    history: list[dict[str, Any]] = field(default_factory=list)  # one entry for each finished epoch
    # What the run began with, and goes on with after an upgrade. The first release did not store these.
    operators: list[str] | None = None
    quantity_rules: int = 1


def save_state(
    folder: Path, module: torch.nn.Module, optimiser: torch.optim.Optimizer, progress: Progress
) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in module.state_dict().items()}
    for index, slots in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": tensor for name, tensor in slots.items()}
    metadata = {"version": str(STATE_VERSION), "progress": json.dumps(asdict(progress))}
    with replacing(folder / STATE_FILE) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, metadata))


def read_progress(folder: Path) -> Progress | None:
    """Return how far the unfinished run in a folder has come, if there is one."""
    path = folder / STATE_FILE
    if not path.exists():
        return None
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
        if metadata["version"] != str(STATE_VERSION):
            raise ModelError(f"{path} has format version {metadata['version']}", hint="Upgrade mdag.")
        return Progress(**json.loads(metadata["progress"]))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise ModelError(f"{path} is damaged: {error}", hint="Delete it to start again.") from error


def load_state(
    folder: Path, module: torch.nn.Module, optimiser: torch.optim.Optimizer, new: Progress
) -> Progress:
    """Restore the saved run, or return `new` if there is none."""
    if (progress := read_progress(folder)) is None:
        return new
    tensors = safetensors.torch.load((folder / STATE_FILE).read_bytes())
    weights = {name.removeprefix("model/"): t for name, t in tensors.items() if name.startswith("model/")}
    shapes = [{name: t.shape for name, t in side.items()} for side in (weights, module.state_dict())]
    if progress.run != new.run or shapes[0] != shapes[1]:
        raise DataError(
            f"{folder} holds an unfinished run with other settings or data",
            hint="Repeat its command, with the release that began it, or choose another --output.",
        )
    module.load_state_dict(weights)
    slots: dict[int, dict[str, torch.Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith("optimiser/"):
            _, index, slot = name.split("/")
            slots.setdefault(int(index), {})[slot] = tensor
    optimiser.load_state_dict(optimiser.state_dict() | {"state": slots})
    return progress
