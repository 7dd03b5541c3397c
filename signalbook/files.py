"""Writing files so that a reader never sees half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO
from uuid import uuid4

from signalbook.errors import StoreError


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into one line."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"cannot write to {path}: {error.strerror or error}") from None


def check_writable(folder: Path) -> None:
    with explained(folder), TemporaryFile(dir=folder):
        pass


def make_folder(folder: Path) -> None:
    """Have a folder that can be written to."""
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write to a hidden file, which takes the place of `path` once it is whole and on disk."""
    draft = path.with_name(f".{uuid4().hex}.tmp")
    with explained(path):
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
