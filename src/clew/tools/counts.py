"""The tool that counts what a project holds."""

import msgspec

from clew.retrieval.corpus import Corpus
from clew.tools.registry import Arguments, Findings, Tool


def count(corpus: Corpus, _arguments: Arguments) -> Findings:
    """Count documents, chunks, entities and vectors."""
    return Findings(counts=msgspec.structs.asdict(corpus.store.counts()))


TOOLS = (Tool("count", Arguments, count, counted=False),)
