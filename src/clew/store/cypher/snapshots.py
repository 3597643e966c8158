"""Keeps the newest snapshot of the graph in a disposable file."""

import hashlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec import Struct, msgpack

from clew.atomic import DRAFTS, write_atomically
from clew.store.cypher import messages
from clew.store.private import make_private

# Change this with kglite's version, or with how the builder stores a graph.
_FORMAT = 2
_CHECKSUM_SIZE = hashlib.sha256().digest_size


class Version(NamedTuple):
    """A state of the data. A lineage lasts until a source is deleted or replaced."""

    revision: str
    lineage: str = ""
    day: str | None = None

    @property
    def series(self) -> str:
        """What the names start with of the snapshots that this one can be made from."""
        return f"{name_of_lineage(self.lineage)}-{_digest(self.day or '')}"

    @property
    def file_name(self) -> str:
        """The name of its snapshot."""
        return f"{self.series}-{_digest(self.revision)}.snapshot"


class Saved(Struct):
    """A graph: one that kglite has serialised, which is slow, and the changes to it since.

    `inventory` is what it takes to update it, or empty. `token` tells it from any other.
    """

    token: bytes
    base: messages.Snapshot
    changes: list[messages.Change]
    inventory: bytes


class SnapshotCache:
    """A file is a checksum and then a `Saved`. It is replaced whole, and read whole."""

    def __init__(self, folder: Path) -> None:
        self._folders = [folder]
        self._temporary: TemporaryDirectory[str] | None = None

    def read(self, version: Version) -> Saved | None:
        """Return the snapshot, unless it is missing or damaged."""
        found = (_content(folder / version.file_name) for folder in self._folders)
        return next(filter(None, found), None)

    def earlier(self, version: Version) -> Saved | None:
        """Return another snapshot of the same lineage and day, if it can be updated."""
        files = (f for folder in self._folders for f in folder.glob(f"{version.series}-*.snapshot"))
        return next((saved for saved in map(_content, files) if saved and saved.inventory), None)

    def write(self, version: Version, saved: Saved) -> None:
        """Replace the snapshots of other versions with this one."""
        name = version.file_name
        self.clear(but=name)
        try:
            _publish(self._folders[0] / name, saved)
        except OSError:
            with suppress(OSError):  # with no disk at all, queries still work from memory
                _publish(self._temporary_folder() / name, saved)

    def clear(self, but: str | None = None) -> None:
        """Delete snapshots and their drafts, which may hold deleted text. `but` starts a name."""
        for folder in self._folders:
            for file in (*folder.glob("graph-*.snapshot*"), *folder.glob(DRAFTS)):
                if not (but and file.name.startswith(but)):
                    with suppress(OSError):  # on Windows, while another process reads it
                        file.unlink()

    def close(self) -> None:
        """Delete the temporary folder, if one was needed."""
        if self._temporary:
            self._temporary.cleanup()
            self._temporary = None
            self._folders.pop()

    def _temporary_folder(self) -> Path:
        if not self._temporary:
            self._temporary = TemporaryDirectory(prefix="clew-", ignore_cleanup_errors=True)
            self._folders.append(Path(self._temporary.name))
        return self._folders[-1]


def name_of_lineage(lineage: str) -> str:
    """Return what the names of its snapshots start with."""
    return f"graph-{_digest(f'{_FORMAT} {lineage}')}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _content(file: Path) -> Saved | None:
    try:
        content = memoryview(file.read_bytes())
    except OSError:
        return None
    checksum, rest = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
    return msgpack.decode(rest, type=Saved) if hashlib.sha256(rest).digest() == checksum else None


def _publish(file: Path, saved: Saved) -> None:
    make_private(file.parent)
    content = msgpack.encode(saved)
    write_atomically(file, hashlib.sha256(content).digest() + content)
