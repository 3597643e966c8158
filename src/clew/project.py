"""The one class that a program needs."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self, get_args

import msgspec

from clew.errors import UsageError
from clew.records import Answer, Depth, Hit, HitKind, IndexReport, SearchMode, Status, Step
from clew.retrieval.corpus import Corpora
from clew.store.home import Home
from clew.store.protocol import Store
from clew.tools import counts, search
from clew.tools.registry import Registry

PathLike = str | os.PathLike[str]

_MOST_CONCURRENT_CALLS = 6


class Clew:
    """A project: one knowledge base. Safe to share between threads.

    `name` defaults to `CLEW_PROJECT`, then to "default"; `home` to `CLEW_HOME`, then to the user's
    data folder. Nothing is opened until it is needed. The first `index` creates the project.
    """

    def __init__(self, name: str | None = None, *, home: PathLike | None = None) -> None:
        self.name = name or os.environ.get("CLEW_PROJECT") or "default"
        self._home = Home(home)
        self._lock = threading.Lock()
        self._session: _Session | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @staticmethod
    def projects(*, home: PathLike | None = None) -> list[str]:
        """List the names of all projects."""
        return Home(home).names()

    def index(
        self,
        *paths: PathLike,
        vectors: bool = True,
        model: str | None = None,
        reembed: bool = False,
        on_progress: Callable[[str, int, int], None] | None = None,
    ) -> IndexReport:
        """Add, update and drop documents to match files and folders; with none, all known ones.

        `model` is a hub name, a folder, "english", "multilingual" or "auto". Changing it takes
        `reembed`. `on_progress` is called with a stage's name, the units done and their total.
        """
        from clew.indexing import stages  # readers and parsers would slow every search's start

        request = stages.Request(_absolute(paths), vectors, model, reembed)
        creates = bool(paths) and all(path.exists() for path in request.paths)
        if paths and not creates and self.name not in self._home.names():
            stages.check_exist(request.paths)
        return stages.index(self._open(create=creates).store, request, on_progress)

    def remove(self, *paths: PathLike) -> int:
        """Forget files and folders until they are indexed by name again. Count the documents."""
        from clew.indexing import stages

        return stages.remove(self._open().store, _absolute(paths))

    def search(
        self, query: str, *, type: HitKind = "chunk", mode: SearchMode = "hybrid", k: int = 10
    ) -> list[Hit]:
        """Run one search, and return its best `k` hits."""
        _check_choices(k, type=(type, HitKind), mode=(mode, SearchMode))
        arguments = {"query": query, "type": type, "mode": mode, "k": k}
        return self._open().tools.call("search", arguments).hits

    def ask(
        self,
        question: str,
        *,
        strategy: str | None = None,
        depth: Depth = "balanced",
        k: int = 10,
        on_step: Callable[[Step], None] | None = None,
    ) -> Answer:
        """Answer with checked quotes, or say what is missing. `k` caps the evidence returned."""
        from clew.agent.ask import ask

        _check_choices(k, depth=(depth, Depth))
        session = self._open()
        return ask(
            session.tools,
            session.executor,
            question,
            strategy=strategy or "auto",
            depth=depth,
            hits=k,
            on_step=on_step,
        )

    def status(self) -> Status:
        """Count what the project holds."""
        store = self._open().store
        with store.snapshot():
            model = store.model()
            return Status(
                project=self.name,
                location=store.location,
                format=store.format,
                paths=sorted(path for path, included in store.roots().items() if included),
                model=model.name if model else None,
                **msgspec.structs.asdict(store.counts()),
            )

    def delete(self) -> None:
        """Delete the project's index. The indexed files are not touched."""
        self.close()
        self._home.delete(self.name)

    def close(self) -> None:
        """Release the project's file and threads. A later call opens them again."""
        with self._lock:
            session, self._session = self._session, None
        if session:
            session.executor.shutdown(cancel_futures=True)
            session.store.close()

    def _open(self, *, create: bool = False) -> "_Session":
        with self._lock:
            if self._session is None:
                self._session = _Session(self.name, self._home.open(self.name, create=create))
            return self._session


class _Session:
    def __init__(self, name: str, store: Store) -> None:
        self.store = store
        self.tools = Registry(Corpora(name, store), (*search.TOOLS, *counts.TOOLS))
        self.executor = ThreadPoolExecutor(_MOST_CONCURRENT_CALLS)


def _absolute(paths: tuple[PathLike, ...]) -> list[Path]:
    return [Path(os.path.realpath(os.path.expanduser(path))) for path in paths]


def _check_choices(k: int, **choices: tuple[str, object]) -> None:
    if k < 1:
        raise UsageError(f"k is {k}, but it counts results. Use 1 or more.")
    for name, (value, allowed) in choices.items():
        if value not in get_args(allowed):
            raise UsageError(f"There is no {name} {value!r}. Use {', '.join(get_args(allowed))}.")
