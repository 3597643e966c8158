"""The stages of indexing, in order. Each commits as it goes, and search uses what there is."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from clew.errors import SourceError, UsageError
from clew.graph.view import property_graph
from clew.indexing.collector import rare_collections
from clew.indexing.communities.detection import refresh_communities
from clew.indexing.communities.incremental import Snapshot, snapshot, update_from
from clew.indexing.entities.resolution import refresh_entities
from clew.indexing.files import exclusions
from clew.indexing.files.removal import forget
from clew.indexing.files.roots import survey, unknown
from clew.indexing.files.sync import sync
from clew.indexing.imports import importing
from clew.indexing.imports.old_imports import refresh_old_imports
from clew.indexing.maintenance.scrubbing import scrub
from clew.indexing.progress import Progress, silent
from clew.indexing.vectors import check_model_change, embed, model_name
from clew.records.reports import Exclusion, ImportReport, IndexReport
from clew.store.protocol import Store

_log = logging.getLogger(__name__)


class Request(Struct, frozen=True):
    """What to index, and how."""

    paths: Sequence[Path] = ()
    vectors: bool = True
    model: str | None = None
    reembed: bool = False
    communities: bool = True
    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    memory_folder: Path | None = None

    def __post_init__(self) -> None:
        exclusions.check([*self.exclude, *self.include])
        if not self.vectors and (self.model or self.reembed):
            raise UsageError("--model and --reembed make vectors, so leave out --no-vectors.")


def check_exist(paths: Iterable[Path]) -> None:
    """Refuse a path that leads nowhere, before anything is written."""
    for path in paths:
        if not path.exists():
            raise SourceError(f"{path} does not exist. Check the path.")


def index(store: Store, request: Request, progress: Progress) -> IndexReport:
    """Sync words and mentions, then derive the rest."""
    if request.model and not request.reembed:
        check_model_change(store, model_name(request.model))
    with rare_collections():
        refresh_old_imports(store, progress)
    before = snapshot(store) if request.communities else None
    report = sync_text(store, request, progress)
    has_changed = report.added or report.updated or report.removed
    derive(store, request, progress, before if has_changed else None)
    return report


@rare_collections()
def sync_text(store: Store, request: Request, progress: Progress) -> IndexReport:
    """Sync words and mentions alone."""
    check_exist(unknown(store, [path for path in request.paths if not path.exists()]))
    new = _change_exclusions(store, request) if request.exclude or request.include else []
    found = survey(store, request.paths)
    report = sync(store, found, progress)
    if idle := {each.glob for each in new} - {each.glob for each in found.excluded.matched}:
        _log.warning("Nothing matches %s yet.", " or ".join(map(repr, sorted(idle))))
    scrub(store)
    return report


def _change_exclusions(store: Store, request: Request) -> list[Exclusion]:
    """With no paths they are for all known ones, but `*.md` is not meant for the memories."""
    memories = store.setting("memory_folder") or str(request.memory_folder)
    known = [Path(path) for path, kept in store.roots().items() if kept and path != memories]
    return exclusions.change(store, request.paths or known, request.exclude, request.include)


def import_files(
    open_store: Callable[[bool], Store],
    exists: bool,
    request: Request,
    options: importing.Options,
    progress: Progress,
) -> ImportReport:
    """Write the files that can be read, then derive the rest. If none can, nothing is touched."""
    known = open_store(False).imports() if exists else {}
    with rare_collections():
        batch = importing.read_files(request.paths, options, known, progress)
        if not batch.loaded:
            return importing.report(batch)
        report = importing.write(open_store(True), batch)
    derive(open_store(False), request, progress)
    return report


def remove(store: Store, paths: Sequence[Path]) -> int:
    """Forget the sources under the paths, and all that was derived from them."""
    removed = forget(store, paths)
    derive(store, Request(vectors=False), silent)
    return removed


@rare_collections()
def derive(
    store: Store, request: Request, progress: Progress, before: Snapshot | None = None
) -> None:
    """Bring entities, communities and vectors up to date with what the sources assert.

    Given the communities from `before` a small change, it carries those over.
    """
    names = refresh_entities(store, progress)
    if request.communities:
        if before and update_from(store, before, names):
            _log.info("Communities were carried over. `clew index` once more finds them afresh.")
        else:
            refresh_communities(store, progress)
        store.publish(partial(property_graph, store))
    store.drop_unused()
    if request.vectors:
        model = model_name(request.model) if request.model else None
        embed(store, model, request.reembed, progress)
