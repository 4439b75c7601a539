"""An output file that grows row by row, and can be taken up again after an interrupt.

Beside it, a journal has a line for each finished row: a digest of what was asked, and the size and
CRC-32 of what was written. Rows are kept for as long as both still hold.
"""

from __future__ import annotations

import json
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mdag import DataError
from mdag_solvers.support.storage import only_writer, real_path, working_files

_HEAD = b'{"format": "mdag-progress/1"}\n'


class Entry(NamedTuple):
    digest: str
    size: int
    crc: int
    status: str
    mark: str | None


def journal_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.progress")


def _finished(output: Path, digests: Iterable[str]) -> list[Entry]:
    entries: list[Entry] = []
    if not (output.is_file() and journal_of(output).is_file()):
        return entries
    with journal_of(output).open("rb") as journal, output.open("rb") as file:
        if (head := journal.readline()) != _HEAD and head.endswith(b"\n"):
            raise DataError(f"{journal_of(output)} is no progress file of this release", hint="Move it away.")
        for line, digest in zip(journal, digests, strict=False):
            try:
                entry = Entry(*json.loads(line))
                if entry.digest != digest or zlib.crc32(file.read(entry.size)) != entry.crc:
                    break
            except (ValueError, TypeError, RecursionError):  # the line that the interrupt cut
                break
            entries.append(entry)
    return entries


class Output:
    """`kept` are the rows of an interrupted run that stand. The first `write` opens the file."""

    def __init__(self, path: Path, digests: Iterable[str], stack: ExitStack) -> None:
        self._path, self._stack = path, stack
        self.kept = _finished(path, digests)
        self._files: tuple[BinaryIO, BinaryIO] | None = None
        self._target = real_path(path)
        self._old = working_files(path).old
        self._has_old = False

    def _open(self) -> tuple[BinaryIO, BinaryIO]:
        if not self.kept and self._path.is_file():  # set aside, in case the new one can't be written
            self._target.replace(self._old)
            self._has_old = True
            self._target.touch()
            shutil.copymode(self._old, self._target)
        file = self._stack.enter_context(self._path.open("ab"))
        journal = self._stack.enter_context(journal_of(self._path).open("wb"))
        journal.write(_HEAD + b"".join(json.dumps(entry).encode() + b"\n" for entry in self.kept))
        journal.flush()
        file.truncate(sum(entry.size for entry in self.kept))
        return file, journal

    def write(self, digest: str, content: bytes, status: str, mark: str | None) -> None:
        file, journal = self._files = self._files or self._open()
        file.write(content)
        file.flush()
        journal.write(
            json.dumps(Entry(digest, len(content), zlib.crc32(content), status, mark)).encode() + b"\n"
        )
        journal.flush()

    def finish(self) -> None:
        self._files = self._files or self._open()
        self._stack.close()
        journal_of(self._path).unlink()

    def restore_old(self) -> None:
        if self._has_old:
            self._old.replace(self._target)
            journal_of(self._path).unlink(missing_ok=True)

    def drop_old(self) -> None:
        self._old.unlink(missing_ok=True)


@contextmanager
def resuming(path: Path, digests: Iterable[str]) -> Iterator[Output]:
    """Open an output for rows with these digests. The journal goes once the block ends without an error.

    If a write fails, as on a full disk, a file that was there before is put back. A second run with the
    same output is refused.
    """
    stack = ExitStack()
    try:
        with only_writer(path):
            output = Output(path, digests, stack)
            try:
                with stack:
                    yield output
                    output.finish()
            except OSError:
                output.restore_old()
                raise
            finally:
                output.drop_old()
    except OSError as error:
        raise DataError(f"can't write {path}: {error.strerror or error}") from error
