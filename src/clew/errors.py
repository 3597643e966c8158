"""Every failure that Clew reports. Each message names the cause and the remedy."""


class ClewError(Exception):
    """Base class of the errors below."""


class UsageError(ClewError):
    """An argument is wrong: a query with no word in it, an unknown mode, a bad name."""


class ProjectNotFoundError(ClewError):
    """A project was read before anything was written to it."""


class SourceError(ClewError):
    """A file or folder cannot be read, or is not a source of the project."""


class StoreError(ClewError):
    """The project's file cannot be opened, read or written."""


class QueryError(ClewError):
    """A Cypher query was refused or is wrong, or it ran out of time or memory."""


class ModelError(ClewError):
    """An embedding model cannot be loaded, or is not the one that the project uses."""
