"""Where projects live on this machine."""

import os
import re
import shutil
from pathlib import Path

from platformdirs import user_data_path

from clew.errors import ProjectNotFoundError, StoreError, UsageError
from clew.store.protocol import Store
from clew.store.sqlite.database import Database
from clew.store.sqlite.graph_writer import SqliteStore

_NAME = re.compile(r"\w[\w.-]{0,63}")
_FILE = "project.db"


class Home:
    """A folder of projects: the one given, else `CLEW_HOME`, else the user's data folder."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        chosen = folder or os.environ.get("CLEW_HOME") or user_data_path("clew")
        self.folder = Path(chosen).expanduser().absolute()
        self._projects = self.folder / "projects"

    def names(self) -> list[str]:
        """List the projects."""
        return sorted(file.parent.name for file in self._projects.glob(f"*/{_FILE}"))

    def open(self, name: str, *, create: bool = False) -> Store:
        """Open a project's store."""
        if create:
            Database.create(self._file(name))
        return SqliteStore(self._existing(name))

    def delete(self, name: str) -> None:
        """Delete a project's index. Its sources are not touched."""
        folder = self._existing(name).parent
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise StoreError(
                f"Cannot delete {folder} ({error.strerror}). Close what uses it and try again."
            ) from error

    def _file(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"{name!r} is not a project name. Use up to 64 letters, digits, '_', '-' or '.', "
                "starting with a letter or digit."
            )
        return self._projects / name / _FILE

    def _existing(self, name: str) -> Path:
        file = self._file(name)
        if not file.is_file():
            known = ", ".join(self.names())
            listing = f"The projects are: {known}." if known else "There are no projects yet."
            raise ProjectNotFoundError(
                f"No project is called {name!r}. {listing} "
                f"Create it with `clew index PATH -p {name}`."
            )
        return file
