"""Writes files so that a crash, or a second run with the same output, leaves a whole file."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from mdag import DataError

_SECONDS_TO_WAIT = 10  # for another run that is replacing the same file


class WorkingFiles(NamedTuple):
    """The hidden files that lie beside an output while it is written."""

    draft: Path
    old: Path
    lock: Path


def real_path(path: Path) -> Path:
    """Follow links. Unlike `Path.resolve`, this leaves a loop of links for the write to report."""
    return Path(os.path.realpath(path))


def working_files(path: Path) -> WorkingFiles:
    target = real_path(path)
    return WorkingFiles(*(target.parent / f".{target.name}.{end}" for end in ("partial", "old", "lock")))


def is_stream(path: Path) -> bool:
    """Say whether a path is a pipe or a device, such as /dev/stdout, which must stay what it is."""
    return path.exists() and not path.is_file()


def require_writable(path: Path) -> None:
    """Refuse a file that can't be made, before any long work on its content. This leaves nothing behind."""
    folder = next(parent for parent in real_path(path).parents if os.path.lexists(parent))
    try:
        if not is_stream(path):
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise DataError(f"can't write {path}: {error.strerror or error}") from error


@contextmanager
def only_writer(path: Path, seconds_to_wait: float = 0) -> Iterator[None]:
    """Keep other runs from writing a file. The system frees the lock of a run that is killed."""
    import filelock

    lock_path = working_files(path).lock
    lock_path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(lock_path)
    try:
        lock.acquire(timeout=seconds_to_wait)
    except filelock.Timeout:
        hint = "Let it finish, or choose another output."
        raise DataError(f"another run is writing {path}", hint=hint) from None
    try:
        yield
    finally:
        # A run that opened this file meanwhile sees that it is gone, and makes a new one.
        with suppress(OSError):  # on Windows, the release removes it
            lock_path.unlink()
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to; on success its file takes the place of `path`."""
    try:
        if is_stream(path):
            yield path
            return
        draft = working_files(path).draft
        with only_writer(path, _SECONDS_TO_WAIT):
            draft.unlink(missing_ok=True)
            try:
                yield draft
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
                draft.replace(real_path(path))
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"can't write {path}: {error.strerror or error}") from error


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(
            content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
        )
