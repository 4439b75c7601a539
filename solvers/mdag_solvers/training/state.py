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


def save_state(
    folder: Path, module: torch.nn.Module, optimiser: torch.optim.Optimizer, progress: Progress
) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in module.state_dict().items()}
    for index, slots in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": tensor for name, tensor in slots.items()}
    metadata = {"version": str(STATE_VERSION), "progress": json.dumps(asdict(progress))}
    with replacing(folder / STATE_FILE) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, metadata))


def load_state(folder: Path, module: torch.nn.Module, optimiser: torch.optim.Optimizer, run: str) -> Progress:
    """Restore the saved run, or return the progress of a new one."""
    path = folder / STATE_FILE
    if not path.exists():
        return Progress(run)
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
            if metadata["version"] != str(STATE_VERSION):
                raise ModelError(f"{path} has format version {metadata['version']}", hint="Upgrade mdag.")
            progress = Progress(**json.loads(metadata["progress"]))
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged: {error}", hint="Delete it to start again.") from error
    if progress.run != run:
        raise DataError(
            f"{folder} holds an unfinished run with other settings or data",
            hint="Repeat its command to resume it, or choose another --output.",
        )
    module.load_state_dict(
        {name[len("model/") :]: t for name, t in tensors.items() if name.startswith("model/")}
    )
    slots: dict[int, dict[str, torch.Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith("optimiser/"):
            _, index, slot = name.split("/")
            slots.setdefault(int(index), {})[slot] = tensor
    optimiser.load_state_dict(optimiser.state_dict() | {"state": slots})
    return progress
