"""Markdown: front matter, and blocks under their headings."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path

from markdown_it import MarkdownIt

from clew.formats.front_matter import FrontMatter, read_front_matter
from clew.formats.parsed import ParsedDocument, Section
from clew.text.markup import plain
from clew.text.sentences import Span

_ALIASES = ("aliases", "alias")
_SUMMARY = ("description", "summary", "tags", "tag")
_DATES = ("date", "created")
_PUBLISHING = ("id", "slug", "permalink", "layout", "cssclasses", "cssclass", "modified", "updated")
_NOT_QUOTED = frozenset(("title", *_ALIASES, *_SUMMARY, *_DATES, *_PUBLISHING))


def read_markdown(text: str, path: Path) -> Iterator[ParsedDocument]:
    """Read a note. Its title is the front matter's, else an opening H1, else the file's name."""
    front = read_front_matter(text)
    opening_heading, sections = _sections(text, front.end)
    title = next(iter(front.strings("title")), opening_heading or path.stem)
    # Wiki-links name the file, whatever its title.
    aliases = dict.fromkeys([*front.strings(*_ALIASES), opening_heading, path.stem])
    yield ParsedDocument(
        title,
        text,
        [*sections, Section((), _properties(front))],
        aliases=[alias for alias in aliases if alias and alias != title],
        context=path.parent.name,
        summary=" ".join(front.strings(*_SUMMARY)),
        date=next(iter(front.strings(*_DATES)), None),
        metadata=front.values,
    )


def _properties(front: FrontMatter) -> list[Span]:
    """Return the fields that state facts, such as `owner: Mika`."""
    return sorted(
        span
        for name, span in front.spans.items()
        if name not in _NOT_QUOTED and front.values[name] not in ("", "true", "false")
    )


def _sections(text: str, start: int) -> tuple[str, list[Section]]:
    body = text[start:]
    line_starts = list(accumulate((len(line) + 1 for line in body.split("\n")), initial=start))
    tokens = _parser().parse(body)
    opening_heading = ""
    sections = [Section((), [])]
    open_headings: dict[int, str] = {}
    empty_heading: Span | None = None
    for index, token in enumerate(tokens):
        if token.level > 0 or token.map is None or token.type == "hr":
            continue
        span = (line_starts[token.map[0]], min(len(text), line_starts[token.map[1]]))
        if token.type != "heading_open":
            sections[-1].blocks.append(span)
            empty_heading = None
            continue
        level, heading = int(token.tag[1]), plain(tokens[index + 1].content).strip()
        if index == 0 and level == 1:
            opening_heading = heading
            continue
        if empty_heading and level <= max(open_headings):
            sections[-1].blocks.append(empty_heading)  # else its words would be indexed nowhere
        open_headings = {n: h for n, h in open_headings.items() if n < level} | {level: heading}
        sections.append(Section(tuple(open_headings.values()), []))
        empty_heading = span
    if empty_heading:
        sections[-1].blocks.append(empty_heading)
    return opening_heading, sections


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable("inline")
