"""Writes files so that a crash at any moment leaves the old one or the new one, whole."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mdag import DataError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to; on success its file takes the place of `path`."""
    special = path.exists() and not path.is_file()  # such as /dev/stdout, which must stay what it is
    target = path if special else path.resolve()
    draft = target if special else target.with_name(f".{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if not special:
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
                draft.replace(target)
        finally:
            if not special:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"can't write {path}: {error.strerror or error}") from error


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(
            content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
        )
