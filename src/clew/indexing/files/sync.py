"""Makes the words and mentions in the store match the files on disk, redoing only what changed."""

import os
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from clew.errors import SourceError
from clew.formats.credentials import holds_credentials, without_secrets
from clew.formats.parsed import ParsedDocument, Problem
from clew.formats.readers import Reader, load, reader_for
from clew.indexing.batches import batch_size
from clew.indexing.extraction import document_digest, document_id
from clew.indexing.files import skipped
from clew.indexing.files.pipeline import Pipeline, Unextracted
from clew.indexing.files.roots import Survey
from clew.indexing.files.skipped import printable, stamp_now
from clew.indexing.progress import Progress
from clew.records.reports import IndexReport, Skipped
from clew.store.protocol import Store
from clew.store.rows import Changes, Document, SourceFile
from clew.text.redaction import redact

_FIRST_BATCH = 500  # passages; few, so that search soon has something to find
_USUAL_BATCH = 2000
_MOST_PROBLEMS_PER_FILE = 10
_CREDENTIALS = "it holds credentials; to index it all the same, name it outright"
_REDACTED = "keys, tokens or passwords in it are not stored"


def sync(store: Store, survey: Survey, progress: Progress) -> IndexReport:
    """Add, update and drop documents. One bad file never stops the rest."""
    with closing(Pipeline()) as pipeline:
        return _Sync(store, survey, pipeline).run(progress)


class _CredentialsError(Exception):
    pass


class _Reached(NamedTuple):
    stage: str
    done: int
    total: int


class _Rest(NamedTuple):
    """What remains to be written of a file, once its new documents are."""

    file: SourceFile
    moved_records: dict[str, int]
    removed_documents: list[str]


# Reading runs ahead of extraction, so all that must come after a document passes the same way.
_Step = Unextracted | _Rest | _Reached


