"""The text that stands for a chunk or an entity in vector space.

Vectors are stored under the id of that text, so an edit elsewhere in a file keeps them.
"""

from clew.text.markup import plain


def chunk_text(context: str, text: str) -> str:
    """Return a chunk's text under its title and headings."""
    return f"{context}\n{plain(text)}".strip()


def entity_text(name: str, description: str) -> str:
    """Return an entity's name and description."""
    return f"{name}: {plain(description)}"
