"""Links in running text, and text as a reader sees it."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from clew.text.patterns import regex

_WIKI_LINK = regex(
    r"!?\[\[([^\[\]|#\n]{0,200}?)(?:#([^\[\]|\n]{0,200}?))?(?:\\?\|([^\[\]\n]{0,200}))?\]\]"
)
_INLINE_LINK = regex(r"!?\[([^\[\]\n]{0,300})\]\(<?([^()<>\n]{0,500})>?\)")
_ATTACHMENT = regex(r"\.(?:png|jpe?g|gif|svg|webp|avif|mp[34]|mov|webm|ogg|wav)$", re.I)
_NOTE = regex(r"\.(?:md|markdown|txt)$", re.I)
_CODE = regex(r"`[^`\n]*`")
_EMPHASIS = regex(r"\*+|`+|</?[a-z][a-z0-9]*(?: [^<>\n]{0,300})?>")


class Link(NamedTuple):
    """A link to the note called `target`, or to the heading `section` in it."""

    target: str
    section: str


def links(text: str) -> Iterator[Link]:
    """Yield the wiki-links and relative Markdown links to notes. Those inside code are examples."""
    if "[" not in text:
        return
    prose = _CODE.sub("", text)
    for match in _WIKI_LINK.finditer(prose):
        if not _ATTACHMENT.search(match[1]):
            yield Link(_note_name(match[1]), match[2] or "")
    for match in _INLINE_LINK.finditer(prose):
        address, _, section = unquote(match[2]).partition("#")
        if _NOTE.search(address) and "://" not in address:
            yield Link(_note_name(address), section)


def plain(text: str) -> str:
    """Replace links by their labels, and drop emphasis and tags."""
    if "[" in text:
        text = _WIKI_LINK.sub(_wiki_label, text)
        text = _INLINE_LINK.sub(r"\1", text)
    return _EMPHASIS.sub("", text) if "*" in text or "`" in text or "<" in text else text


def _wiki_label(match: re.Match[str]) -> str:
    return "" if _ATTACHMENT.search(match[1]) else match[3] or match[2] or match[1]


def _note_name(address: str) -> str:
    return _NOTE.sub("", address.strip().rpartition("/")[2])
