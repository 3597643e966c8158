"""Which reader takes which graph file."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

from clew.errors import SourceError, UsageError
from clew.formats.decoding import decode
from clew.formats.graph.knowledge_graph import read_export, read_write_input
from clew.formats.graph.memory_server import read_memory
from clew.formats.graph.statements import Statements

FORMATS = (
    *("knowledge-graph", "entities", "memory", "nodes", "edges", "obo", "gene-info", "gaf", "gmt"),
    *("gene-disease", "interactions", "pubtator"),
)
ROLES = (
    *("id", "name", "type", "description", "aliases", "xrefs", "status", "source", "target"),
    *("score", "pmids", "valid_from", "valid_to", "recorded_at", "replaces"),
)
_READERS: dict[str, Callable[[str], Statements]] = {
    "knowledge-graph": read_export,
    "entities": read_write_input,
    "memory": read_memory,
}
_LARGEST = 512 * 2**20


def load_text(path: Path) -> str:
    """Return a file's text, unpacked if it is gzip."""
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_LARGEST + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise SourceError("the gzip data is cut short or damaged; fetch it again") from None
    if len(data) > _LARGEST:
        raise SourceError("more than 512 MB of text; split the file")
    return decode(data)


def detect(text: str, path: Path, columns: Mapping[str, str]) -> str:
    """Return the name of the text's format."""
    if re.search(r'"nodes"\s*:\s*\{', text):
        return "knowledge-graph"
    if re.search(r'"(?:entities|relationships|relations)"\s*:', text):
        return "entities"
    if re.search(r'"(?:entityType|relationType)"\s*:', text):
        return "memory"
    raise SourceError(f"the format is not recognised; give --format, one of {', '.join(FORMATS)}")


def read_graph(text: str, path: Path, format: str, columns: Mapping[str, str]) -> Statements:
    """Read a text. `columns` maps roles to the headers of a table."""
    if format not in _READERS:
        raise UsageError(f"there is no format {format!r}; use one of {', '.join(_READERS)}")
    return _READERS[format](text)
