"""What this machine keeps of a project that lives on a server. It holds no credentials."""

from urllib.parse import urlsplit

from msgspec import Struct

from clew.errors import UsageError
from clew.store.rows import ModelRecord
from clew.text.patterns import regex

_SCHEMES = ("neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")
_ROUTING_POLICY = regex(r"(?:policy=[\w.-]+)?")


class Link(Struct, frozen=True):
    """With no `database`, it is the login's default one.

    A link that is `read_only` leads to another program's graph, whose vectors `model` made.
    """

    url: str
    database: str | None = None
    read_only: bool = False
    model: ModelRecord | None = None

    @property
    def location(self) -> str:
        """The server and the database, for people."""
        return f"{self.url}, database {self.database}" if self.database else self.url


def checked_url(url: str) -> str:
    """Return a server's URL. A faulty one is never repeated, since it may hold a password."""
    if "@" in url:
        raise UsageError(
            "The URL holds a login, which Clew does not store. Leave it out, and set NEO4J_USER "
            "and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(url.strip())
        is_whole = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        raise UsageError(
            "That is no Neo4j URL. Write neo4j://HOST:7687, or neo4j+s://HOST for an encrypted "
            "connection."
        )
    if parts.path.strip("/") or parts.fragment or not _ROUTING_POLICY.fullmatch(parts.query):
        raise UsageError("End the URL after the host and port. Name a database with --database.")
    return parts._replace(path="").geturl()
