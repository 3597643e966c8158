"""The text that stands for a chunk, an entity or a community in vector space.

Vectors are stored under the id of that text, so an edit elsewhere in a file keeps them.
"""

from clew.text.markup import plain


def chunk_text(context: str, text: str) -> str:
    """Return a chunk's text under its title and headings."""
    return f"{context}\n{plain(text)}".strip()


def entity_text(name: str, description: str) -> str:
    """Return an entity's name and description, or a community's title and summary."""
    return f"{name}: {plain(description)}"
