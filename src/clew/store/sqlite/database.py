"""The project's file: creating it, a connection per thread, and transactions."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from clew.errors import StoreError

FORMAT = 2
_APPLICATION_ID = int.from_bytes(b"Clew")
_BUSY_MILLISECONDS = 60_000


class Database:
    """An existing project file. Opening it writes nothing, unless its format is an older one."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._connections: dict[int, apsw.Connection] = {}
        try:
            self.was_upgraded = self._checked_format() < FORMAT and self._upgrade()
        except StoreError:
            self.close()
            raise

    @staticmethod
    def create(file: Path) -> None:
        """Make the file unless it exists.

        It is built aside and moved into place whole, because processes that race to switch one
        file to WAL mode fail whatever their busy timeout.
        """
        if file.exists():
            return
        draft = file.with_name(f"draft-{os.urandom(8).hex()}")
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = apsw.Connection(str(draft))
            with connection:
                connection.execute(_script("schema.sql") + _script("graph.sql"))
            connection.pragma("application_id", _APPLICATION_ID)
            connection.pragma("user_version", FORMAT)
            connection.pragma("journal_mode", "wal")
            connection.close()
            _publish(draft, file)
        except (OSError, apsw.Error) as error:
            raise StoreError(
                f"Cannot create {file} ({error}). Set CLEW_HOME to a folder that you can write to."
            ) from error
        finally:
            with suppress(OSError):
                draft.unlink()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        """Run a statement and return its rows."""
        try:
            return self._connection().execute(sql, values).fetchall()
        except apsw.Error as error:
            raise self._explained(error) from error

    def column(self, sql: str, *values: Any) -> list[Any]:
        """Return the first value of each row."""
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """Return the first value of the first row, or None."""
        return next(iter(self.column(sql, *values)), None)

    def run_each(self, sql: str, rows: Iterable[tuple[Any, ...]]) -> None:
        """Run a statement once for each row."""
        try:
            self._connection().executemany(sql, rows)
        except apsw.Error as error:
            raise self._explained(error) from error

    def setting(self, name: str) -> Any:
        """Return one of the project's settings, or None."""
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    @contextmanager
    def reading(self) -> Iterator[int]:
        """Read from one revision, and give its number. Nests."""
        if self._connection().in_transaction:
            yield self.setting("revision")
        else:
            with self._transaction("BEGIN"):
                yield self.setting("revision")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Write all or nothing, as a new revision. Nests."""
        if self._connection().txn_state() == apsw.SQLITE_TXN_WRITE:
            yield
            return
        with self._transaction("BEGIN IMMEDIATE"):
            yield
            self.rows("UPDATE settings SET value = value + 1 WHERE name = 'revision'")

    def close(self) -> None:
        """Close the connections of all threads."""
        while self._connections:
            self._connections.popitem()[1].close(force=True)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        connection = self._connection()
        self.rows(begin)
        try:
            yield
            self.rows("COMMIT")
        finally:
            if connection.in_transaction:
                connection.execute("ROLLBACK")

    def _connection(self) -> apsw.Connection:
        thread = threading.get_ident()
        if thread not in self._connections:
            connection = apsw.Connection(str(self.file), flags=apsw.SQLITE_OPEN_READWRITE)
            self._connections[thread] = connection
            connection.set_busy_timeout(_BUSY_MILLISECONDS)
            connection.execute(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536"
            )
        return self._connections[thread]

    def _checked_format(self) -> int:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise StoreError(f"{self.file} is not a Clew project. Move it away and index again.")
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise StoreError(
                f"{self.file} has format {found}, and this Clew reads up to {FORMAT}. "
                "Upgrade Clew; the project is untouched."
            )
        return int(found)

    def _upgrade(self) -> bool:
        """Bring format 1 up to date, unless another process has just done so."""
        with self.writing():
            if self._checked_format() == FORMAT:
                return False
            self.rows(_script("from_format_1.sql") + _script("graph.sql"))
            self.rows(f"PRAGMA user_version = {FORMAT}")
        return True

    def _explained(self, error: apsw.Error) -> StoreError:
        if isinstance(error, apsw.BusyError):
            remedy = "Another process is holding it; try again when that one has finished."
        elif isinstance(error, apsw.CorruptError | apsw.NotADBError):
            remedy = "Restore it from a backup, or delete the project and index it again."
        else:
            remedy = "Check the disk's free space and the folder's permissions, then try again."
        return StoreError(f"Cannot use {self.file} ({error}). {remedy}")


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _publish(draft: Path, file: Path) -> None:
    """Give the draft its name without replacing a file that another process has just made."""
    try:
        file.hardlink_to(draft)
    except OSError:
        if not file.exists():  # a file system without hard links
            draft.rename(file)
