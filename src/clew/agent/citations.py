"""Turns quotes into citations, and checks each against the evidence."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from clew.agent.quotes import Quote
from clew.records import Citation
from clew.retrieval.ranking import Scored
from clew.store.rows import SourceFile


def cite(project: str, quotes: Iterable[Quote], evidence: list[Scored]) -> dict[Quote, Citation]:
    """Cite the quotes in order. One that is not verbatim in the evidence is dropped."""
    texts = {scored.passage.chunk.id: scored.passage.chunk.text for scored in evidence}
    has_changed = cache(_has_changed)  # it may have to read a large file whole
    citations: dict[Quote, Citation] = {}
    for quote in quotes:
        passage = quote.passage
        if quote not in citations and quote.text in texts.get(passage.chunk.id, ""):
            citations[quote] = Citation(
                n=len(citations) + 1,
                quote=quote.text,
                title=passage.title,
                project=project,
                path=passage.source.path,
                record=passage.record,
                lines=passage.lines(quote.span),
                stale=has_changed(passage.source),
            )
    return citations


def _has_changed(source: SourceFile) -> bool:
    file = Path(source.path)
    try:
        if SourceFile.stamp_of(file.stat()) == source.stamp:
            return False
        return SourceFile.digest_of(file.read_bytes()) != source.digest
    except OSError:
        return True
