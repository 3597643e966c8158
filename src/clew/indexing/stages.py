"""The stages of indexing, in order. Each commits as it goes, and search uses what there is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clew.errors import SourceError, UsageError
from clew.indexing.identity import refresh_entities
from clew.indexing.progress import Progress, silent
from clew.indexing.roots import forget, survey, unknown
from clew.indexing.sync import sync
from clew.indexing.vectors import check_model_change, embed, model_name
from clew.records import IndexReport
from clew.store.protocol import Store


@dataclass(frozen=True, slots=True)
class Request:
    """What to index, and how."""

    paths: Sequence[Path]
    vectors: bool = True
    model: str | None = None
    reembed: bool = False

    def __post_init__(self) -> None:
        if not self.vectors and (self.model or self.reembed):
            raise UsageError("--model and --reembed make vectors, so leave out --no-vectors.")


def check_exist(paths: Iterable[Path]) -> None:
    """Refuse a path that leads nowhere, before anything is written."""
    for path in paths:
        if not path.exists():
            raise SourceError(f"{path} does not exist. Check the path.")


def index(store: Store, request: Request, progress: Progress | None) -> IndexReport:
    """Sync words and mentions, derive entities, then embed."""
    progress = progress or silent
    check_exist(unknown(store, [path for path in request.paths if not path.exists()]))
    model = model_name(request.model) if request.model else None
    if model and not request.reembed:
        check_model_change(store, model)
    report = sync(store, survey(store, request.paths), progress)
    if report.updated or report.removed or store.stale_names():
        _tidy(store, progress)
    if request.vectors:
        embed(store, model, request.reembed, progress)
    return report


def remove(store: Store, paths: Sequence[Path]) -> int:
    """Forget the sources under the paths, and all that was derived from them."""
    removed = forget(store, paths)
    _tidy(store, silent)
    return removed


def _tidy(store: Store, progress: Progress) -> None:
    refresh_entities(store, progress)
    store.drop_unused_vectors()
