"""Makes the words and mentions in the store match the files on disk, redoing only what changed."""

import os
from collections import Counter
from pathlib import Path
from stat import S_ISREG

from clew.errors import SourceError
from clew.formats.parsed import ParsedDocument, Problem
from clew.formats.readers import reader_for
from clew.indexing.extraction import document_digest, document_id, extract
from clew.indexing.progress import Progress
from clew.indexing.roots import Survey
from clew.records import IndexReport, Skipped
from clew.store.protocol import Store
from clew.store.rows import Changes, SourceFile

_WRITES_PER_TRANSACTION = 500
_MOST_PROBLEMS_PER_FILE = 10


def sync(store: Store, survey: Survey, progress: Progress) -> IndexReport:
    """Add, update and drop documents. One bad file never stops the rest."""
    return _Sync(store, progress).run(survey)


class _Sync:
    def __init__(self, store: Store, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._imported = {path for path, source in store.imports().items() if source.format}
        self._known = {path: f for path, f in store.files().items() if path not in self._imported}
        self._pending = Changes()
        self._tally: Counter[str] = Counter()
        self._skipped: list[Skipped] = []

    def run(self, survey: Survey) -> IndexReport:
        for done, path in enumerate(survey.files, 1):
            try:
                self._sync_file(path)
            except SourceError as error:
                self._skip(path, str(error))
            except OSError as error:
                self._skip(path, f"cannot be read ({error.strerror}); check it and index again")
            self._progress("files", done, len(survey.files))
        for gone in self._known.keys() - set(map(str, survey.files)):
            if survey.vouches_for(Path(gone)):
                self._pending.removed_files.append(gone)
                self._tally["removed"] += self._known[gone][1]
        self._commit()
        counts = {name: self._tally[name] for name in ("added", "updated", "removed", "unchanged")}
        return IndexReport(**counts, skipped=survey.unreachable + self._skipped)

    def _sync_file(self, path: Path) -> None:
        if _printable(path) != str(path):
            raise SourceError("its name is not valid Unicode; rename it")
        if str(path) in self._imported:
            return
        read, stat = reader_for(path), path.stat()
        if not S_ISREG(stat.st_mode):
            raise SourceError("not a regular file; save its content to one")
        before, documents = self._known.get(str(path), (None, 0))
        stamp = SourceFile.stamp_of(stat)
        if before and before.stamp == stamp:
            self._tally["unchanged"] += documents
            return
        data = path.read_bytes()
        items = list(read(data, path))
        self._sync_documents(str(path), [i for i in items if isinstance(i, ParsedDocument)])
        if problems := [item.message for item in items if isinstance(item, Problem)]:
            stamp = ""  # so that they are reported on every run, until they are mended
            more = len(problems) - _MOST_PROBLEMS_PER_FILE
            for message in problems[:_MOST_PROBLEMS_PER_FILE]:
                self._skip(path, message)
            if more > 0:
                self._skip(path, f"{more} more lines were left out for such reasons")
        self._pending.files.append(SourceFile(str(path), stamp, SourceFile.digest_of(data)))

    def _sync_documents(self, path: str, documents: list[ParsedDocument]) -> None:
        stored = self._store.document_digests(path) if path in self._known else {}
        current = {document_id(path, parsed): parsed for parsed in documents}
        for done, (uid, parsed) in enumerate(current.items(), 1):
            if stored.get(uid) != document_digest(parsed):
                self._pending.documents.append(extract(path, parsed))
                self._tally["updated" if uid in stored else "added"] += 1
            else:
                self._tally["unchanged"] += 1
                if parsed.line is not None:
                    self._pending.moved_records[uid] = parsed.line
            if len(self._pending.documents) >= _WRITES_PER_TRANSACTION:
                self._commit()
            if len(current) > _WRITES_PER_TRANSACTION:
                self._progress("records", done, len(current))
        gone = sorted(stored.keys() - current.keys())
        self._pending.removed_documents += gone
        self._tally["removed"] += len(gone)

    def _commit(self) -> None:
        if self._pending != Changes():
            self._store.apply(self._pending)
            self._pending = Changes()

    def _skip(self, path: Path, reason: str) -> None:
        self._skipped.append(Skipped(path=_printable(path), reason=reason))


def _printable(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")
