"""Finds the GGUF file that a model's name means, and downloads it once."""

from __future__ import annotations

import re
import sys
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_CACHE

from mdag import ModelError

DEFAULT_MODEL = "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf"
DEFAULT_REVISION = "4965cb60b150737b68a0408c36aeefb65078f894"
DEFAULT_FACTS = "1.9 GB, Apache-2.0"
_QUANTISATION = "Q4_K_M"
_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/[\w.-]+)(?:/(?P<file>.+\.gguf)|:(?P<quantisation>\w+))?")
_HINT = "Give --model a GGUF file that you have, or --base-url a server."


def _downloaded(repository: str) -> list[str]:
    """A file that was downloaded before is found without the network."""
    folder = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots")
    return ["/".join(file.relative_to(folder).parts[1:]) for file in folder.rglob("*.gguf")]


def _choose_file(repository: str, quantisation: str | None) -> str:
    def matching(names: list[str]) -> list[str]:
        ending = f"{quantisation or _QUANTISATION}.gguf".lower()
        return sorted(name for name in names if name.lower().endswith(ending))

    if found := matching(_downloaded(repository)):
        return found[0]
    names = [name for name in hub.list_repo_files(repository) if name.lower().endswith(".gguf")]
    if found := matching(names) or (names if len(names) == 1 and not quantisation else []):
        return found[0]
    raise ModelError(
        f"{repository} has no {quantisation or _QUANTISATION} file",
        hint=f"Name one as {repository}/FILE. It has: {', '.join(names) or 'none'}.",
    )


def is_gguf(model: str) -> bool:
    """Any other model is a folder or a hub name for transformers."""
    path = Path(model).expanduser()
    return path.is_file() or (not path.is_dir() and "gguf" in model.lower())


def find_gguf(model: str | None) -> Path:
    """`model` is a file, `owner/name`, `owner/name:Q8_0`, `owner/name/file.gguf`, or None for the default."""
    if model is not None and (path := Path(model).expanduser()).is_file():
        return path
    name = model or DEFAULT_MODEL
    if not (match := _HUB_NAME.fullmatch(name)) or match["repository"].endswith(".gguf"):
        raise ModelError(f"there is no file {name}")
    repository, revision = match["repository"], DEFAULT_REVISION if name == DEFAULT_MODEL else None
    try:
        file = match["file"] or _choose_file(repository, match["quantisation"])
        if isinstance(cached := hub.try_to_load_from_cache(repository, file, revision=revision), str):
            return Path(cached)
        if hub.is_offline_mode():
            raise ModelError(f"{name} is not downloaded yet, and HF_HUB_OFFLINE is set", hint=_HINT)
        facts = f" ({DEFAULT_FACTS})" if name == DEFAULT_MODEL else ""
        print(f"Downloading the language model {repository}/{file}{facts}, once.", file=sys.stderr)
        return Path(hub.hf_hub_download(repository, file, revision=revision))
    except ModelError:
        raise
    except Exception as error:  # the hub, its HTTP client and the disk each have their own kinds
        cause = " ".join(str(error.__cause__ or error).split())[:300]
        raise ModelError(f"can't download the language model {name}: {cause}", hint=_HINT) from error
