"""Which reader takes which file."""

from collections.abc import Callable, Iterable
from pathlib import Path

from clew.errors import SourceError
from clew.formats.decoding import decode
from clew.formats.jsonl import read_jsonl
from clew.formats.markdown import read_markdown
from clew.formats.parsed import ParsedDocument, Problem
from clew.formats.plain import read_plain

Reader = Callable[[bytes, Path], Iterable[ParsedDocument | Problem]]


def _of_text(reader: Callable[[str, Path], Iterable[ParsedDocument | Problem]]) -> Reader:
    return lambda data, path: reader(decode(data), path)


_READERS: dict[str, Reader] = {
    ".md": _of_text(read_markdown),
    ".markdown": _of_text(read_markdown),
    ".txt": _of_text(read_plain),
    ".jsonl": _of_text(read_jsonl),
    ".ndjson": _of_text(read_jsonl),
}


def is_supported(path: Path) -> bool:
    """Tell whether some reader takes files with this extension."""
    return path.suffix.lower() in _READERS


def reader_for(path: Path) -> Reader:
    """Return the reader for the file's extension."""
    if not is_supported(path):
        raise SourceError(f"Clew does not read this file type; use one of {', '.join(_READERS)}")
    return _READERS[path.suffix.lower()]
