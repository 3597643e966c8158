"""PowerPoint: each slide is a page, with its title as the heading and its notes at the end."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from clew.formats.office.package import opened
from clew.formats.parsed import ParsedDocument
from clew.formats.rows import row_text, table_text
from clew.formats.transcript import Transcript, one_line

Shape = Any

_FURNITURE = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)


def read_pptx(data: bytes, path: Path) -> Iterator[ParsedDocument]:
    """Read a deck. If it opens with a title slide, that names it."""
    transcript, name = Transcript(), ""
    for number, slide in enumerate(pptx.Presentation(opened(data)).slides, 1):
        transcript.page(number)
        transcript.outline.close()
        title = slide.shapes.title
        if title is not None and title.has_text_frame:
            # On a slide the title is often the point itself, so it can be quoted too.
            transcript.heading(1, title.text)
            transcript.outline.keep_heading()
            if number == 1 and title.placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE:
                name = title.text
        _write((shape for shape in slide.shapes if shape != title), transcript)
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            _write_text(slide.notes_slide.notes_text_frame, transcript)
    yield transcript.document(path, name or path.stem)


def _write(shapes: Iterable[Shape], transcript: Transcript) -> None:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            _write(shape.shapes, transcript)
        elif shape.is_placeholder and shape.placeholder_format.type in _FURNITURE:
            continue
        elif shape.has_text_frame:
            _write_text(shape.text_frame, transcript)
        elif getattr(shape, "has_table", False):
            rows = [[one_line(cell.text) for cell in row.cells] for row in shape.table.rows]
            for text in table_text(rows, is_marked=shape.table.first_row):
                transcript.row(text)
        elif getattr(shape, "has_chart", False):
            _write_chart(shape.chart, transcript)


def _write_text(frame: Any, transcript: Transcript) -> None:
    for paragraph in frame.paragraphs:
        transcript.prose(one_line(paragraph.text))


def _write_chart(chart: Any, transcript: Transcript) -> None:
    """Write a chart's title, and each series as a row."""
    if chart.has_title and chart.chart_title.has_text_frame:
        _write_text(chart.chart_title.text_frame, transcript)
    try:
        series = [(list(plot.categories), each) for plot in chart.plots for each in plot.series]
    except (ValueError, NotImplementedError):  # a kind of chart that the library does not know
        return
    for categories, each in series:
        values = ["" if value is None else f"{value:.15g}" for value in each.values]
        transcript.row(row_text(["", *categories], [each.name, *values]))
