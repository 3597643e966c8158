"""Refuses what is too large to hold, before it is held."""

from pathlib import Path

from clew.errors import SourceError
from clew.limits import FILE_BYTES, MEGABYTE, UNPACKED_BYTES


def load(path: Path) -> bytes:
    """Return a file's content. `OSError` is left to the caller."""
    with path.open("rb") as file:
        size = path.stat().st_size
        data = file.read(size + 1) if size <= FILE_BYTES else b""
        if len(data) > size:  # a pipe has no size, and a file may grow
            data += file.read(FILE_BYTES + 1 - len(data))
    if max(size, len(data)) > FILE_BYTES:
        raise SourceError(f"it is larger than {FILE_BYTES // MEGABYTE} MB; split it")
    return data


def check_unpacked(size: int) -> None:
    """Refuse a packed file that holds this many bytes, if they are too many."""
    if size > UNPACKED_BYTES:
        raise SourceError(f"it unpacks to more than {UNPACKED_BYTES // MEGABYTE} MB; split it")
