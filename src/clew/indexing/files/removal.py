"""Takes paths out of a project, with all that they asserted."""

from collections.abc import Sequence
from pathlib import Path

from clew.errors import SourceError
from clew.indexing.entities.resolution import settle
from clew.indexing.files import exclusions
from clew.indexing.files.roots import is_under, unknown
from clew.indexing.imports import deletions
from clew.indexing.imports.foreign_keys import add_linked
from clew.store.protocol import Store
from clew.store.rows import Changes


def forget(store: Store, paths: Sequence[Path]) -> int:
    """Drop all that lies under the paths, keep it from coming back, and count its documents."""
    if strangers := unknown(store, paths):
        raise SourceError(f"{strangers[0]} is not in the project. `clew status` lists what is.")
    rules, files = store.roots(), store.files()
    changes: dict[str, bool | None] = {r: None for r in rules if is_under(Path(r), paths)}
    remaining = [Path(r) for r, included in rules.items() if included and r not in changes]
    changes |= {str(path): False for path in paths if is_under(path, remaining)}
    imports = store.imports()
    origins = {path: source.origin for path, source in imports.items()}
    gone = [
        file
        for file in files
        if is_under(Path(file), paths) or is_under(Path(origins.get(file, file)), paths)
    ]
    with store.transaction():
        retracted = store.retract(paths=gone)
        store.apply(Changes(removed_files=gone))
        store.set_roots(changes)
        kept = (e for e in exclusions.stored(store) if not is_under(Path(e.folder), paths))
        exclusions.save(store, kept)
        deletions.lift(store, gone)
        relinked, _ = add_linked(store, [], filter(None, map(imports.get, gone)))
        settle(store, retracted + relinked)
    return sum(files[file][1] for file in gone)
