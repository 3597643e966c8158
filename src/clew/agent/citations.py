"""Turns quotes into citations, and checks each against the evidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from clew.agent.quotes import Quote
from clew.records import Citation
from clew.retrieval.corpus import Corpus
from clew.store.graph_rows import UPSERTS, Excerpt
from clew.store.rows import Passage, SourceFile
from clew.text.sentences import Span


@dataclass(frozen=True, slots=True)
class Citable:
    """A piece of evidence, cited whole. It starts at `offset` in its passage, if it has one."""

    whole: Citation
    passage: Passage | None = None
    offset: int = 0

    def narrowed(self, span: Span) -> Citation:
        """Cite a span of it."""
        start, end = span
        lines = self.whole.lines
        if lines and self.passage:
            lines = self.passage.lines((self.offset + start, self.offset + end))
        return replace(self.whole, quote=self.whole.quote[start:end], lines=lines)


class Citer:
    """Cites from one project's evidence. The citations are not yet numbered."""

    def __init__(self, corpus: Corpus, evidence: Iterable[Passage]) -> None:
        self._project = corpus.project
        self._passages = {passage.chunk.id: passage for passage in evidence}
        self._imports = cache(corpus.store.imports)
        self._has_changed = cache(_has_changed)  # it may have to read a large file whole

    def cite(self, claimed: Quote | Excerpt) -> Citable | None:
        """Return None for a quote that is not verbatim in the evidence."""
        chunk = claimed.passage.chunk.id if isinstance(claimed, Quote) else claimed.chunk
        if isinstance(claimed, Excerpt) and not chunk:
            return Citable(self._stated(claimed))
        passage = self._passages.get(chunk or "")
        if passage is None or (start := passage.chunk.text.find(claimed.text)) < 0:
            return None
        span = claimed.span if isinstance(claimed, Quote) else (start, start + len(claimed.text))
        path = _file(passage.source.path)
        citation = Citation(
            n=0,
            quote=claimed.text,
            title=passage.title,
            project=self._project,
            path=path,
            record=passage.record,
            lines=passage.lines(span) if path else None,
            pmids=[pmid] if (pmid := passage.imported and passage.imported.pmid) else [],
            stale=self._has_changed(passage.source),
        )
        return Citable(citation, passage, span[0])

    def _stated(self, excerpt: Excerpt) -> Citation:
        source = self._imports().get(excerpt.path or "")
        return Citation(
            n=0,
            quote=excerpt.text,
            title=Path(excerpt.path or "").name or excerpt.record or "",
            project=self._project,
            path=_file(excerpt.path),
            record=None,
            lines=(excerpt.line, excerpt.line) if excerpt.line else None,
            pmids=list(excerpt.pmids),
            origin="graph",
            stale=source is not None and self._has_changed(source.file),
        )


def _file(path: str | None) -> str | None:
    """Return the path, unless its source is no file."""
    return None if path is None or path.startswith(UPSERTS) else path


def _has_changed(source: SourceFile) -> bool:
    if not _file(source.path):
        return False
    file = Path(source.path)
    try:
        if SourceFile.stamp_of(file.stat()) == source.stamp:
            return False
        return SourceFile.digest_of(file.read_bytes()) != source.digest
    except OSError:
        return True
