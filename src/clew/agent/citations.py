"""Turns quotes into citations, and checks each against the evidence."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from clew.agent.quotes import Quote
from clew.records import Citation
from clew.retrieval.corpus import Corpus
from clew.retrieval.ranking import Scored
from clew.store.graph_rows import UPSERTS, Excerpt
from clew.store.rows import SourceFile


def cite(
    corpus: Corpus, claimed: Iterable[Quote | Excerpt], evidence: list[Scored]
) -> dict[Quote | Excerpt, Citation]:
    """Cite in order. A quote that is not verbatim in the evidence is dropped."""
    passages = {scored.passage.chunk.id: scored.passage for scored in evidence}
    has_changed = cache(_has_changed)  # it may have to read a large file whole
    imports = cache(corpus.store.imports)
    citations: dict[Quote | Excerpt, Citation] = {}
    for each in dict.fromkeys(claimed):
        numbered = partial(Citation, n=len(citations) + 1, quote=each.text, project=corpus.project)
        chunk = each.passage.chunk.id if isinstance(each, Quote) else each.chunk
        if (passage := passages.get(chunk or "")) and each.text in passage.chunk.text:
            start = passage.chunk.text.index(each.text)
            span = each.span if isinstance(each, Quote) else (start, start + len(each.text))
            citations[each] = numbered(
                title=passage.title,
                path=_file(passage.source.path),
                record=passage.record,
                lines=passage.lines(span) if _file(passage.source.path) else None,
                pmids=[passage.pmid] if passage.pmid else [],
                stale=has_changed(passage.source),
            )
        elif isinstance(each, Excerpt) and not chunk:
            source = imports().get(each.path or "")
            citations[each] = numbered(
                title=Path(each.path or "").name or each.record or "",
                path=_file(each.path),
                record=None,
                lines=(each.line, each.line) if each.line else None,
                pmids=list(each.pmids),
                origin="graph",
                stale=source is not None and has_changed(source.file),
            )
    return citations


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
