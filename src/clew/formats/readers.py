"""Which reader takes which file."""

import pkgutil
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from clew.errors import SourceError
from clew.formats import code, ocr
from clew.formats.clutter import is_clutter_file, is_clutter_folder
from clew.formats.decoding import decode, unfenced
from clew.formats.isolation import read_apart
from clew.formats.omissions import base64_spans, omit
from clew.formats.parsed import ParsedDocument, Problem
from clew.formats.sizes import load
from clew.text.dates import day_in

__all__ = ["is_supported", "is_wanted", "kind_of", "lacks_ocr", "load", "reader_for"]

Reader = Callable[[bytes, Path], Iterable[ParsedDocument | Problem]]


def _on_demand(name: str) -> Callable[[Any, Path], Iterable[ParsedDocument | Problem]]:
    """Import a reader at its first file. Telling which files there are takes none of them."""
    return lambda content, path: pkgutil.resolve_name(f"clew.formats.{name}")(content, path)


def _of_text(name: str) -> Reader:
    return lambda data, path: _on_demand(name)(decode(data), path)


def _of_data(name: str) -> Reader:
    return lambda data, path: _on_demand(name)(unfenced(decode(data)), path)


def _apart(name: str) -> Reader:
    return partial(read_apart, f"clew.formats.{name}")


def _read_pdf(data: bytes, path: Path) -> Iterable[ParsedDocument | Problem]:
    return _apart(f"pdf.reader:read_pdf{'_by_ocr' * ocr.is_available()}")(data, path)


# By extension or, for a file that has none, by name.
_READERS: dict[str, Reader] = {
    kind: reader
    for kinds, reader in (
        ((".md", ".markdown", ".mdx"), _of_text("markdown:read_markdown")),
        ((".txt", ".log", "readme"), _of_text("plain:read_plain")),
        ((".rst",), _of_text("rst:read_rst")),
        ((".org",), _of_text("org:read_org")),
        ((".ipynb",), _of_text("notebook:read_notebook")),
        ((".canvas",), _of_text("canvas:read_canvas")),
        ((".html", ".htm", ".xhtml"), _on_demand("html:read_html")),
        ((".json", ".jsonc"), _of_data("json_document:read_json")),
        ((".jsonl", ".ndjson"), _of_data("jsonl:read_jsonl")),
        ((".csv", ".tsv"), _of_data("tables:read_delimited")),
        ((".pdf",), _read_pdf),
        (ocr.IMAGES, _apart("image:read_image")),
        ((".docx",), _apart("office.word:read_docx")),
        ((".pptx",), _apart("office.slides:read_pptx")),
        ((".xlsx", ".xlsm", ".xls", ".ods"), _apart("office.workbook:read_workbook")),
        ((*code.EXTENSIONS, *code.NAMES), _of_text("code:read_code")),
    )
    for kind in kinds
}


def is_supported(path: Path) -> bool:
    """Tell whether some reader takes files of this type."""
    return _key(path) in _READERS and not lacks_ocr(path)


def lacks_ocr(path: Path) -> str | None:
    """Say why a picture is not read, unless it is."""
    is_unread = _key(path) in ocr.IMAGES and not ocr.is_available()
    return f"a picture; {ocr.remedy()}" if is_unread else None


def is_wanted(path: Path, is_folder: bool) -> bool:
    """Tell whether what a walk has come upon is the user's own, and not a tool's."""
    return not (is_clutter_folder(path) if is_folder else is_clutter_file(path))


def reader_for(path: Path) -> Reader:
    """Return the reader for the file's type."""
    if not is_supported(path):
        usual = ".md, .txt, .html, .pdf, .docx, .pptx, .xlsx, .csv or .json"
        raise SourceError(
            lacks_ocr(path) or f"Clew does not read this file type; save it as {usual}"
        )
    return lambda data, path: (_finished(item, path) for item in _READERS[_key(path)](data, path))


def _finished(item: ParsedDocument | Problem, path: Path) -> ParsedDocument | Problem:
    """Do what is the same for every format: leave out base64, and date a file by its name."""
    if isinstance(item, Problem):
        return item
    if item.date is None and item.line is None:
        # A journal may be filed as 2024/03/14.md, or as 2024-03-14/notes.md.
        folders = [name for name in path.parts[-4:-1] if name[0].isdigit()]
        names = (path.stem, item.title, "/".join([*folders, path.stem]))
        item = replace(item, date=next(filter(None, map(day_in, names)), None))
    return omit(item, base64_spans(item.text))


def kind_of(path: Path) -> str:
    """Return a file's extension, as a report names it."""
    return path.suffix.lower().encode(errors="replace").decode() or "no extension"


def _key(path: Path) -> str:
    return (path.suffix or path.name).lower()
