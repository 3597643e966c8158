"""Which paths belong to a project: those indexed, less those removed from inside them."""

import os
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clew.formats.readers import is_supported, kind_of, lacks_ocr
from clew.indexing.files import exclusions
from clew.indexing.files.exclusions import Exclusions
from clew.indexing.files.skipped import printable
from clew.indexing.files.walk import Symlink, is_empty, walk
from clew.records.reports import Skipped
from clew.store.protocol import Store, StoreReader
from clew.store.rows import SourceFile

_KEPT = "so what it held is kept; if that is gone for good, `clew remove` it"


@dataclass
class Survey:
    """What is on disk under some roots. What lies under `unreachable` is unknown, and is kept.

    `known` is what the store held before the walk: a file added since then is not one that is gone.
    `unsupported` counts the files that no reader takes, by extension.
    """

    roots: list[Path]
    known: dict[str, tuple[SourceFile, int]]
    files: list[Path] = field(default_factory=list)
    unreachable: list[Skipped] = field(default_factory=list)
    unsupported: Counter[str] = field(default_factory=Counter)
    left_out: list[Skipped] = field(default_factory=list)
    excluded: Exclusions = field(default_factory=Exclusions)
    deleted_roots: list[str] = field(default_factory=list)

    def add(self, file: Path) -> None:
        """List a file, or count it as unread. A picture that was read where there was OCR stays."""
        if is_supported(file) or (str(file) in self.known and lacks_ocr(file)):
            self.files.append(file)
            return
        self.unsupported[kind_of(file)] += 1
        if reason := lacks_ocr(file):
            self.left_out.append(Skipped(path=printable(file), reason=reason))

    def vouches_for(self, path: Path) -> bool:
        """Tell whether a file that was not found is really gone, or no longer wanted."""
        unknown = (Path(skipped.path) for skipped in self.unreachable)
        return is_under(path, self.roots) and (
            not is_under(path, unknown) or bool(self.excluded.covering(path))
        )


def survey(store: Store, paths: Sequence[Path]) -> Survey:
    """Record the paths as roots, and list the files under them (with none, under every root)."""
    # A file that no reader takes is tried, and so reported, but never becomes a root.
    strangers = [path for path in paths if path.is_file() and not is_supported(path)]
    usable = [str(path) for path in paths if path.exists() and path not in strangers]
    rules = store.roots()
    if new := {path: True for path in usable if not rules.get(path)}:
        store.set_roots(new)
    found = look(store, paths)
    found.files[:0] = strangers
    if found.deleted_roots:
        store.set_roots(dict.fromkeys(found.deleted_roots))
    return found


def look(store: StoreReader, paths: Sequence[Path]) -> Survey:
    """List the files of the roots under the paths (with none, of every root). Write nothing."""
    rules = store.roots()
    known = [Path(path) for path, included in rules.items() if included]
    chosen = [root for root in known if not paths or is_under(root, paths)]
    found = Survey([*paths, *chosen], store.files())
    found.excluded = Exclusions(exclusions.stored(store))
    links: list[Path] = []
    for root in chosen:
        if exclusion := found.excluded.covering(root):
            command = f"clew index --include {shlex.quote(exclusion.glob)}"
            reason = f"it is excluded; to undo that, `{command}`"
            found.left_out += [Skipped(path=str(root), reason=reason)] * (root in paths)
            continue
        if absence := absence_of(root, found.known):
            if _was_deleted(root, known, found):
                found.deleted_roots.append(str(root))
            else:
                found.unreachable.append(Skipped(path=str(root), reason=f"{absence}, {_KEPT}"))
            continue
        for item in walk(root, rules, found.excluded) if root.is_dir() else [root]:
            if isinstance(item, Skipped):
                found.unreachable.append(item)
            elif isinstance(item, Symlink):
                links.append(item.path)
            else:
                found.add(item)
    if links:
        found.left_out += _leading_out(links, known, found)
    return found


def absence_of(root: Path, indexed: Iterable[str]) -> str | None:
    """Say how a root is not there, if it is missing or has lost all its files at once."""
    if not root.exists():
        return "missing"
    inside = os.path.join(root, "")
    if is_empty(root) and any(p.startswith(inside) and not os.path.exists(p) for p in indexed):
        return "empty, as if its drive were not mounted"
    return None


def _leading_out(links: list[Path], roots: list[Path], found: Survey) -> Iterator[Skipped]:
    """Name the links whose targets the project does not have under their own names."""
    elsewhere = (file for file in map(Path, found.known) if not found.vouches_for(file))
    files = {*found.files, *elsewhere}
    folders = {folder for file in files for folder in file.parents}
    for link in (link for link in links if is_supported(link) or os.path.isdir(link)):
        target = Path(os.path.realpath(link))
        if not os.path.exists(link):
            yield Skipped(path=str(link), reason="a link that leads nowhere")
        elif target not in files and not (target in folders and is_under(target, roots)):
            command = f"clew index {shlex.quote(str(target))}"
            reason = f"a link that leads out of the indexed files; to add its target, `{command}`"
            yield Skipped(path=str(link), reason=reason)


def unknown(store: Store, paths: Sequence[Path]) -> list[Path]:
    """Return the paths that neither are a root nor hold anything indexed."""
    if not paths:
        return []
    origins = {source.origin for source in store.imports().values()}
    known = [Path(path) for path in (*store.roots(), *store.files(), *origins)]
    return [path for path in paths if not any(inner.is_relative_to(path) for inner in known)]


def _was_deleted(root: Path, roots: list[Path], found: Survey) -> bool:
    """Tell a deletion from an unplugged disk: a lone file's folder, or a root above, is there."""
    if root.exists():
        return False
    above = [root.parent] if str(root) in found.known else roots
    return is_under(root, (other for other in above if other.is_dir() and not is_empty(other)))


def is_under(path: Path, folders: Iterable[Path]) -> bool:
    """Tell whether a path is one of the folders, or lies in one."""
    return any(path.is_relative_to(folder) for folder in folders)
