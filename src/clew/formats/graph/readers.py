"""Which reader takes which graph file."""

import gzip
import io
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

from clew.errors import SourceError, UsageError
from clew.formats.decoding import decode
from clew.formats.graph.associations import read_gene_disease, read_interactions
from clew.formats.graph.columns import ROLES
from clew.formats.graph.detection import recognise
from clew.formats.graph.gaf import read_gaf
from clew.formats.graph.gene_info import read_gene_info
from clew.formats.graph.gmt import read_gmt
from clew.formats.graph.knowledge_graph import read_export, read_write_input
from clew.formats.graph.memory_server import read_memory
from clew.formats.graph.nodes_and_edges import read_edges, read_nodes
from clew.formats.graph.obo import read_obo
from clew.formats.graph.pubtator import read_pubtator
from clew.formats.graph.statements import Statements
from clew.formats.parsed import Problem

__all__ = ["FORMATS", "ROLES", "detect", "load_text", "read_graph"]

Reader = Callable[[str, Path, Mapping[str, str]], Statements]


def _of_text(reader: Callable[[str], Statements]) -> Reader:
    return lambda text, _path, _columns: reader(text)


def _of_table(reader: Callable[[str, Mapping[str, str]], Statements]) -> Reader:
    return lambda text, _path, columns: reader(text, columns)


_READERS: dict[str, Reader] = {
    "knowledge-graph": _of_text(read_export),
    "entities": _of_text(read_write_input),
    "memory": _of_text(read_memory),
    "nodes": read_nodes,
    "edges": read_edges,
    "obo": _of_text(read_obo),
    "gene-info": _of_table(read_gene_info),
    "gaf": _of_text(read_gaf),
    "gmt": _of_text(read_gmt),
    "gene-disease": _of_table(read_gene_disease),
    "interactions": _of_table(read_interactions),
    "pubtator": _of_text(read_pubtator),
}
FORMATS = tuple(_READERS)

# A file is read whole, and its statements take up to ten times the room of its text.
_LARGEST_MB = 512
_GZIP_MAGIC = b"\x1f\x8b"


def load_text(path: Path) -> str:
    """Return a file's text, unpacked if it is gzip. `OSError` is left to the caller."""
    limit = _LARGEST_MB * 2**20
    with path.open("rb") as file:
        is_packed = file.peek(2).startswith(_GZIP_MAGIC)
        stream: io.BufferedIOBase = gzip.GzipFile(fileobj=file) if is_packed else file
        data = bytearray()
        try:
            while len(data) <= limit and (block := stream.read(2**20)):
                data += block
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise SourceError("the gzip data is cut short or damaged; fetch it again") from None
    if len(data) > limit:
        raise SourceError(f"more than {_LARGEST_MB} MB of text; split the file")
    return decode(bytes(data))


def detect(text: str, path: Path, columns: Mapping[str, str]) -> str:
    """Return the name of the text's format. `columns` can make a table one of `edges`."""
    _check_roles(columns)
    if format := recognise(text, path, columns):
        return format
    cause = "the format is not one that Clew recognises" if text.strip() else "the file is empty"
    choices = ", ".join(FORMATS)
    raise SourceError(f"{cause}; give --format (one of {choices}) or, for a table, --column")


def read_graph(text: str, path: Path, format: str, columns: Mapping[str, str]) -> Statements:
    """Read a text in the named format. `columns` maps roles to the headers of a table."""
    _check_roles(columns)
    if format not in _READERS:
        raise UsageError(f"there is no format {format!r}; use one of {', '.join(FORMATS)}")
    statements = _READERS[format](text, path, columns)
    statements.problems.sort(key=_line_of)  # a reader may find them in several passes
    return statements


def _check_roles(columns: Mapping[str, str]) -> None:
    if unknown := [role for role in columns if role not in ROLES]:
        raise UsageError(f"There is no column role {unknown[0]!r}. Use {', '.join(ROLES)}.")


def _line_of(problem: Problem) -> int:
    number = problem.message.removeprefix("line ").partition(":")[0]
    return int(number) if number.isdecimal() else 0