class _Sync:
    def __init__(self, store: Store, survey: Survey, pipeline: Pipeline) -> None:
        self._store, self._survey, self._pipeline = store, survey, pipeline
        self._present: set[str] = set()
        self._imported = {path for path, source in store.imports().items() if source.format}
        self._known = {path: f for path, f in survey.known.items() if path not in self._imported}
        self._pending = Changes()
        self._passages, self._next_commit = 0, _FIRST_BATCH
        self._tally: Counter[str] = Counter()
        self._skipped: list[Skipped] = []
        self._warnings: list[Skipped] = []
        self._left_out = list(survey.left_out)
        self._passed_over = skipped.stored(store)

    def run(self, progress: Progress) -> IndexReport:
        survey, passed_before = self._survey, dict(self._passed_over)
        for step in self._pipeline.run(self._steps()):
            if isinstance(step, _Reached):
                progress(*step)
            elif isinstance(step, _Rest):
                self._pending.files.append(step.file)
                self._pending.moved_records |= step.moved_records
                self._pending.removed_documents += step.removed_documents
            else:
                self._add(step)
        for gone in sorted(self._known.keys() - self._present):
            if survey.vouches_for(Path(gone)):
                self._pending.removed_files.append(gone)
                self._tally["removed"] += self._known[gone][1]
        self._commit()
        tried = set(map(printable, survey.files)) if self._passed_over else set()
        still = {p: s for p, s in self._passed_over.items() if p in tried or os.path.exists(p)}
        if still != passed_before:
            skipped.save(self._store, still)
        counts = {name: self._tally[name] for name in ("added", "updated", "removed", "unchanged")}
        return IndexReport(
            **counts,
            skipped=survey.unreachable + self._skipped,
            warnings=self._warnings,
            unsupported=dict(survey.unsupported.most_common()),
            left_out=self._left_out,
        )

    def _steps(self) -> Iterator[_Step]:
        for done, path in enumerate(self._survey.files, 1):
            if (yield from self._try(path)):
                self._present.add(str(path))
            yield _Reached("files", done, len(self._survey.files))

    def _try(self, path: Path) -> Generator[_Step, None, bool]:
        """Sync a file or name its fault, and tell whether it is still a source."""
        stamp = stamp_now(path)
        try:
            yield from self._sync_file(path, stamp)
        except _CredentialsError:
            self._left_out.append(Skipped(path=str(path), reason=_CREDENTIALS))
            return False
        except SourceError as error:
            self._skip(path, str(error))
        except OSError as error:
            if isinstance(error, FileNotFoundError):
                return False
            self._skip(path, f"cannot be read ({error.strerror}); check it and index again")
        return True

    def _sync_file(self, path: Path, stamp: str) -> Iterator[_Step]:
        name = str(path)
        if name in self._imported:
            return
        before, documents = self._known.get(name, (None, 0))
        if before and stamp and before.stamp == stamp:
            self._tally["unchanged"] += documents
            return
        self._passed_over[printable(path)] = stamp  # unless it gets to the end
        if printable(path) != name:
            raise SourceError("its name is not valid Unicode; rename it")
        read = reader_for(path)
        if not S_ISREG(os.stat(name).st_mode):
            raise SourceError("not a regular file; save its content to one")
        data = load(path)
        self._pipeline.expect(len(data))
        parsed, problems = self._read_safely(read, data, path)
        for message in problems[:_MOST_PROBLEMS_PER_FILE]:
            self._skip(path, message)
        if more := len(problems[_MOST_PROBLEMS_PER_FILE:]):
            self._skip(path, f"{more} more lines were left out for such reasons")
        if problems and not parsed:
            return  # its last good version stays
        del self._passed_over[name]
        # With no stamp, its problems are reported on every run until they are fixed.
        stamp = "" if problems else stamp
        yield from self._sync_documents(SourceFile(name, stamp, SourceFile.digest_of(data)), parsed)

    def _read_safely(
        self, read: Reader, data: bytes, path: Path
    ) -> tuple[list[ParsedDocument], list[str]]:
        """Read a file without its secrets. A credential file that was named keeps its passwords."""
        parsed, problems = _read(read, data, path)
        is_credentials = holds_credentials(path, data, parsed)
        if is_credentials and path not in self._survey.roots:
            raise _CredentialsError
        safe = [without_secrets(each, None if is_credentials else path) for each in parsed]
        if safe != parsed:
            self._warnings.append(Skipped(path=str(path), reason=_REDACTED))
        return safe, redact(problems)

    def _sync_documents(self, file: SourceFile, documents: list[ParsedDocument]) -> Iterator[_Step]:
        path, moved = file.path, {}
        stored = self._store.document_digests(path) if path in self._known else {}
        current = {document_id(path, parsed): parsed for parsed in documents}
        for done, (uid, parsed) in enumerate(current.items(), 1):
            if parsed.warnings:
                self._warnings.append(Skipped(path=path, reason="; ".join(parsed.warnings)))
            if uid not in stored or stored[uid] != document_digest(parsed):
                yield Unextracted(path, parsed)
                self._tally["updated" if uid in stored else "added"] += 1
            else:
                self._tally["unchanged"] += 1
                if parsed.line is not None:
                    moved[uid] = parsed.line
            if len(current) > _FIRST_BATCH:
                yield _Reached("records", done, len(current))
        gone = sorted(stored.keys() - current.keys())
        self._tally["removed"] += len(gone)
        yield _Rest(file, moved, gone)

    def _add(self, document: Document) -> None:
        self._pending.documents.append(document)
        self._passages += max(1, len(document.chunks))
        if (done := self._passages) >= self._next_commit:
            self._commit()
            self._next_commit = done + min(done, batch_size(done, _USUAL_BATCH))

    def _commit(self) -> None:
        if self._pending != Changes():
            self._store.apply(self._pending)
            self._pending = Changes()

    def _skip(self, path: Path, reason: str) -> None:
        self._skipped.append(Skipped(path=printable(path), reason=reason))


def _read(read: Reader, data: bytes, path: Path) -> tuple[list[ParsedDocument], list[str]]:
    try:
        items = list(read(data, path))
    except SourceError:
        raise
    except Exception as error:  # even a fault of Clew's own must cost this file alone
        raise SourceError(f"Clew failed on it ({error!r}); save it in another format") from error
    problems = [item.message for item in items if isinstance(item, Problem)]
    return [item for item in items if isinstance(item, ParsedDocument)], problems
