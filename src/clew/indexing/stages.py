"""The stages of indexing, in order. Each commits as it goes, and search uses what there is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clew.errors import SourceError, UsageError
from clew.indexing import importing
from clew.indexing.communities import refresh_communities
from clew.indexing.entities import refresh_entities
from clew.indexing.progress import Progress, silent
from clew.indexing.roots import forget, survey, unknown
from clew.indexing.sync import sync
from clew.indexing.vectors import check_model_change, embed, model_name
from clew.records import ImportReport, IndexReport
from clew.store.protocol import Store


@dataclass(frozen=True, slots=True)
class Request:
    """What to index, and how."""

    paths: Sequence[Path] = ()
    vectors: bool = True
    model: str | None = None
    reembed: bool = False
    communities: bool = True

    def __post_init__(self) -> None:
        if not self.vectors and (self.model or self.reembed):
            raise UsageError("--model and --reembed make vectors, so leave out --no-vectors.")


def check_exist(paths: Iterable[Path]) -> None:
    """Refuse a path that leads nowhere, before anything is written."""
    for path in paths:
        if not path.exists():
            raise SourceError(f"{path} does not exist. Check the path.")


def index(store: Store, request: Request, progress: Progress) -> IndexReport:
    """Sync words and mentions, then derive the rest."""
    check_exist(unknown(store, [path for path in request.paths if not path.exists()]))
    if request.model and not request.reembed:
        check_model_change(store, model_name(request.model))
    report = sync(store, survey(store, request.paths), progress)
    derive(store, request, progress)
    return report


def import_files(
    open_store: Callable[[bool], Store],
    exists: bool,
    request: Request,
    options: importing.Options,
    progress: Progress,
) -> ImportReport:
    """Write the files that can be read, then derive the rest. If none can, nothing is touched."""
    known = open_store(False).imports() if exists else {}
    with importing.without_collection():
        batch = importing.read_files(request.paths, options, known, progress)
        if not batch.loaded:
            return importing.report(batch, [])
        report = importing.write(open_store(True), batch)
    derive(open_store(False), request, progress)
    return report


def remove(store: Store, paths: Sequence[Path]) -> int:
    """Forget the sources under the paths, and all that was derived from them."""
    removed = forget(store, paths)
    derive(store, Request(vectors=False), silent)
    return removed


def derive(store: Store, request: Request, progress: Progress) -> None:
    """Bring entities, communities and vectors up to date with what the sources assert."""
    has_changed = store.stale_communities() is not None
    refresh_entities(store, progress)
    if request.communities:
        refresh_communities(store, progress)
    if has_changed:
        store.drop_unused()
    if request.vectors:
        model = model_name(request.model) if request.model else None
        embed(store, model, request.reembed, progress)
