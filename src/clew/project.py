"""The one class that a program needs."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial, wraps
from pathlib import Path
from typing import Any, BinaryIO, ParamSpec, Self, TypeVar, get_args

import msgspec

from clew.errors import ClewError, DamagedError, EntityError, UnconfirmedError, UsageError
from clew.indexing.progress import Progress, silent
from clew.limits import CYPHER_ROWS, CYPHER_SECONDS, TABLE_ROWS
from clew.records.answers import Answer, Depth, Step
from clew.records.entities import EntityRecord, Rows
from clew.records.hits import Hit, HitKind, Listing, Reading, SearchMode
from clew.records.memories import Added, Forgotten, Remembered, Scopes, Write
from clew.records.reports import Backlog, Checkup, ImportReport, IndexReport, Status, ToolInfo
from clew.search.corpus import Corpora
from clew.store.home import Home
from clew.store.link import Link
from clew.store.protocol import Store
from clew.text.language import language_of
from clew.tools.documents import LISTED, Place
from clew.tools.filters import Conditions, Day, PathLike, Paths, Tags, filter_arguments, filter_of
from clew.tools.memory import remember
from clew.tools.registry import Findings, Registry, Tool
from clew.tools.search import TOOLS as SEARCHES
from clew.tools.search import AskArguments

_MOST_CONCURRENT_CALLS = 6

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _salvaging(read: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Run a read again if it comes upon damage, since the project then opens as a salvaged copy."""

    @wraps(read)
    def retried(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        try:
            return read(*arguments, **options)
        except DamagedError:
            return read(*arguments, **options)

    return retried


class Clew:
    """A project: one knowledge base. Safe to share between threads.

    `name` defaults to `CLEW_PROJECT`, then to "default"; `home` to `CLEW_HOME`, then to the user's
    data folder. Nothing is opened until it is needed. The first write creates the project.
    Without `x_search` there is no such tool, and `ask` never reaches X.
    """

    def __init__(
        self, name: str | None = None, *, home: PathLike | None = None, x_search: bool = True
    ) -> None:
        self.name = name or os.environ.get("CLEW_PROJECT") or "default"
        self._home = Home(home)
        self._may_search_x = x_search
        # Apart from the project, since the memories are the user's and outlive its deletion.
        self._memory_folder = self._home.folder / "memories" / self.name
        self._lock = threading.Lock()
        self._store: Store | None = None
        self._has_asked = False
        self._start()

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
        exclude: Iterable[str] = (),
        include: Iterable[str] = (),
        vectors: bool = True,
        model: str | None = None,
        reembed: bool = False,
        communities: bool = True,
        llm: str | None = None,
        on_progress: Progress | None = None,
    ) -> IndexReport:
        """Add, update and drop documents to match files and folders; with none, all known ones.

        What the globs in `exclude` match stays out, until they are given as `include`.
        `model` is a hub name, a folder, "ollama:NAME" or another on a server, "english",
        "multilingual" or "auto". Changing it takes `reembed`. An `llm` writes the communities'
        summaries. `on_progress` is called with a stage's name, the units done and their total.
        """
        from clew.indexing import stages  # readers and parsers would slow every search's start
        from clew.services.llm import load_llm

        globs = _listed(exclude), _listed(include), self._memory_folder.resolve()
        request = stages.Request(_absolute(paths), vectors, model, reembed, communities, *globs)
        writer = load_llm(llm) if llm else None
        report = stages.index(self._open_for(request.paths), request, on_progress or silent)
        if writer:
            from clew.agent.llm.summaries import write_summaries

            write_summaries(self._open(), writer, on_progress or silent)
        return report

    def watch(
        self,
        *paths: PathLike,
        exclude: Iterable[str] = (),
        include: Iterable[str] = (),
        vectors: bool = True,
        communities: bool = True,
        stop: threading.Event | None = None,
    ) -> Generator[IndexReport, None, None]:
        """Index now and whenever files change, until closed or `stop` is set. Yield each report."""
        from clew.indexing import stages, watching

        globs = _listed(exclude), _listed(include), self._memory_folder.resolve()
        request = stages.Request(_absolute(paths), vectors, None, False, communities, *globs)
        self._open_for(request.paths)
        yield from watching.watch(self._open, request, stop or threading.Event())

    def keep_current(self, *, stop: threading.Event | None = None) -> None:
        """Sync files as they change, until `stop` is set. It is what the servers run.

        Unlike `watch`, it writes nothing while nothing changes, and adds no vectors to a project
        that has none. On a server it follows only the paths that were indexed from this machine.
        """
        from clew.indexing import watching

        is_own = partial(self._home.owns, self.name)
        watching.keep_current(self._open, is_own, stop or threading.Event())

    @_salvaging
    def backlog(self) -> Backlog:
        """Find the files that are new, changed or gone since the last sync."""
        from clew.indexing.files.backlog import backlog

        return backlog(self._open())

    def add(
        self,
        text: str,
        *,
        id: str,
        title: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        vectors: bool = True,
    ) -> Added:
        """Store Markdown or plain text that is no file, in the place of what had this id."""
        from clew.tools.add import AddArguments, add

        given = {"text": text, "id": id, "title": title, "metadata": metadata}
        try:
            arguments = msgspec.convert(given, AddArguments)
        except msgspec.ValidationError as error:
            raise UsageError(f"{error}. Give strings, and a mapping as metadata.") from None
        return add(self._tools.corpora, arguments, vectors=vectors)

    def import_graph(
        self,
        *files: PathLike,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        skip_bad_rows: bool = False,
        vectors: bool = True,
        communities: bool = True,
        on_progress: Progress | None = None,
    ) -> ImportReport:
        """Load graphs, curated tables or an export. A file replaces what it said before.

        `columns` maps roles, such as "source", to the headers of a table.
        """
        from clew.indexing import stages
        from clew.indexing.imports import importing

        options = importing.Options(format, columns or {}, skip_bad_rows)
        request = stages.Request(_absolute(files), vectors, communities=communities)
        exists = self.name in self._home.names()
        return stages.import_files(self._open, exists, request, options, on_progress or silent)

    @_salvaging
    def export(self, output: PathLike | BinaryIO, *, vectors: bool = True) -> None:
        """Write the whole project to a file, gzipped if its name ends so, or to a stream."""
        from clew.indexing.maintenance import archive

        if isinstance(output, str | os.PathLike):
            (file,) = _absolute([output])
            self._home.check_outside_projects(file)
            archive.save(self._open(), file, vectors=vectors)
        else:
            archive.send(self._open(), output, vectors=vectors)

    def remove(self, *paths: PathLike) -> int:
        """Forget files and folders until they are indexed by name again. Count the documents."""
        from clew.indexing import stages

        return stages.remove(self._open(), _absolute(paths))

    def search(
        self,
        query: str = "",
        *,
        type: HitKind = "chunk",
        mode: SearchMode = "hybrid",
        k: int = 10,
        as_of: str | None = None,
        include_archived: bool = False,
        like: PathLike | None = None,
        path: Paths = None,
        tag: Tags = None,
        since: Day = None,
        until: Day = None,
        where: Conditions = None,
    ) -> list[Hit]:
        """Run one search, or find the documents `like` one, and return the best `k` hits.

        In the query, "a phrase" must occur, -word must not, and word* is a prefix. The filters
        are those of `documents`.
        """
        _check_choices(k, type=(type, HitKind), mode=(mode, SearchMode))
        arguments = filter_arguments(path, tag, since, until, where)
        arguments |= {"type": type, "mode": mode, "k": k, "include_archived": include_archived}
        arguments |= {"query": query, "like": like and os.fspath(like)}
        return self._tools.on(as_of).call("search", arguments).hits

    def documents(
        self,
        *,
        path: Paths = None,
        tag: Tags = None,
        since: Day = None,
        until: Day = None,
        where: Conditions = None,
        memories: bool = False,
        k: int = LISTED,
    ) -> Listing:
        """List the newest `k` documents, or only memories, that the filters keep.

        They keep what is under any `path` (a folder or a glob), has every `tag`, is dated from
        `since` to `until`, and has the values of `where` in its front matter or record.
        """
        _check_choices(k)
        arguments = filter_arguments(path, tag, since, until, where)
        arguments |= {"k": k, "memories": memories}
        return msgspec.convert(self._tools.call("list", arguments).to_dict(), Listing)

    @_salvaging
    def read(
        self,
        path: PathLike,
        *,
        record: str | None = None,
        lines: tuple[int, int] | None = None,
        page: int | None = None,
    ) -> Reading:
        """Return a document's stored text, or a part. `path` may be a citation: "Kiln.md:6-7"."""
        from clew.tools.sources import text_at

        with self._tools.corpora.current() as corpus:
            return text_at(corpus, Place(os.fspath(path), record, lines, page))

    @_salvaging
    def ask(
        self,
        question: str,
        *,
        strategy: str | None = None,
        depth: Depth = "balanced",
        k: int = 10,
        as_of: str | None = None,
        llm: str | None = None,
        external: bool = False,
        max_tokens: int | None = None,
        max_rows: int | None = TABLE_ROWS,
        also: Iterable[str] = (),
        scope: Scopes = "all",
        namespace: str | None = None,
        max_iterations: int = 3,
        blackboard: PathLike | None = None,
        on_step: Callable[[Step], None] | None = None,
        path: Paths = None,
        tag: Tags = None,
        since: Day = None,
        until: Day = None,
        where: Conditions = None,
    ) -> Answer:
        """Answer with checked quotes, or say what is missing. `k` caps the evidence returned.

        `llm` is "provider:model", by default `CLEW_LLM`. `also` names more projects to search.
        `max_rows` caps the table of a graph question; None gives all rows.
        `scope` and the three after it are options of the `memory` strategy, and imply it.
        The filters are those of `documents`.
        """
        from clew.agent.brief import Brief, Recall
        from clew.services.llm import load_llm

        _check_choices(k, depth=(depth, Depth), scope=(scope, Scopes))
        if max_tokens is not None and max_tokens < 1:
            raise UsageError(f"max_tokens is {max_tokens}, but it is a size. Use 1 or more.")
        if max_rows is not None and max_rows < 1:
            raise UsageError(f"max_rows is {max_rows}. Use 1 or more, or None for all.")
        llm = os.environ.get("CLEW_LLM") if llm is None else llm
        board = _absolute([blackboard])[0] if blackboard else None
        recall = Recall(scope, namespace, max_iterations, board)
        wanted = filter_of(filter_arguments(path, tag, since, until, where))
        writer = load_llm(llm) if llm else None
        brief = Brief(depth, k, writer, external, max_tokens, recall, max_rows)
        if not self._has_asked:
            self._preload(question, depth)
        from clew.agent.ask import Agent

        names = dict.fromkeys([also] if isinstance(also, str) else also)
        with ExitStack() as stack:
            others = (Clew(name, home=self._home.folder) for name in names if name != self.name)
            projects = [
                each._tools.on(as_of, wanted) for each in (self, *map(stack.enter_context, others))
            ]
            return Agent(projects, self._executor, brief, on_step).ask(question, strategy)

    def remember(
        self,
        text: str,
        *,
        title: str | None = None,
        namespace: str | None = None,
        tags: Iterable[str] = (),
        supersedes: str | None = None,
        ttl: str | None = None,
        vectors: bool = True,
    ) -> Remembered:
        """Write a file into the memory folder, and index it. The same text is stored once.

        It expires after a `ttl` such as "7d". The result names memories that are `similar`.
        """
        arguments = remember.RememberArguments(
            text, title, namespace, _listed(tags), supersedes, ttl
        )
        return remember.remember(
            self._tools.corpora, self._memory_folder, arguments, vectors=vectors
        )

    def forget(self, *ids: str) -> Forgotten:
        """Delete memories with their files, added texts, or graph writes. It cannot be undone."""
        return Forgotten(**self._tools.call("forget", {"ids": list(ids)}).to_dict())

    def writes(self, *, k: int = 20) -> list[Write]:
        """List the newest `k` of the writes that tools made to the graph."""
        _check_choices(k)
        found = self._tools.call("list_writes", {"limit": k}).to_dict()
        return msgspec.convert(found["results"], list[Write])

    def set_memory_folder(self, folder: PathLike) -> IndexReport:
        """Have `remember` write to this folder, which may be a Mnemonic store, and index it."""
        from clew.indexing.writes.remembering import make_folder

        (path,) = _absolute([folder])
        make_folder(path)
        store = self._open(create=True)
        store.set_setting("memory_folder", str(path))
        return self.index(path, vectors=store.model() is not None or not store.files())

    def set_strategy(self, strategy: str) -> None:
        """Make a strategy the one that `ask` uses unless it is told otherwise."""
        from clew.agent.strategies.catalogue import strategy_name

        self._open().set_setting("strategy", strategy_name(strategy))

    def graph(
        self,
        query: str,
        *,
        k: int = 3,
        max_related: int = 10,
        max_chunks: int = 10,
        hops: int = 1,
        as_of: str | None = None,
        include_archived: bool = False,
        path: Paths = None,
        tag: Tags = None,
        since: Day = None,
        until: Day = None,
        where: Conditions = None,
    ) -> dict[str, list[dict[str, Any]]]:
        """Return the `k` best entities, chunks and communities, and what lies around them."""
        caps = {"k": k, "max_related": max_related, "max_chunks": max_chunks, "hops": hops}
        arguments = {"query": query, "include_archived": include_archived, **caps}
        arguments |= filter_arguments(path, tag, since, until, where)
        return self._tools.on(as_of).call("graph_context", arguments).to_dict()

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float = CYPHER_SECONDS,
        limit: int = CYPHER_ROWS,
        as_of: str | None = None,
    ) -> Rows:
        """Run read-only Cypher, for at most `timeout` seconds and `limit` rows."""
        limits = {"timeout": timeout, "limit": limit}
        arguments = {"query": query, "parameters": dict(parameters or {}), **limits}
        return Rows(**self._tools.on(as_of).call("run_cypher_query", arguments).to_dict())

    def tools(self) -> list[ToolInfo]:
        """Describe the tools that `tool` can call."""
        return [tool.info() for tool in self._tools]

    def tool(
        self, name: str, arguments: Mapping[str, Any] | None = None, *, as_of: str | None = None
    ) -> dict[str, Any]:
        """Call a tool. A failure comes back as {"error": ...}, which an agent can act on."""
        try:
            given = {} if arguments is None else arguments
            return self._tools.call_on(as_of, name, given).to_dict()
        except EntityError as error:
            return {
                "error": str(error),
                "candidates": error.candidates,
                "suggestions": error.suggestions,
            }
        except ClewError as error:
            return {"error": str(error)}

    def entity(self, name: str, *, as_of: str | None = None) -> EntityRecord:
        """Return all that is known of the entity with this name, alias or id, archived or not."""
        arguments = {"entity": name, "include_archived": True}
        found = self._tools.on(as_of).call("get_entity", arguments).to_dict()
        return msgspec.convert(found, EntityRecord)

    def merge_entities(self, *names: str) -> EntityRecord:
        """Make one entity of several, under the name of the first."""
        from clew.indexing.entities import corrections

        return self._corrected(corrections.merge(self._open(), names))

    def split_entity(self, name: str, part: str | None = None) -> EntityRecord:
        """Detach the part with this name, id or file, and return it. With none, undo a merge."""
        from clew.indexing.entities import corrections

        return self._corrected(corrections.split(self._open(), name, part))

    def archive_entity(self, name: str, reason: str = "") -> EntityRecord:
        """Hide an entity from searches, and keep all that is known of it."""
        from clew.indexing.entities import corrections

        return self._corrected(corrections.set_archived(self._open(), name, True, reason))

    def restore_entity(self, name: str) -> EntityRecord:
        """Show an archived entity again."""
        from clew.indexing.entities import corrections

        return self._corrected(corrections.set_archived(self._open(), name, False))

    def status(self) -> Status:
        """Count what the project holds."""
        return msgspec.convert(self._tools.call("status", {}).to_dict(), Status)

    def doctor(self, *, repair: bool = True, on_progress: Progress | None = None) -> Checkup:
        """Check the project and, with `repair`, rebuild all that is derived but the vectors."""
        from clew.indexing.maintenance.checkup import check_up

        return check_up(self._open, on_progress or silent, repair=repair)

    def connect(
        self,
        url: str,
        *,
        database: str | None = None,
        read_only: bool = False,
        model: str | None = None,
    ) -> Status:
        """Create the project on a Neo4j server, or join the one that is there.

        The login is `NEO4J_USER` and `NEO4J_PASSWORD`. `read_only` attaches another program's
        graph, whose vectors are used only if `model` names the model that made them.
        """
        from clew.remote import projects

        projects.add(self._home, self.name, Link(url, database, read_only), model)
        return self.status()

    @_salvaging
    def copy_to(self, name: str, *, on_progress: Progress | None = None) -> Status:
        """Copy the project into an empty one, or into a new one on this machine."""
        from clew.indexing.maintenance.copying import copy

        if name == self.name:
            raise UsageError(f"Both projects are {name!r}. Name another to copy it to.")
        with Clew(name, home=self._home.folder) as target:
            copy(self._open(), lambda: target._open(create=True), on_progress or silent)
            return target.status()

    def delete(self, *, erase: bool = False, yes: bool = False) -> str | None:
        """Delete the project's index. The indexed files are not touched.

        If it holds anything that its sources cannot rebuild, that takes `yes`. If it is on a
        server, return where. It is only forgotten, unless that is to be `erase`d.
        """
        from clew.indexing.maintenance.irreplaceable import irreplaceable

        link = self._home.link(self.name)
        destroys = not link or (erase and not link.read_only)
        losses = irreplaceable(self._open) if destroys and not yes else []
        self.close()
        if losses:
            raise UnconfirmedError(self.name, losses)
        if link and erase:
            from clew.remote import projects

            projects.erase(link)
        self._home.delete(self.name)
        return link.location if link else None

    def close(self) -> None:
        """Release the project's file and threads. A later call opens them again."""
        self._executor.shutdown(cancel_futures=True)
        with self._lock:
            store, self._store = self._store, None
            self._start()
        if store:
            store.close()

    def _start(self) -> None:
        """Make the tools and the executor, which hold no file or thread until they are used."""
        ask = Tool("ask", AskArguments, self._ask_tool, result=Answer)
        self._tools = Registry(
            Corpora(self.name, self._open),
            (ask, remember.tool(self._memory_folder), *SEARCHES),
            self._other_tools,
        )
        self._executor = ThreadPoolExecutor(_MOST_CONCURRENT_CALLS)

    def _other_tools(self) -> list[Tool[Any]]:
        from clew.tools.catalogue import TOOLS
        from clew.tools.memory import forget

        offered = [tool for tool in TOOLS if self._may_search_x or tool.name != "x_search"]
        return [forget.tool(self._memory_folder), *offered]

    def _preload(self, question: str, depth: Depth) -> None:
        from clew.models.preloading import preload

        model, is_english = self._open().model(), language_of(question) == "en"
        embedder = (model.name, model.revision) if model else None
        preload(self._executor, embedder, reads=depth != "fast", is_english=is_english)
        self._has_asked = True

    def _open(self, create: bool = False) -> Store:
        with self._lock:
            if self._store is None or self._store.is_replaced():
                self._store = _upgraded(self._opened(create))
            return self._store

    def _open_for(self, paths: Sequence[Path]) -> Store:
        """Open the project to index some paths. A mistyped one creates none."""
        from clew.indexing.stages import check_exist

        creates = bool(paths) and all(path.exists() for path in paths)
        if not creates and self.name not in self._home.names():
            check_exist(paths)
        store = self._open(creates)
        self._home.add_own_paths(self.name, paths)
        return store

    def _opened(self, create: bool) -> Store:
        if link := self._home.link(self.name):
            from clew.remote import projects  # the driver takes long to import

            return projects.open_store(self._home, self.name, link)
        try:
            return self._home.open(self.name, create=create)
        except DamagedError as damage:
            from clew.indexing.maintenance.salvage import SalvagedStore

            return SalvagedStore(damage)

    def _ask_tool(self, corpora: Corpora, arguments: AskArguments) -> Findings:
        """Answer a question with checked quotes, or say what is missing."""
        answer = self.ask(**msgspec.structs.asdict(arguments), as_of=corpora.as_of)
        return Findings(data=answer.to_dict())

    def _corrected(self, uid: str) -> EntityRecord:
        from clew.indexing.communities.detection import refresh_communities

        refresh_communities(self._open(), silent)
        return self.entity(uid)


def _absolute(paths: Iterable[PathLike]) -> list[Path]:
    return [Path(os.path.realpath(os.path.expanduser(path))) for path in paths]


def _listed(texts: Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _check_choices(k: int, **choices: tuple[str, object]) -> None:
    if k < 1:
        raise UsageError(f"k is {k}, but it counts results. Use 1 or more.")
    for name, (value, allowed) in choices.items():
        if value not in get_args(allowed):
            raise UsageError(f"There is no {name} {value!r}. Use {', '.join(get_args(allowed))}.")


def _upgraded(store: Store) -> Store:
    try:
        if store.needs_upgrade():
            from clew.indexing.maintenance.upgrade import upgrade

            upgrade(store)
    except BaseException:
        store.close()
        raise
    return store
