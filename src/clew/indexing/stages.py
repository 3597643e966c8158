"""The stages of indexing, in order. Each commits as it goes, and search uses what there is."""

from collections.abc import Sequence
from pathlib import Path

from clew.errors import SourceError, UsageError
from clew.indexing.identity import refresh_entities
from clew.indexing.progress import Progress, silent
from clew.indexing.roots import forget, is_known, survey
from clew.indexing.sync import sync
from clew.indexing.vectors import check_model_change, embed, model_name
from clew.records import IndexReport
from clew.store.protocol import Store


def index(
    store: Store,
    paths: Sequence[Path],
    *,
    vectors: bool,
    model: str | None,
    reembed: bool,
    progress: Progress | None,
) -> IndexReport:
    """Sync words and mentions, derive entities, then embed."""
    progress = progress or silent
    if not vectors and (model or reembed):
        raise UsageError("--model and --reembed make vectors, so leave out --no-vectors.")
    for path in paths:
        if not path.exists() and not is_known(store, path):
            raise SourceError(f"{path} does not exist. Check the path.")
    name = model_name(model) if model else None
    if name and not reembed:
        check_model_change(store, name)
    report = sync(store, survey(store, paths), progress)
    has_changed = report.updated or report.removed or store.stale_names()
    refresh_entities(store, progress)
    if has_changed:
        store.drop_unused_vectors()
    if vectors:
        embed(store, name, reembed, progress)
    return report


def remove(store: Store, paths: Sequence[Path]) -> int:
    """Forget the sources under the paths, and all that was derived from them."""
    removed = forget(store, paths)
    refresh_entities(store, silent)
    store.drop_unused_vectors()
    return removed
